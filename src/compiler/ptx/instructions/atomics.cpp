// atom, red and fences.
#include "compiler/ptx/floats.h"
#include "compiler/ptx/instructions/memory.h"

namespace hostwarp::compiler::lowering {
namespace {

using llvm::AtomicOrdering;
using Rmw = llvm::AtomicRMWInst;

Rmw::BinOp operationOf(const Op& op) {
  const bool isSigned = ptx::isSigned(op.type());
  if (op.has("add")) return isFloat(op.type()) ? Rmw::FAdd : Rmw::Add;
  if (op.has("min")) return isSigned ? Rmw::Min : Rmw::UMin;
  if (op.has("max")) return isSigned ? Rmw::Max : Rmw::UMax;
  if (op.has("inc")) return Rmw::UIncWrap;
  if (op.has("dec")) return Rmw::UDecWrap;
  if (op.has("and")) return Rmw::And;
  if (op.has("or")) return Rmw::Or;
  return op.has("xor") ? Rmw::Xor : Rmw::Xchg;
}

llvm::Align alignmentOf(const Value* value) { return llvm::Align(Builder::widthOf(value) / 8); }

Value* compareExchange(Op& op, Value* address, Value* expected, Value* replacement) {
  const AtomicOrdering ordering = orderingOf(op);
  return op.b.CreateAtomicCmpXchg(address, expected, replacement, alignmentOf(expected), ordering,
                                  llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(ordering),
                                  scopeOf(op));
}

// For the operations that atomicrmw lacks. Returns the value that was replaced.
Value* updateInLoop(Op& op, Value* address, llvm::Type* type,
                    llvm::function_ref<Value*(Value*)> update) {
  Builder& b = op.b;
  Value* old = nullptr;
  op.body.repeat([&] {
    llvm::LoadInst* load =
        b.CreateAlignedLoad(type, address, llvm::Align(type->getIntegerBitWidth() / 8));
    load->setAtomic(AtomicOrdering::Monotonic, scopeOf(op));
    old = load;
    return b.CreateNot(b.CreateExtractValue(compareExchange(op, address, old, update(old)), 1));
  });
  return old;
}

Value* combineFloats(Op& op, Value* old, Value* operand) {
  Builder& b = op.b;
  const Type type = infoOf(op.type()).lane;
  ValueList lanes = b.split(b.CreateBitCast(old, operand->getType()), bitsOf(type));
  for (auto [lane, other] : llvm::zip(lanes, b.split(operand, bitsOf(type)))) {
    Value *x = widen(b, lane, type), *y = widen(b, other, type);
    lane =
        narrow(b, op.has("add") ? b.CreateFAdd(x, y) : floatExtreme(b, op.has("min"), x, y), type);
  }
  return b.bitsOf(b.join(lanes));
}

}  // namespace

Value* updateAtomically(Op& op, Value* address, Value* operand) {
  const bool isHalf = isFloat(op.type()) && operand->getType()->isIntegerTy();
  if (isHalf || op.type() == Type::B128)
    return updateInLoop(op, address, op.b.getIntNTy(bitsOf(op.type())), [&](Value* old) {
      return isFloat(op.type()) ? combineFloats(op, old, operand) : operand;
    });
  return op.b.CreateAtomicRMW(operationOf(op), address, operand, alignmentOf(operand),
                              orderingOf(op), scopeOf(op));
}

// A vector is atomic only element by element.
void lowerAtomic(Op& op) {
  const size_t first = op.is("atom") ? 1 : 0;
  Value* address = op.address(first, op.space());
  ValueList elements = op.readVector(first + 1, op.type(), op.vectorWidth());
  for (auto [i, element] : llvm::enumerate(elements))
    element = updateAtomically(op, op.b.offset(address, i * bytesOf(op.type())), element);
  if (op.is("atom") && op.operand(0).kind != Operand::Kind::Sink) op.writeVector(elements);
}

void lowerCompareExchange(Op& op) {
  Value *address = op.address(1, op.space()), *expected = op.read(2), *replacement = op.read(3);
  op.write(op.b.CreateExtractValue(compareExchange(op, address, expected, replacement), 0));
}

void lowerFence(Op& op) {
  // All proxies see the same memory here, so a block-scope fence is enough.
  if (op.has("proxy")) {
    op.b.CreateFence(AtomicOrdering::AcquireRelease, scopeNamed(op.b, "cta"));
    return;
  }
  AtomicOrdering ordering = orderingOf(op);
  if (ordering == AtomicOrdering::Monotonic) ordering = AtomicOrdering::AcquireRelease;
  if (op.is("membar") || op.has("sc")) ordering = AtomicOrdering::SequentiallyConsistent;
  op.b.CreateFence(ordering, scopeOf(op));
}

}  // namespace hostwarp::compiler::lowering
