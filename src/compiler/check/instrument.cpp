#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include "abi/value_digest.h"
#include "compiler/analysis/provenance.h"
#include "compiler/check/passes.h"
#include "compiler/check/taints.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/llvm_passes.h"
#include "compiler/ir/unwritten.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using abi::KernelEvent;
using abi::Site;

constexpr unsigned kUniformityDepth = 6;

// Tests in the kernel's own code that an access stays inside its array, or else asks the checker.
class BoundsTests {
 public:
  BoundsTests(KernelIr& kernel, EventBuilder& builder) : kernel_(kernel), builder_(builder) {}

  // Returns what it knows of the array: Site::object or Site::bounds.
  Site add(const Access& access, Value* root) {
    builder_.moveBefore(*access.instruction);
    Site site = siteOf(KernelEvent::Stray, access);
    Value* address = builder_.integerOf(access.address());
    site.object = objectOf(root);
    const Site object = kernel_.sites[site.object];
    if (access.isShared() && !object.has(Site::kShared)) {
      builder_.observe(siteOf(KernelEvent::Stray, access), address);
    } else if (site.object) {
      Value* offset = offsetIn(object, root, address);
      test(offset, sizeOf(object, offset->getType()), site, {address, offset});
    } else if (const std::optional<uint32_t> number = boundsNumberOf(root)) {
      site.bounds = *number + 1;
      Value* offset = builder_.CreateSub(address, bound(*number, offsetof(abi::Bounds, begin)));
      test(offset, bound(*number, offsetof(abi::Bounds, bytes)), site,
           {address, builder_.integerOf(root)});
    } else {
      builder_.observe(site, {address, root ? builder_.integerOf(root) : builder_.getInt64(0)});
    }
    return site;
  }

 private:
  void test(Value* offset, Value* size, const Site& site, ArrayRef<Value*> operands) {
    Value* limit = builder_.CreateBinaryIntrinsic(
        Intrinsic::usub_sat, size, ConstantInt::get(size->getType(), site.bytes - 1));
    builder_.observeUnlessBelow(offset, limit, site, operands);
  }

  uint32_t objectOf(Value* root) {
    if (root && primitiveOf(root) == Primitive::Anchor) {
      return constantOperand(*cast<CallInst>(root), 1);
    }
    const auto* alloca = dyn_cast_or_null<AllocaInst>(root);
    if (!alloca) return 0;
    uint32_t& number = locals_[alloca];
    const uint32_t bytes = *alloca->getAllocationSize(alloca->getDataLayout());
    if (!number) number = kernel_.sites.add({KernelEvent::Object, Site::kLocal, bytes}, {});
    return number;
  }

  Value* offsetIn(const Site& object, Value* root, Value* address) {
    if (object.has(Site::kShared) && address->getType()->isIntegerTy(64)) {
      address = builder_.CreateSub(
          address, callPrimitive(builder_, Primitive::SharedBase, builder_.getInt64Ty()));
    }
    Value* offset = builder_.CreateSub(
        address, builder_.CreateZExt(builder_.integerOf(root), address->getType()));
    if (!object.has(Site::kShared) || !kernel_.variant.clustered) return offset;
    return builder_.CreateAnd(offset, maskTrailingOnes<uint32_t>(abi::kClusterRankShift));
  }

  Value* sizeOf(const Site& object, Type* type) {
    if (!object.has(Site::kDynamic)) return ConstantInt::get(type, object.bytes);
    Value* fact = builder_.getInt32(static_cast<unsigned>(abi::Fact::DynamicSharedBytes));
    return builder_.CreateTrunc(
        callPrimitive(builder_, Primitive::LaunchFact, builder_.getInt64Ty(), fact), type);
  }

  // The root's index in Launch::bounds.
  std::optional<uint32_t> boundsNumberOf(Value* root) const {
    const Primitive primitive = root ? primitiveOf(root) : Primitive::None;
    if (primitive != Primitive::Symbol && primitive != Primitive::Parameter) return std::nullopt;
    const uint64_t number = constantOperand(*cast<CallInst>(root), 0);
    if (primitive == Primitive::Symbol) return number;
    if (number % sizeof(uint64_t)) return std::nullopt;
    return kernel_.symbols.size() + number / sizeof(uint64_t);
  }

  Value* bound(uint32_t number, size_t field) {
    return callPrimitive(builder_, Primitive::Bound, builder_.getInt64Ty(),
                         builder_.getInt32(number * sizeof(abi::Bounds) + field));
  }

  KernelIr& kernel_;
  EventBuilder& builder_;
  DenseMap<const AllocaInst*, uint32_t> locals_;
};

// Site::kSameInBlock and Site::kSameInGrid, as far as they hold.
uint32_t uniformityOf(const Value* value, unsigned depth = kUniformityDepth) {
  uint32_t flags = Site::kSameInBlock | Site::kSameInGrid;
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction) return flags;
  switch (primitiveOf(instruction)) {
    case Primitive::Parameter:
    case Primitive::Symbol:
    case Primitive::BlockSize:
    case Primitive::GridSize:
      return flags;
    case Primitive::BlockIndex:
      return Site::kSameInBlock;
    default:
      break;
  }
  if (depth == 0 || !isa<BinaryOperator, CastInst, CmpInst, SelectInst, InsertElementInst>(value)) {
    return 0;
  }
  for (const Value* operand : instruction->operands()) flags &= uniformityOf(operand, depth - 1);
  return flags;
}

AtomicOrdering orderingOf(const Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) return load->getOrdering();
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) return store->getOrdering();
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) return update->getOrdering();
  return cast<AtomicCmpXchgInst>(instruction).getSuccessOrdering();
}

uint32_t scopeFlagOf(const Instruction& instruction) {
  const auto isIn = [&](StringRef scope) {
    return getAtomicSyncScopeID(&instruction) ==
           instruction.getContext().getOrInsertSyncScopeID(scope);
  };
  return isIn("block") ? Site::kBlockScope : isIn("host") ? Site::kHostScope : 0U;
}

uint32_t orderingFlagsOf(AtomicOrdering ordering) {
  return (isReleaseOrStronger(ordering) ? Site::kReleases : 0U) |
         (isAcquireOrStronger(ordering) ? Site::kAcquires : 0U);
}

// All that a thread may run after one of the calls.
SmallPtrSet<const Instruction*, 8> instructionsAfter(ArrayRef<CallInst*> calls) {
  SmallPtrSet<const Instruction*, 8> found;
  for (SmallVector<const Instruction*> work(calls); !work.empty();) {
    const Instruction* next = work.pop_back_val();
    if (!found.insert(next).second) continue;
    if (!next->isTerminator()) {
      work.push_back(next->getNextNode());
      continue;
    }
    for (const BasicBlock* block : successors(next)) work.push_back(&block->front());
  }
  return found;
}

// An address as a value plus a constant, however its constants were grouped.
using PlaceKey = std::pair<Value*, uint64_t>;

PlaceKey placeKeyOf(const Access& access) {
  using namespace PatternMatch;
  PlaceKey key{access.address(), 0};
  Value* base = nullptr;
  for (uint64_t offset = 0; match(key.first, m_Add(m_Value(base), m_ConstantInt(offset)));)
    key = {base, key.second + offset};
  return key;
}

// Emits the events from which the checker finds races and misused barriers.
class OrderEvents {
 public:
  OrderEvents(KernelIr& kernel, ArrayRef<Instruction*> instructions, EventBuilder& builder)
      : builder_(builder),
        afterTrigger_(instructionsAfter(callsTo(kernel.function, Primitive::LaunchDependents))),
        announcesExit_(kernel.variant.clustered) {
    for (Instruction* instruction : instructions) {
      const auto* update = dyn_cast<AtomicRMWInst>(instruction);
      const bool takesExtreme = update && is_contained({AtomicRMWInst::Min, AtomicRMWInst::Max,
                                                        AtomicRMWInst::UMin, AtomicRMWInst::UMax},
                                                       update->getOperation());
      if (takesExtreme || isa<AtomicCmpXchgInst>(instruction)) {
        guessedAt_.insert(placeKeyOf(Access(*instruction)));
      }
      if (update && !update->use_empty()) peekedAt_.insert(placeKeyOf(Access(*instruction)));
      const Primitive primitive = primitiveOf(instruction);
      announcesExit_ |= isBarrier(primitive) || isWarpOperation(primitive);
    }
  }

  const EventCalls& calls() const { return calls_; }

  void addAccess(const Access& access, const Site& array) {
    Instruction& instruction = *access.instruction;
    meeting_ = nullptr;
    const bool isPeek =
        peekedAt_.contains(placeKeyOf(access)) && all_of(instruction.users(), IsaPred<ICmpInst>);
    const bool isGuess = !access.value() && (isPeek || guessedAt_.contains(placeKeyOf(access)));
    const KernelEvent event = access.isUpdate() ? KernelEvent::Update
                              : access.value()  ? KernelEvent::Write
                                                : KernelEvent::Read;
    Site site = siteOf(event, access);
    if (access.isOrdered() || isGuess) site.flags |= Site::kStrong | scopeFlagOf(instruction);
    site.flags |= orderingFlagsOf(orderingOf(instruction));
    if (isGuess && !access.isOrdered()) site.flags |= Site::kGuesses;
    if (instruction.hasMetadata(kReadOnlyMark)) site.flags |= Site::kReadOnly;
    if (instruction.hasMetadata(LLVMContext::MD_nontemporal)) site.flags |= Site::kNamesCache;
    if (afterTrigger_.contains(&instruction)) site.flags |= Site::kAfterTrigger;
    if (builder_.sites[array.object].has(Site::kLocal)) site.flags |= Site::kLocal;
    site.object = array.object;
    site.bounds = array.bounds;
    if (event == KernelEvent::Write) {
      site.flags |= uniformityOf(*access.value());
      site.value = values_.try_emplace(*access.value(), values_.size()).first->second;
    }
    if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
        update && update->getOperation() == AtomicRMWInst::Xchg) {
      site.flags |= Site::kOverwrites;
    }
    builder_.moveBefore(instruction);
    Value* address = builder_.integerOf(access.address());
    SmallVector<Value*, 2> operands{address};
    // In Triton's reductions, all the threads that hold a copy of a vector store it.
    const bool isWorthTelling = !access.type->isVectorTy() || access.isShared();
    if (event == KernelEvent::Write && isWorthTelling && bitsOf(access.componentType()) <= 64) {
      site.flags |= Site::kTellsValue;
      operands.push_back(digestOf(access));
    }
    CallInst* call = builder_.observe(site, operands);
    if (!isGuess) calls_[&instruction] = call;

    if (access.isOrdered() && !instruction.use_empty()) {
      builder_.moveAfter(instruction);
      site.event = KernelEvent::Acquire;
      builder_.observe(site, address);
    }
  }

  void add(Instruction& instruction) {
    builder_.moveBefore(instruction);
    const Primitive primitive = primitiveOf(&instruction);
    if (const auto* fence = dyn_cast<FenceInst>(&instruction)) {
      builder_.observe(
          {KernelEvent::Fence, scopeFlagOf(instruction) | orderingFlagsOf(fence->getOrdering())});
    } else if (primitive == Primitive::AwaitPrerequisite) {
      builder_.observe({KernelEvent::AwaitPrerequisite});
    } else if (isa<ReturnInst>(instruction) && announcesExit_) {
      builder_.observe({KernelEvent::Exit});
    } else if (isWarpOperation(primitive)) {
      addWarpOperation(cast<CallInst>(instruction), primitive);
    } else if (isBarrier(primitive)) {
      addBarrier(cast<CallInst>(instruction), primitive);
    }
  }

 private:
  unsigned bitsOf(Type* type) const {
    return builder_.GetInsertBlock()->getDataLayout().getTypeSizeInBits(type);
  }

  Value* digestOf(const Access& write) {
    const unsigned bits = bitsOf(write.componentType());
    const auto asInteger = [&](Value* value) {
      return builder_.CreateBitOrPointerCast(value, builder_.getIntNTy(bits));
    };
    if (!write.type->isVectorTy()) return asInteger(*write.value());
    Value* digest = builder_.getInt64(0);
    for (unsigned index = 0; index < write.components(); ++index) {
      const unsigned shift = index * bits % 64;
      if (shift == 0) digest = builder_.CreateMul(digest, builder_.getInt64(abi::kDigestFactor));
      Value* component = asInteger(builder_.CreateExtractElement(*write.value(), index));
      digest = builder_.CreateAdd(
          digest, builder_.CreateShl(builder_.CreateZExt(component, digest->getType()), shift));
    }
    return digest;
  }

  void addWarpOperation(CallInst& call, Primitive primitive) {
    Value* members = call.getArgOperand(0);
    if (primitive == Primitive::SyncWarp) {
      builder_.observe({KernelEvent::WarpArrive}, members);
      builder_.moveAfter(call);
      builder_.observe({KernelEvent::WarpLeave});
      return;
    }
    // One source operation can expand to dozens of shuffles or votes, which share one event.
    const KernelEvent event =
        primitive == Primitive::Ballot ? KernelEvent::Vote : KernelEvent::Shuffle;
    const bool repeats = meeting_ && meeting_->getParent() == call.getParent() &&
                         meeting_->getArgOperand(1) == members && call.getDebugLoc() &&
                         meeting_->getDebugLoc() == call.getDebugLoc() &&
                         builder_.sites[constantOperand(*meeting_, 0)].event == event;
    if (!repeats) meeting_ = builder_.observe({event}, members);
    calls_[&call] = meeting_;
  }

  void addBarrier(CallInst& call, Primitive primitive) {
    if (primitive == Primitive::ClusterArrive) {
      builder_.observe({KernelEvent::ClusterArrive});
    } else if (primitive == Primitive::ClusterWait) {
      builder_.moveAfter(call);
      builder_.observe({KernelEvent::ClusterLeave});
    } else {
      const bool waits = primitive != Primitive::BarrierArrive;
      const bool mayDiverge = call.getCalledFunction()->getName().ends_with(".unaligned");
      builder_.observe({KernelEvent::BarrierArrive,
                        (waits ? 0U : Site::kDoesNotWait) | (mayDiverge ? Site::kMayDiverge : 0U)},
                       {call.getArgOperand(0), call.getArgOperand(1)});
      builder_.moveAfter(call);
      if (waits) builder_.observe({KernelEvent::BarrierLeave}, call.getArgOperand(0));
    }
  }

  EventBuilder& builder_;
  const SmallPtrSet<const Instruction*, 8> afterTrigger_;
  bool announcesExit_;
  // Addresses of compare-and-swaps and atomic minima or maxima. A plain load from one only guesses
  // what the update will find.
  DenseSet<PlaceKey> guessedAt_;
  // Addresses of updates whose result is used. A load from one is a guess if it is only compared.
  DenseSet<PlaceKey> peekedAt_;
  DenseMap<Value*, uint32_t> values_;
  CallInst* meeting_ = nullptr;  // The latest shuffle or vote, unless an access has followed.
  EventCalls calls_;
};

// How many bytes the runtime writes through its first argument.
uint32_t resultBytesOf(abi::Service service) {
  using enum abi::Service;
  if (is_contained({Allocate, CreateStream, CreateEvent, Limit}, service)) return sizeof(uint64_t);
  if (service == KernelAttributes) return abi::kKernelAttributesBytes;
  const bool givesInteger = is_contained(
      {Device, DeviceCount, RuntimeVersion, CacheConfig, BankConfig, DeviceAttribute, Occupancy},
      service);
  return givesInteger ? sizeof(uint32_t) : 0;
}

void addServiceEvents(CallInst& call, bool checksAll, EventBuilder& builder) {
  const auto service = static_cast<abi::Service>(constantOperand(call, 0));
  builder.moveBefore(call);
  if (service == abi::Service::Free || service == abi::Service::Release) {
    builder.observe({KernelEvent::Free}, call.getArgOperand(1));
  } else if (service == abi::Service::Malloc) {
    builder.moveAfter(call);
    builder.observe({KernelEvent::Malloc}, {&call, call.getArgOperand(1)});
  } else if (const uint32_t bytes = resultBytesOf(service); bytes && checksAll) {
    builder.observe({KernelEvent::Write, Site::kWrites, bytes}, call.getArgOperand(1));
  }
}

}  // namespace

void instrument(KernelIr& kernel) {
  if (kernel.variant.checks == abi::Checks::None) return;
  const bool checksAll = kernel.variant.checks == abi::Checks::All;
  nameUnsetValues(kernel);  // The optimiser may have introduced more undefs.
  tidy(kernel);             // So that equal addresses are one value.
  const uint32_t unsetSite = kernel.sites.add({KernelEvent::Unset}, {});
  SmallVector<Instruction*> own;
  for (BasicBlock* block : ReversePostOrderTraversal(&kernel.function)) {
    append_range(own, make_pointer_range(*block));
  }
  const Provenance provenance(kernel.function);
  EventBuilder builder(kernel.function.getContext(), kernel.sites);
  BoundsTests bounds(kernel, builder);
  OrderEvents order(kernel, own, builder);

  for (Instruction* instruction : own) {
    if (const Access access(*instruction); access) {
      if (instruction->hasMetadata(kReadOnlyMark)) cast<LoadInst>(instruction)->setVolatile(false);
      Value* root = provenance.rootOf(access.address());
      const Primitive source = root ? primitiveOf(root) : Primitive::None;
      if (source == Primitive::Table || source == Primitive::Parameters) continue;
      const Site array = bounds.add(access, source == Primitive::LocalBase ? nullptr : root);
      if (checksAll) order.addAccess(access, array);
    } else if (primitiveOf(instruction) == Primitive::Service &&
               isa<ConstantInt>(instruction->getOperand(0))) {
      addServiceEvents(*cast<CallInst>(instruction), checksAll, builder);
    } else if (checksAll) {
      order.add(*instruction);
    }
  }
  if (checksAll) trackTaints(own, order.calls(), unsetSite, builder);
  for (CallInst* call : instructionsOf<CallInst>(kernel.function)) {
    const Primitive primitive = primitiveOf(call);
    if (primitive == Primitive::Anchor) replace(call, call->getArgOperand(0));
    if (primitive == Primitive::Unset) replace(call, unwrittenValue(call->getType()));
    if (primitive == Primitive::LaunchDependents || primitive == Primitive::AwaitPrerequisite)
      call->eraseFromParent();
  }
}

void finishInstrumenting(KernelIr& kernel) {
  if (kernel.variant.checks == abi::Checks::None) return;
  EventBuilder builder(kernel.function.getContext(), kernel.sites);
  for (CallInst* check : callsTo(kernel.function, Primitive::CheckAligned)) {
    const uint32_t alignment = constantOperand(*check, 1);
    const Access access(*check->getNextNode());
    // A test with no access after it is for a matrix fragment, and has only the low half of the
    // address or stride.
    Site site = access ? siteOf(KernelEvent::Misaligned, access)
                       : Site{KernelEvent::Misaligned, Site::kDecidesAddress};
    site.bytes = alignment;
    builder.moveBefore(*check);
    Value* suspect = builder.integerOf(check->getArgOperand(0));
    builder.observeUnlessBelow(builder.CreateAnd(suspect, alignment - 1),
                               ConstantInt::get(suspect->getType(), 1), site,
                               access ? builder.integerOf(access.address()) : suspect);
  }
  for (CallInst* test : callsTo(kernel.function, Primitive::ObserveUnlessBelow)) {
    const auto known = [&](unsigned index) {
      return computeKnownBits(test->getArgOperand(index), kernel.function.getDataLayout());
    };
    if (KnownBits::ult(known(0), known(1)).value_or(false)) test->eraseFromParent();
  }
  // Debug locations slow code generation. Findings use the site table instead, so keep them only if
  // they name source lines, which the report of a hang can use.
  const bool hasSourceLines = any_of(instructions(kernel.function), [](const Instruction& one) {
    return one.getDebugLoc() && one.getDebugLoc()->getFilename() != kPtxFileName;
  });
  if (!hasSourceLines) StripDebugInfo(*kernel.function.getParent());
}

}  // namespace hostwarp::compiler
