#include "compiler/widen/gathers.h"

#include <numeric>

#include <llvm/Analysis/VectorUtils.h>

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr unsigned kNarrowestGang = 8;
constexpr uint64_t kWordBytes = 4;

// A gather takes as long for 8 bytes of each lane as for 4.
uint64_t bytesInGather(const Access& access) { return std::gcd(access.bytes(), 2 * kWordBytes); }

}  // namespace

bool canGather(Gang& gang, const Access& access) {
  LaneBuilder& builder = gang.builder;
  const uint64_t bits = builder.scalarType(access.componentType())->getPrimitiveSizeInBits();
  const bool isWhole = access.bytes() % kWordBytes == 0 ||
                       (access.bytes() <= 2 && access.alignment >= access.bytes());
  return !access.value() && isWhole && is_contained({8U, 16U, 32U, 64U}, bits) &&
         builder.unit.hasGathers && builder.geometry.width >= kNarrowestGang &&
         !builder.isSparse(gang.mask) && !(access.isOrdered() && access.components() > 1) &&
         !gang.environment.variant().registeredMemory;
}

Values gather(Gang& gang, const Access& access, const LaneAddresses& addresses) {
  LaneBuilder& builder = gang.builder;
  const auto load = [&](uint64_t bytes, Value* pointers) -> Value* {
    Type* type = builder.vectorType(builder.getIntNTy(8 * bytes));
    return builder.CreateMaskedGather(type, pointers, Align(1), gang.mask,
                                      Constant::getNullValue(type));
  };
  const uint64_t bytes = bytesInGather(access);
  const unsigned count = access.components() * bytes / access.bytes();
  const unsigned width = builder.geometry.width;
  Values components;
  for (uint64_t at = 0; at < access.bytes(); at += bytes) {
    Value* whole = nullptr;
    if (bytes < kWordBytes) {
      // An aligned word lies in one page, so all of it can be read.
      const auto [pointers, places] = addresses.hostWords();
      whole = builder.CreateTrunc(builder.CreateLShr(load(kWordBytes, pointers), places),
                                  builder.vectorType(builder.getIntNTy(8 * bytes)));
    } else {
      whole = load(bytes, addresses.hostPointers(at));
    }
    whole = builder.CreateBitCast(
        whole, FixedVectorType::get(builder.scalarType(access.componentType()), count * width));
    for (unsigned index = 0; index < count; ++index) {
      components.push_back(
          count == 1 ? whole
                     : builder.CreateShuffleVector(whole, createStrideMask(index, count, width)));
    }
  }
  return components;
}

}  // namespace hostwarp::compiler
