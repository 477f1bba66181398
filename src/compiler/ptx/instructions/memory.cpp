// Moves, loads, stores and addresses.
#include "compiler/ptx/instructions/memory.h"

#include "abi/kernel.h"
#include "compiler/ir/conventions.h"

namespace hostwarp::compiler::lowering {
namespace {

using abi::Fact;
using Kind = Operand::Kind;
using llvm::AtomicOrdering;

constexpr uint32_t kOffsetMask = (1U << abi::kClusterRankShift) - 1;

bool isAtomic(const Op& op) { return !op.oneOf({"relaxed", "acquire", "release"}).empty(); }
bool isVolatile(const Op& op) { return !op.oneOf({"volatile", "cv", "mmio"}).empty(); }

// No compiler moves such a load out of a loop, so programs poll with it.
bool namesCache(const Op& op) {
  return !op.has("nc") && !op.oneOf({"ca", "cg", "cs", "lu", "L1::no_allocate"}).empty();
}

// CUB counts on a volatile or atomic vector being one access.
bool isOneInteger(const Op& op) {
  const unsigned bits = op.vectorWidth() * bitsOf(op.type());
  if (bits > (isAtomic(op) ? 128 : 256)) op.fail("the vector is too wide");
  return bits <= 128 && (isAtomic(op) || isVolatile(op));
}

Type laneType(Op& op, unsigned count) {
  const unsigned bits = count ? bitsOf(op.type()) / count : 0;
  const std::optional<Type> type = ptx::typeNamed(".b" + std::to_string(bits));
  if (!type || bits < 8) op.fail("the vector does not fit the type");
  return *type;
}

Value* sharedToInteger(Builder& b, Value* pointer) {
  return b.CreatePtrToInt(b.CreateAddrSpaceCast(pointer, b.getPtrTy(kSharedSpace)), b.getInt32Ty());
}

Value* toGenericInteger(Builder& b, Value* pointer) {
  return b.CreatePtrToInt(b.CreateAddrSpaceCast(pointer, b.getPtrTy()), b.getInt64Ty());
}

Value* isWithin(Builder& b, Value* address, Value* start, Value* bytes) {
  return b.CreateICmpULT(b.CreateSub(address, start), bytes);
}

Value* isLocal(Builder& b, Value* address) {
  Value* start = b.call("__hw_local_base", b.getInt64Ty());
  return isWithin(b, address, start, b.call("__hw_local_bytes", b.getInt64Ty()));
}

Value* isConstant(Builder& b, Value* address) {
  Value* start = b.fact(Fact::ConstantBase);
  return isWithin(b, address, start, b.fact(Fact::ConstantBytes));
}

// Each block of the cluster has a window of its own.
Value* isShared(Builder& b, Value* address, bool inAnyBlock) {
  Value* distance = b.CreateSub(address, b.call("__hw_shared_base", b.getInt64Ty()));
  Value* rank = b.CreateLShr(distance, abi::kClusterRankShift);
  if (!inAnyBlock)
    return b.CreateICmpEQ(rank, b.resize(b.call("__hw_cluster_rank", b.getInt32Ty()), 64));
  return b.CreateICmpULT(rank, b.resize(b.clusterBlocks(), 64));
}

}  // namespace

llvm::SyncScope::ID scopeNamed(Builder& b, Modifier scope) {
  if (scope == "sys") return b.getContext().getOrInsertSyncScopeID("host");
  if (scope != "cta" && scope != "cluster") return llvm::SyncScope::System;
  return b.getContext().getOrInsertSyncScopeID(scope == "cta" ? "block" : "cluster");
}

llvm::SyncScope::ID scopeOf(Op& op) {
  return scopeNamed(op.b, op.oneOf({"cta", "cluster", "sys"}));
}

AtomicOrdering orderingOf(const Op& op) {
  if (op.has("acquire")) return AtomicOrdering::Acquire;
  if (op.has("release")) return AtomicOrdering::Release;
  return op.has("acq_rel") ? AtomicOrdering::AcquireRelease : AtomicOrdering::Monotonic;
}

llvm::StoreInst* storeElements(Builder& b, Value* address, ArrayRef<Value*> elements,
                               bool asOneInteger) {
  const llvm::Align whole(Builder::widthOf(elements[0]) / 8 * elements.size());
  if (asOneInteger || elements.size() == 1)
    return b.CreateAlignedStore(b.join(elements), address, whole);
  Value* vector = llvm::Constant::getNullValue(
      llvm::FixedVectorType::get(elements[0]->getType(), elements.size()));
  for (const auto [i, element] : llvm::enumerate(elements))
    vector = b.CreateInsertElement(vector, element, i);
  return b.CreateAlignedStore(vector, address, whole);
}

Value* sharedAddress(Op& op, size_t position) {
  return op.b.CreateAddrSpaceCast(op.address(position, op.space()), op.b.getPtrTy(kSharedSpace));
}

Value* inBlock(Builder& b, Value* sharedAddress, Value* rank) {
  Value* offset = b.CreateAnd(sharedToInteger(b, sharedAddress), kOffsetMask);
  return b.CreateIntToPtr(b.CreateOr(offset, b.CreateShl(rank, abi::kClusterRankShift)),
                          b.getPtrTy(kSharedSpace));
}

void lowerMove(Op& op) {
  if (op.vectorWidth() > 1) return op.writeVector(op.readVector(1, op.type(), op.vectorWidth()));
  const unsigned sources = componentCount(op.operand(1)), targets = componentCount(op.operand(0));
  const bool isBraced = op.operand(1).kind == Kind::Vector;
  Value* value = sources == 1 && !isBraced
                     ? op.read(1)
                     : op.b.join(op.readVector(1, laneType(op, sources), sources));
  if (targets == 1 && op.operand(0).kind != Kind::Vector) return op.write(value);
  op.writeVector(op.b.split(value, bitsOf(laneType(op, targets))));
}

void lowerLoad(Op& op) {
  Builder& b = op.b;
  const unsigned count = op.vectorWidth(), bits = bitsOf(op.type());
  const bool asOneInteger = isOneInteger(op);
  llvm::Type* type = b.typeOf(op.type());
  if (count > 1 && asOneInteger) type = b.getIntNTy(count * bits);
  if (count > 1 && !asOneInteger) type = llvm::FixedVectorType::get(type, count);

  llvm::LoadInst* load = b.CreateAlignedLoad(type, op.address(1, op.space()),
                                             llvm::Align(count * bits / 8), isVolatile(op));
  if (isAtomic(op)) load->setAtomic(orderingOf(op), scopeOf(op));
  if (op.has("nc")) load->setMetadata(kReadOnlyMark, llvm::MDNode::get(b.getContext(), {}));
  if (namesCache(op))
    load->setMetadata(
        llvm::LLVMContext::MD_nontemporal,
        llvm::MDNode::get(b.getContext(), llvm::ConstantAsMetadata::get(b.getInt32(1))));
  ValueList elements;
  if (!type->isVectorTy()) elements = b.split(load, bits);
  while (elements.size() < count) elements.push_back(b.CreateExtractElement(load, elements.size()));
  op.writeVector(elements, isSigned(op.type()));
}

void lowerStore(Op& op) {
  const ValueList elements = op.readVector(1, op.type(), op.vectorWidth());
  llvm::StoreInst* store =
      storeElements(op.b, op.address(0, op.space()), elements, isOneInteger(op));
  store->setVolatile(isVolatile(op));
  if (isAtomic(op)) store->setAtomic(orderingOf(op), scopeOf(op));
}

void lowerConvertAddress(Op& op) {
  Builder& b = op.b;
  Value* address = op.read(1);
  if (op.space() == StateSpace::Shared && op.has("to")) {
    address = sharedToInteger(b, op.toPointer(address, StateSpace::Generic));
  } else if (hasShortAddresses(op.space()) && op.has("to")) {
    address = b.shortAddress(b.resize(address, 64));
  } else if (op.space() == StateSpace::Shared || hasShortAddresses(op.space())) {
    address = toGenericInteger(b, op.toPointer(address, op.space()));
  } else if (op.space() == StateSpace::Param && op.body.source() && op.body.source()->isKernel) {
    // Triton keeps a parameter's address in 32 bits, and widens it only for this instruction.
    if (!op.has("to"))
      address = toGenericInteger(b, op.toPointer(b.resize(address, 32), op.space()));
  }
  op.write(b.resize(address, bitsOf(op.type())));
}

void lowerIsSpace(Op& op) {
  Builder& b = op.b;
  Value* address = op.read(1, Type::U64);
  switch (op.space()) {
    case StateSpace::Shared:
      return op.write(isShared(b, address, op.has("shared::cluster")));
    case StateSpace::Local:
      return op.write(isLocal(b, address));
    case StateSpace::Const:
      return op.write(isConstant(b, address));
    case StateSpace::Param: {
      Value* start = toGenericInteger(b, b.parameters());
      return op.write(isWithin(b, address, start, b.getInt64(abi::kMaxParameterBytes)));
    }
    default:
      return op.write(b.CreateNot(
          b.CreateOr({isShared(b, address, true), isLocal(b, address), isConstant(b, address)})));
  }
}

void lowerMapAddress(Op& op) {
  Builder& b = op.b;
  Value* own = op.toPointer(op.read(1), op.space());
  Value* mapped = inBlock(b, own, op.readWord(2));
  op.write(op.space() == StateSpace::Shared
               ? b.resize(sharedToInteger(b, mapped), bitsOf(op.type()))
               : toGenericInteger(b, mapped));
}

void lowerRankOfAddress(Op& op) {
  Value* address = sharedToInteger(op.b, op.toPointer(op.read(1), op.space()));
  op.write(op.b.CreateLShr(address, abi::kClusterRankShift));
}

void lowerAllocate(Op& op) {
  const uint64_t alignment = op.operandCount() > 2 ? op.literal(2) : 8;
  if (!llvm::isPowerOf2_64(alignment)) op.fail("an alignment must be a power of two");
  llvm::AllocaInst* memory = op.b.CreateAlloca(op.b.getInt8Ty(), op.read(1));
  memory->setAlignment(llvm::Align(std::max<uint64_t>(alignment, 8)));
  op.write(op.b.CreatePtrToInt(memory, op.b.typeOf(op.type())));
}

void lowerStackPointer(Op& op) {
  if (op.is("stacksave"))
    op.write(op.b.CreatePtrToInt(op.b.CreateStackSave(), op.b.typeOf(op.type())));
  else
    op.b.CreateStackRestore(op.toPointer(op.read(0), StateSpace::Local));
}

void lowerCachePolicy(Op& op) {
  op.write(op.b.getInt64(0));
  op.ignoreOperandsFrom(1);
}

void lowerNothing(Op& op) { op.ignoreOperandsFrom(0); }

}  // namespace hostwarp::compiler::lowering
