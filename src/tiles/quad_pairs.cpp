// mma.m8n8k4 with f16 factors. Only 7.x has tensor cores for it; later GPUs use multiply-adds.
#include "tiles/quad_pairs.h"

#include "tiles/aligned_sum.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {
namespace {

float halfAt(QuadPairResult::Place place) {
  return as<_Float16>(static_cast<uint16_t>(place.word >> place.shift));
}

float compute(const QuadPairResult& result, const TileOperation& operation) {
  const bool isHalf = operation.sum == Element::F16;
  const float addend = isHalf ? halfAt(result.c()) : as<float>(result.c().word);
  AlignedTerm products[QuadPairResult::kDepth];
  for (u32 k = 0; k < QuadPairResult::kDepth; ++k) {
    const float a = halfAt(result.a(k)), b = halfAt(result.b(k));
    products[k] = {a * b, exponentOf(a, kLeastHalfExponent) + exponentOf(b, kLeastHalfExponent)};
  }
  if (operation.fractionBits) return alignedSum(products, addend, operation);

  // The products are exact, so nothing needs fusing.
  const auto term = [&](u32 k) { return static_cast<float>(products[k].value); };
  const float sum = isHalf ? term(0) + term(1) + addend + (term(2) + term(3))
                           : 0.0F + term(0) + term(1) + term(2) + term(3) + addend;
  return std::isnan(sum) ? as<float>(kFloatNaN) : sum;
}

}  // namespace

void multiplyQuadPairs(const TileProduct& product) {
  for (u32 index = 0; index < QuadPairResult::kCount; ++index) {
    for (u32 lane = 0; lane < kWarpSize; ++lane) {
      const QuadPairResult result(product, lane, index);
      const float sum = compute(result, product.operation);
      const auto [word, shift] = result.d();
      if (product.operation.sum == Element::F32)
        word = as<u32>(sum);
      else
        word = (word & ~(0xffffU << shift)) | u32{as<uint16_t>(static_cast<_Float16>(sum))}
                                                  << shift;
    }
  }
}

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
