#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <thread>
#include <vector>

#include "libraries/numeric/lapack.h"

extern "C" const char* gotoblas_corename();

namespace hostwarp::libraries {
namespace {

// Each finite value survives a round trip, and what lies between two goes to the nearer or the
// even.
template <class Small>
void expectRounding(decltype(Small::bits) largestBits, float largest, float least,
                    unsigned overflowBits) {
  using Bits = decltype(Small::bits);
  std::vector<Bits> codes(largestBits + 1);
  std::iota(codes.begin(), codes.end(), 0);
  std::vector<float> values(codes.size());
  loadElements(kDataType<Small>, codes.data(), values.data(), codes.size());
  EXPECT_EQ(values[1], least);
  EXPECT_EQ(values.back(), largest);

  constexpr Bits kSign = 1 << (8 * sizeof(Bits) - 1);
  std::vector<float> inputs{INFINITY, -NAN};
  std::vector<Bits> expected{Bits(overflowBits), kSign - 1};
  for (Bits code = 0; code < largestBits; ++code) {
    const float middle = values[code] + (values[code + 1] - values[code]) / 2;
    inputs.insert(inputs.end(), {-values[code], std::nextafter(middle, 0.f), middle,
                                 std::nextafter(middle, INFINITY)});
    expected.insert(expected.end(),
                    {Bits(code | kSign), code, Bits(code + code % 2), Bits(code + 1)});
  }
  std::vector<Bits> rounded(inputs.size());
  storeElements(kDataType<Small>, inputs.data(), rounded.data(), inputs.size());
  EXPECT_EQ(rounded, expected);
  EXPECT_TRUE(std::isnan(convert<float>(Small(NAN))));
}

TEST(Elements, SmallFloatsRoundToNearestEven) {
  expectRounding<Half>(0x7bff, 65504, 0x1p-24, 0x7c00);
  expectRounding<BFloat16>(0x7f7f, 0x1.fep127, 0x1p-133, 0x7f80);
  expectRounding<Fp8E4m3>(0x7e, 448, 0x1p-9, 0x7e);
  expectRounding<Fp8E5m2>(0x7b, 57344, 0x1p-16, 0x7b);
}

TEST(Elements, IntegersRoundAndSaturate) {
  const std::vector<float> values{2.5, 3.5, -200, 1e20, NAN};
  std::vector<int8_t> bytes(values.size());
  storeElements(CUDA_R_8I, values.data(), bytes.data(), values.size());
  EXPECT_EQ(bytes, (std::vector<int8_t>{2, 4, -128, 127, 0}));
}

TEST(Blas, ChoosesKernelsByTheCpusFeatures) {
  if (!__builtin_cpu_supports("avx2")) GTEST_SKIP();
  EXPECT_STREQ(gotoblas_corename(), __builtin_cpu_supports("avx512bw") ? "SkylakeX" : "Haswell");
}

// Large enough to need a buffer for packing.
bool squaresCorrectly(double value) {
  constexpr int kSize = 200;
  const std::vector<double> a(kSize * kSize, value);
  std::vector<double> c(a.size());
  blas::gemm<double>('N', 'T', kSize, kSize, kSize, 1, a.data(), kSize, a.data(), kSize, 0,
                     c.data(), kSize);
  return c == std::vector<double>(a.size(), kSize * value * value);
}

TEST(Blas, ThreadsDoNotShareBuffers) {
  std::vector<std::jthread> threads;
  for (int thread = 1; thread <= 4; ++thread) {
    threads.emplace_back([thread] {
      for (int round = 0; round < 30; ++round) ASSERT_TRUE(squaresCorrectly(thread));
    });
  }
}

TEST(Blas, WorksWhileTheProcessExits) {
  const auto multiplyBeforeAndAfter = [] {
    std::atexit([] { _Exit(squaresCorrectly(2) ? 0 : 1); });
    std::exit(squaresCorrectly(1) ? 2 : 3);
  };
  EXPECT_EXIT(multiplyBeforeAndAfter(), testing::ExitedWithCode(0), "");
}

TEST(Lapack, SolvesLeastSquares) {
  std::vector<ComplexDouble> a{1, 1, 1, 0, 1, 2}, b{{1, 1}, {3, 1}, {5, 1}}, work(64);
  int info = -1;
  lapack::gels<ComplexDouble>('N', 3, 2, 1, a.data(), 3, b.data(), 3, work.data(), work.size(),
                              &info);
  EXPECT_EQ(info, 0);
  EXPECT_LT(std::abs(b[0] - ComplexDouble(1, 1)) + std::abs(b[1] - 2.0), 1e-14);
}

}  // namespace
}  // namespace hostwarp::libraries
