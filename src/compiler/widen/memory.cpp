// Widens loads and stores. Everything here works on one vector for each component of the access.
#include <bit>

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/analysis/records.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"
#include "compiler/widen/gathers.h"
#include "compiler/widen/lane_addresses.h"
#include "compiler/widen/prefetches.h"
#include "compiler/widen/records.h"
#include "compiler/widen/runs.h"
#include "compiler/widen/streaming.h"
#include "compiler/widen/tables.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr size_t kTwoRunsSize = 15;  // Instructions for each row.
constexpr size_t kLaneLoopSize = 30;

// The GPU splits a warp's store into passes of this many bytes. Of the lanes that store to one
// address, the first lane of the last pass wins.
constexpr unsigned kBytesInPass = 128;

// A cluster, and so a block, runs on one core at a time.
bool isSystemWide(LLVMContext& context, SyncScope::ID scope) {
  return scope != context.getOrInsertSyncScopeID("block") &&
         scope != context.getOrInsertSyncScopeID("cluster");
}

AtomicOrdering orderingAmongCores(const Instruction& access) {
  const std::optional<SyncScope::ID> scope = getAtomicSyncScopeID(&access);
  if (!scope || !isSystemWide(access.getContext(), *scope)) return AtomicOrdering::NotAtomic;
  const auto* load = dyn_cast<LoadInst>(&access);
  return load ? load->getOrdering() : cast<StoreInst>(access).getOrdering();
}

// Keeps LLVM from moving memory operations across this point.
void fenceCompiler(LaneBuilder& builder) {
  builder.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
}

class AccessWidener {
 public:
  AccessWidener(Gang& gang, const Access& access)
      : gang_(gang),
        builder_(gang.builder),
        environment_(gang.environment),
        geometry_(builder_.geometry),
        access_(access),
        pattern_(classifyAddress(access, gang.divergence)),
        runs_(gang, pattern_),
        type_(builder_.scalarType(access.componentType())),
        bytes_(access.instruction->getDataLayout().getTypeStoreSize(type_)),
        count_(access.components()),
        written_(writtenBy(access)),
        prefetch_(std::exchange(gang.prefetch, nullptr)) {}

  // For a load: the parts of each component.
  SmallVector<Values> run() {
    SmallVector<Values> components(isLoad() ? count_ : 0);
    const auto append = [&](const Values& values) {
      for (auto [parts, value] : zip(components, values)) parts.push_back(value);
    };
    if (pattern_.kind == AddressPattern::Uniform) {
      append(atOneAddress());
    } else if (pattern_.kind == AddressPattern::PerRow) {
      for (Value* root : rootsOfActiveRows()) append(one(hostPointer(addressOf(0, root)), {}));
    } else {
      for (Value* value : written_) stored_.push_back(gang_.vectorOf(value));
      append(atManyAddresses());
    }
    return components;
  }

 private:
  bool isLoad() const { return written_.empty(); }
  Value* hostPointer(Value* address, function_ref<Value*()> probe = {}) {
    return environment_.hostPointer(address, useOf(access_), probe);
  }
  Value* addressOf(unsigned row, Value* root) {
    return addressInRow(gang_, access_, pattern_, row, root);
  }

  // One thread's access.
  Values one(Value* pointer, ArrayRef<Value*> values) {
    Type* type = count_ > 1 ? FixedVectorType::get(type_, count_) : type_;
    // LLVM would split a 128-bit integer in two.
    Type* moved = type->isIntegerTy(128) ? FixedVectorType::get(builder_.getInt64Ty(), 2) : type;
    const bool isOrdered = access_.isOrdered();
    if (!isLoad()) {
      Value* whole = count_ > 1 ? Constant::getNullValue(type) : values.front();
      for (unsigned index = 0; count_ > 1 && index < count_; ++index) {
        whole = builder_.CreateInsertElement(whole, values[index], index);
      }
      builder_.CreateAlignedStore(builder_.CreateBitCast(whole, moved), pointer, Align(1),
                                  isOrdered);
      return {};
    }
    Value* whole = builder_.CreateBitCast(
        builder_.CreateAlignedLoad(moved, pointer, Align(1), isOrdered), type);
    if (count_ == 1) return {whole};
    // Separate loads can each be folded into a broadcast.
    Values components;
    for (unsigned index = 0; index < count_; ++index) {
      components.push_back(
          isOrdered ? builder_.CreateExtractElement(whole, index)
                    : builder_.CreateAlignedLoad(
                          type_, builder_.CreateConstGEP1_32(type_, pointer, index), Align(1)));
    }
    return components;
  }

  unsigned lanesInPass() const {
    const unsigned lanes = std::bit_floor(kBytesInPass / std::min<unsigned>(access_.bytes(), 16));
    return std::min({lanes, abi::kWarpSize, geometry_.width});
  }

  Value* winningLane() {
    if (lanesInPass() == geometry_.width) return builder_.firstLane(gang_.mask);
    const auto passesReversed =
        to_vector(map_range(seq<int>(geometry_.width), [&](int lane) -> int {
          return lane ^ (geometry_.width - lanesInPass());
        }));
    Value* lane = builder_.firstLane(builder_.CreateShuffleVector(gang_.mask, passesReversed));
    return builder_.CreateAnd(builder_.CreateXor(lane, geometry_.width - lanesInPass()),
                              geometry_.width - 1);
  }

  // Whether it can matter which lane stores last.
  bool mayConflict() const {
    const Shape shape = gang_.shapeOf(access_.address());
    const bool areApart =
        shape.isLinear() && geometry_.rows() == 1 && AbsoluteValue(shape.stride) >= access_.bytes();
    const bool areAlike = count_ == 1 && !isLoad() && gang_.shapeOf(written_.front()).isUniform();
    return !isLoad() && !areApart && !areAlike;
  }

  Values atOneAddress() {
    Values values;
    for (Value* value : written_) {
      values.push_back(gang_.shapeOf(value).isUniform()
                           ? gang_.baseOf(value)
                           : builder_.CreateExtractElement(gang_.vectorOf(value), winningLane()));
    }
    return one(hostPointer(gang_.baseOf(access_.address())), values);
  }

  // A row without lanes must not fault, so it borrows the root of one that has some.
  Values rootsOfActiveRows() {
    Values roots;
    Values isActive;
    Value* someRoot = nullptr;
    for (unsigned row = 0; row < geometry_.rows(); ++row) {
      roots.push_back(gang_.baseOf(pattern_.root, row));
      isActive.push_back(builder_.any(builder_.rowOf(gang_.mask, row)));
      someRoot = someRoot ? builder_.pick(isActive[row], roots[row], someRoot) : roots[row];
    }
    for (auto [root, active] : zip(roots, isActive)) root = builder_.pick(active, root, someRoot);
    return roots;
  }

  Values atManyAddresses() {
    const auto scatter = [&] { return scattered(); };
    if (builder_.isSparse(gang_.mask)) return scattered();
    if (pattern_.kind == AddressPattern::Scattered)
      return loadFromTableOr(gang_, access_, pattern_, scatter);
    const bool canMask = builder_.unit.canMask(bytes_);
    const bool hasGaps = AbsoluteValue(pattern_.stride) != count_ * bytes_;
    if (!canMask && hasGaps && !isLoad()) return scattered();
    const bool mayBeTwoRuns = pattern_.kind == AddressPattern::Runs && canMask;

    Values roots;
    Value* isDense = runs_.findOne(roots);
    const auto full = [&] { return inRows(roots, builder_.allLanes()); };
    const auto masked = [&] { return inRows(roots, gang_.mask); };
    if (!canMask)
      return builder_.choose(builder_.both(isDense, builder_.all(gang_.mask)), full, scatter);
    const auto either = [&] {
      return isLoad() || builder_.unit.hasMaskRegisters || access_.isShared()
                 ? masked()
                 : builder_.choose(builder_.all(gang_.mask), full, masked);
    };
    const auto inOneRun = [&] { return mayStream() ? streamedOr(roots, either) : either(); };
    const auto otherwise = [&] {
      return mayBeTwoRuns && (runs_.isHoisted() ||
                              gang_.takeFromCopyBudget(kTwoRunsSize * geometry_.rows()))
                 ? inTwoRunsOrScattered()
                 : scattered();
    };
    return builder_.choose(isDense, inOneRun, otherwise);
  }

  bool mayStream() {
    return access_.instruction->hasMetadata(kStreamsMark) &&
           pattern_.stride == int64_t(access_.bytes()) &&
           geometry_.row * access_.bytes() % kCacheLine == 0 &&
           gang_.takeFromCopyBudget(geometry_.rows() * count_);
  }

  Values streamedOr(ArrayRef<Value*> roots, function_ref<Values()> cached) {
    Values addresses;
    for (const auto [row, root] : enumerate(roots)) addresses.push_back(addressOf(row, root));
    const auto inRow = [&](unsigned row) {
      Value* whole =
          permute(builder_.joinRows(storedInRow(row)), createInterleaveMask(geometry_.row, count_));
      storeStreaming(builder_, whole, hostPointer(addresses[row]));
      return Values();
    };
    return builder_.choose(builder_.CreateNot(shouldStream(gang_, access_, addresses)), cached,
                           [&] { return rowByRow(inRow); });
  }

  Values rowByRow(function_ref<Values(unsigned)> inRow) {
    SmallVector<Values> rows(isLoad() ? count_ : 0);
    const unsigned reversed = mayConflict() ? std::max(lanesInPass() / geometry_.row, 1U) : 1;
    for (unsigned turn = 0; turn < geometry_.rows(); ++turn) {
      const Values values = inRow(turn ^ (reversed - 1));
      for (auto [component, value] : zip(rows, values)) component.push_back(value);
    }
    return to_vector<4>(
        map_range(rows, [&](const Values& parts) { return builder_.joinRows(parts); }));
  }

  Values inRows(ArrayRef<Value*> roots, Value* mask) {
    return rowByRow([&](unsigned row) {
      return dense(addressOf(row, roots[row]), row, builder_.rowOf(mask, row));
    });
  }

  Values inTwoRunsOrScattered() {
    SmallVector<RunFinder::Pair> runs;
    Value* areComplete = runs_.findTwo(runs, /*mustBeApart=*/mayConflict());
    const auto inRow = [&](unsigned row) {
      const auto [firstRoot, secondRoot, inSecond] = runs[row];
      Value* lanes = builder_.rowOf(gang_.mask, row);
      Values values =
          dense(addressOf(row, firstRoot), row, builder_.both(lanes, builder_.CreateNot(inSecond)));
      const Values others = dense(addressOf(row, secondRoot), row, builder_.both(lanes, inSecond),
                                  prefetch_ && primitiveOf(prefetch_) == Primitive::PrefetchSteps);
      for (auto [value, other] : zip(values, others))
        value = builder_.CreateSelect(inSecond, other, value);
      return values;
    };
    return builder_.choose(
        areComplete, [&] { return rowByRow(inRow); }, [&] { return scattered(); });
  }

  Values broadcast(Value* address, Value* lanes) {
    Value* pointer = hostPointer(address);
    if (lanes != gang_.mask)
      pointer = builder_.pick(builder_.any(lanes), pointer, environment_.block());
    return {builder_.CreateVectorSplat(geometry_.row, one(pointer, {}).front())};
  }

  bool isRecordInEachLane() const {
    return builder_.unit.hasSeparateHalves && pattern_.stride == Record::kBytes &&
           count_ * bytes_ == Record::kBytes && bytes_ >= 4 && count_ > 1 &&
           geometry_.row >= Record::kNarrowestGang;
  }

  Values storedInRow(unsigned row) {
    return to_vector<4>(
        map_range(stored_, [&](Value* whole) { return builder_.rowOf(whole, row); }));
  }

  // One row whose first lane is at `address`, as a single vector with gaps.
  Values dense(Value* address, unsigned row, Value* lanes, bool prefetches = true) {
    if (pattern_.stride == 0) return broadcast(address, lanes);
    const auto probe = [&] {
      Value* lane = builder_.CreateZExt(builder_.firstLane(lanes), address->getType());
      return builder_.CreateAdd(address,
                                builder_.CreateMul(lane, builder_.getInt64(pattern_.stride)));
    };
    Value* pointer = hostPointer(address, probe);
    const unsigned last = geometry_.row - 1;
    if (pattern_.stride < 0)
      pointer = builder_.CreatePtrAdd(pointer, builder_.getInt64(pattern_.stride * last));
    if (prefetches && prefetch_) prefetchRow(gang_, *prefetch_, pointer, row, pattern_.stride);
    if (LaneBuilder::isKnownFull(lanes) && isRecordInEachLane()) {
      if (isLoad()) return loadRowOfRecords(builder_, pointer, type_);
      storeRowOfRecords(builder_, pointer, storedInRow(row));
      return {};
    }
    const unsigned step = AbsoluteValue(pattern_.stride) / bytes_;
    const auto elementOf = [&](unsigned lane, unsigned component) {
      return (pattern_.stride < 0 ? last - lane : lane) * step + component;
    };

    // The gaps between lanes can be read, but not what follows the last.
    const bool isPlain = LaneBuilder::isKnownFull(lanes) &&
                         (step == count_ || (isLoad() && !builder_.unit.hasMaskRegisters));
    const unsigned length = isPlain ? last * step + count_ : geometry_.row * step;
    SmallVector<int> laneOfElement(length, geometry_.row);
    SmallVector<int> sourceOfElement(geometry_.row * step);
    for (unsigned lane = 0; lane <= last; ++lane) {
      for (unsigned component = 0; component < step; ++component) {
        if (component < count_) laneOfElement[elementOf(lane, component)] = lane;
        sourceOfElement[elementOf(lane, component)] = component % count_ * geometry_.row + lane;
      }
    }
    Value* mask = isPlain ? nullptr : permute(lanes, laneOfElement);

    if (!isLoad()) {
      Value* whole = permute(builder_.joinRows(storedInRow(row)), sourceOfElement);
      if (mask) {
        storeMasked(whole, address, pointer, mask);
      } else {
        builder_.CreateAlignedStore(whole, pointer, Align(1));
      }
      return {};
    }
    Type* type = FixedVectorType::get(type_, length);
    Value* whole = mask ? builder_.CreateMaskedLoad(type, pointer, Align(1), mask,
                                                    Constant::getNullValue(type))
                        : static_cast<Value*>(builder_.CreateAlignedLoad(type, pointer, Align(1)));
    Values components;
    for (unsigned component = 0; component < count_; ++component) {
      SmallVector<int> elements;
      for (unsigned lane = 0; lane <= last; ++lane) elements.push_back(elementOf(lane, component));
      components.push_back(permute(whole, elements));
    }
    return components;
  }

  // Only this worker touches the block's shared memory, so a masked store can be a load, a blend
  // and a plain store.
  void storeMasked(Value* whole, Value* address, Value* pointer, Value* mask) {
    const auto masked = [&] {
      builder_.CreateMaskedStore(whole, pointer, Align(1), mask);
      return Values();
    };
    const auto blended = [&] {
      Value* old = builder_.CreateAlignedLoad(whole->getType(), pointer, Align(1));
      builder_.CreateAlignedStore(builder_.CreateSelect(mask, whole, old), pointer, Align(1));
      return Values();
    };
    const uint64_t bytes = whole->getType()->getPrimitiveSizeInBits() / 8;
    const bool mayBlend = !builder_.unit.hasMaskRegisters && access_.isShared() &&
                          pattern_.stride > 0 && bytes <= abi::kReservedSharedBytes;
    builder_.choose(mayBlend ? environment_.isInOwnShared(address, bytes) : builder_.getFalse(),
                    blended, masked);
  }

  // An index past the end gives zero.
  Value* permute(Value* vector, ArrayRef<int> indices) {
    const unsigned length = cast<FixedVectorType>(vector->getType())->getNumElements();
    if (equal(indices, seq<int>(length))) return vector;
    return builder_.CreateShuffleVector(vector, Constant::getNullValue(vector->getType()), indices);
  }

  Values scattered() {
    const LaneAddresses addresses(gang_, access_, pattern_);
    if (!canGather(gang_, access_)) return laneByLane(addresses);
    const auto atOnce = [&] { return gather(gang_, access_, addresses); };
    const bool thinsOut =
        gang_.loop && gang_.loopEntries.at(gang_.loop).losesLanes && !isa<Constant>(gang_.mask);
    if (!thinsOut || !gang_.takeFromCopyBudget(kLaneLoopSize)) return atOnce();
    // A gather takes as long for one lane as for all, and delays later cache misses.
    Value* lanes = builder_.CreateUnaryIntrinsic(Intrinsic::ctpop, builder_.bits(gang_.mask));
    return builder_.choose(
        builder_.CreateICmpUGT(lanes, ConstantInt::get(lanes->getType(), geometry_.width / 4)),
        atOnce, [&] { return laneByLane(addresses); });
  }

  Values laneByLane(const LaneAddresses& addresses) {
    Values inputs{addresses.indices()};
    append_range(inputs, stored_);
    return builder_.forEachLane(
        gang_.mask, inputs, SmallVector<Type*>(isLoad() ? count_ : 0, type_),
        [&](Value*, ArrayRef<Value*> lane) {
          return one(addresses.hostPointer(lane.front()), lane.drop_front());
        },
        mayConflict() ? lanesInPass() : 1);
  }

  Gang& gang_;
  LaneBuilder& builder_;
  Environment& environment_;
  GangGeometry geometry_;
  const Access& access_;
  AddressPattern pattern_;
  RunFinder runs_;
  Type* type_;      // Of a component.
  uint64_t bytes_;  // Likewise.
  unsigned count_;
  Values written_;  // The kernel's values.
  Values stored_;   // Their vectors.
  const CallInst* prefetch_;
};

}  // namespace

void widenLoadOrStore(Gang& gang, const Access& access) {
  if (gang.prefetch && gang.builder.geometry.width > 1) prefetchStructs(gang, access);
  if (gang.copies.widen(gang, access) || widenAsRecord(gang, access)) {
    gang.prefetch = nullptr;
    return;
  }
  // LLVM has no atomic accesses to vectors, so fences give an access its ordering.
  const AtomicOrdering ordering = orderingAmongCores(*access.instruction);
  const bool isStore = isa<StoreInst>(access.instruction);
  if (access.isOrdered()) fenceCompiler(gang.builder);
  if (isStore && isReleaseOrStronger(ordering)) gang.builder.CreateFence(AtomicOrdering::Release);
  SmallVector<Values> components = AccessWidener(gang, access).run();
  if (!isStore && isAcquireOrStronger(ordering)) gang.builder.CreateFence(AtomicOrdering::Acquire);
  if (isStore && ordering == AtomicOrdering::SequentiallyConsistent)
    gang.builder.CreateFence(ordering);
  if (access.isOrdered()) fenceCompiler(gang.builder);
  if (!isStore) gang.defineComponents(*access.instruction, std::move(components));
}

void widenFence(Gang& gang, const FenceInst& fence) {
  if (isSystemWide(fence.getContext(), fence.getSyncScopeID())) {
    gang.builder.CreateFence(fence.getOrdering());
  } else {
    fenceCompiler(gang.builder);
  }
}

}  // namespace hostwarp::compiler
