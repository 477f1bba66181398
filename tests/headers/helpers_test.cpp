// What the headers compute by themselves. It is built against the toolkit's too, which vouches for
// the expected values. No runtime is linked: the few functions that are called stand here.
#include <cuda_runtime.h>
#include <gtest/gtest.h>
#include <math_constants.h>

#include <array>
#include <cmath>
#include <numbers>

// The answer tells which of the twins was called.
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t*, const void*, void**) {
  return cudaSuccess;
}
extern "C" cudaError_t cudaLaunchKernelExC_ptsz(const cudaLaunchConfig_t*, const void*, void**) {
  return cudaErrorNotReady;
}

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f) {
  return {x, y, z, w, f};
}

cudaError_t launchWithPerThreadStream(void (*kernel)(int));

namespace {

__global__ void kernel(int) {}

TEST(Launches, UseTheDefaultStreamOfTheirOwnFile) {
  EXPECT_EQ(cudaLaunchKernelEx(nullptr, kernel, 1), cudaSuccess);
  EXPECT_EQ(launchWithPerThreadStream(kernel), cudaErrorNotReady);
}

using Format = std::array<int, 5>;

Format flat(cudaChannelFormatDesc format) {
  return {format.x, format.y, format.z, format.w, format.f};
}

TEST(ChannelFormats, OfCudasOwnTypes) {
  EXPECT_EQ(flat(cudaCreateChannelDesc<char>()), (Format{8, 0, 0, 0, cudaChannelFormatKindSigned}));
  EXPECT_EQ(flat(cudaCreateChannelDesc<ushort2>()),
            (Format{16, 16, 0, 0, cudaChannelFormatKindUnsigned}));
  EXPECT_EQ(flat(cudaCreateChannelDesc<float4>()),
            (Format{32, 32, 32, 32, cudaChannelFormatKindFloat}));
}

TEST(ChannelFormats, OfAnyOtherTypeAreNone) {
  struct Point {
    float x, y;
  };
  for (const cudaChannelFormatDesc format :
       {cudaCreateChannelDesc<Point>(), cudaCreateChannelDesc<bool>(),
        cudaCreateChannelDesc<const float>(), cudaCreateChannelDesc<float3>(),
        cudaCreateChannelDesc<double>()})
    EXPECT_EQ(flat(format), (Format{0, 0, 0, 0, cudaChannelFormatKindNone}));
}

TEST(Constants, HaveCudasNames) {
  EXPECT_DOUBLE_EQ(CUDART_SQRT_2OPI, std::sqrt(2 / std::numbers::pi));
}

}  // namespace
