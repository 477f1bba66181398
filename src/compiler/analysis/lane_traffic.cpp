#include "compiler/analysis/lane_traffic.h"

#include <map>

#include "compiler/analysis/address.h"
#include "compiler/analysis/address_sum.h"
#include "compiler/analysis/provenance.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// Beyond these the proof is not tried, which keeps it quick and its arithmetic exact.
constexpr size_t kMostPlaces = 256;
constexpr unsigned kDistanceBits = 24;

// The accesses of one region to one array.
using Accesses = SmallVector<Access>;

bool writes(const Access& access) { return access.value() != nullptr; }

// Stores of one constant, or one kind of integer update whose results nobody looks at.
bool commute(const Accesses& accesses) {
  const Access& first = accesses.front();
  return all_of(accesses, [&](const Access& access) {
    if (access.type != first.type || !access.instruction->use_empty()) return false;
    if (isa<StoreInst>(first.instruction)) {
      return isa<StoreInst>(access.instruction) && isa<Constant>(access.value()->get()) &&
             access.value()->get() == first.value()->get();
    }
    const auto* update = dyn_cast<AtomicRMWInst>(access.instruction);
    using enum AtomicRMWInst::BinOp;
    return update && update->isSameOperationAs(first.instruction) &&
           is_contained({Add, Sub, And, Or, Xor, Min, Max, UMin, UMax}, update->getOperation());
  });
}

// The bytes from each lane's address to the next one's, if that is certain.
std::optional<int64_t> strideOf(const Access& access, const Divergence& divergence) {
  const AddressPattern pattern = classifyAddress(access, divergence);
  const bool isExact = divergence.shapeOf(pattern.root).isLinear() &&
                       (pattern.extension == AddressPattern::None ||
                        pattern.root->getType()->getIntegerBitWidth() >= 32);
  return isExact && isIntN(kDistanceBits, pattern.stride) ? std::optional(pattern.stride)
                                                          : std::nullopt;
}

// Whether the addresses are a constant apart and invariant in the region, and no lane touches bytes
// that another lane writes.
bool keepToOwnBytes(const Accesses& accesses, const BlockOrder& order,
                    const Divergence& divergence) {
  const std::optional<int64_t> stride = strideOf(accesses.front(), divergence);
  const AddressSum origin(accesses.front().address(), AddressSum::Exact);
  const auto isInLoop = [&](const auto& term) {
    const auto* instruction = dyn_cast<Instruction>(term.first);
    return instruction && order.loopOf(order.positionOf(instruction->getParent()));
  };
  if (!stride || any_of(origin.terms, isInLoop)) return false;

  std::map<std::pair<int64_t, int64_t>, bool> isWritten;  // By start and end.
  for (const Access& access : accesses) {
    const AddressSum sum(access.address(), AddressSum::Exact);
    const int64_t start = sum.constant - origin.constant;
    if (sum.terms != origin.terms || !isIntN(kDistanceBits, start)) return false;
    isWritten[{start, start + access.bytes()}] |= writes(access);
  }
  if (isWritten.size() > kMostPlaces) return false;
  for (const auto& [own, isOwnWritten] : isWritten) {
    for (const auto& [other, isOtherWritten] : isWritten) {
      if (!isOwnWritten && !isOtherWritten) continue;
      for (int64_t lanes = 1; lanes < divergence.geometry().width; ++lanes) {
        const int64_t shift = lanes * *stride;
        if (own.first < other.second + shift && other.first + shift < own.second) return false;
      }
    }
  }
  return true;
}

LaneTraffic trafficIn(Function& region, const BlockOrder& order, const Divergence& divergence) {
  // Shared memory counts as one array, and so does all that comes from no known pointer.
  enum class Origin { Shared, Unknown, Parameter, Variable };
  std::map<std::pair<Origin, uint64_t>, Accesses> byArray;
  const Provenance provenance(region);
  for (Instruction& instruction : instructions(region)) {
    // What is printed, and what malloc gives, show the order of the calls.
    if (primitiveOf(&instruction) == Primitive::Service) return LaneTraffic::Possible;
    const Access access(instruction);
    if (!access) continue;
    const Value* root = provenance.rootOf(access.address());
    const Primitive source = root ? primitiveOf(root) : Primitive::None;
    if (is_contained({Primitive::LocalBase, Primitive::Table, Primitive::Parameters}, source))
      continue;
    const Origin origin = access.isShared()                ? Origin::Shared
                          : source == Primitive::Parameter ? Origin::Parameter
                          : source == Primitive::Symbol    ? Origin::Variable
                                                           : Origin::Unknown;
    const bool isNamed = origin == Origin::Parameter || origin == Origin::Variable;
    byArray[{origin, isNamed ? constantOperand(*cast<CallInst>(root), 0) : 0}].push_back(access);
  }

  LaneTraffic traffic = LaneTraffic::None;
  for (const auto& [array, accesses] : byArray) {
    if (none_of(accesses, writes)) continue;
    if (!commute(accesses) && !keepToOwnBytes(accesses, order, divergence))
      return LaneTraffic::Possible;
    for (const auto& other : make_first_range(byArray)) {
      if (other == array) continue;
      const auto eitherIs = [&](Origin origin) {
        return array.first == origin || other.first == origin;
      };
      if (eitherIs(Origin::Unknown)) return LaneTraffic::Possible;
      if (eitherIs(Origin::Parameter) && !eitherIs(Origin::Shared))
        traffic = LaneTraffic::IfArraysOverlap;
    }
  }
  return traffic;
}

}  // namespace

LaneTraffic findLaneTraffic(const Regions& regions, const BlockOrders& orders,
                            const Divergence& divergence) {
  if (!regions.onlyBlockBarriers) return LaneTraffic::Possible;
  LaneTraffic traffic = LaneTraffic::None;
  for (const auto [region, order] : zip(regions.list, orders))
    traffic = std::max(traffic, trafficIn(*region.function, order, divergence));
  return traffic;
}

}  // namespace hostwarp::compiler
