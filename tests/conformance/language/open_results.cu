// C++ leaves these results open, and the GPU does not.
#include <cmath>

#include "simt_check.h"

constexpr int kResults = 16;

__global__ void compute(const float* reals, const int* wholes, s64* out) {
  const float x = reals[threadIdx.x];
  const int n = wholes[threadIdx.x];
  const s64 results[kResults] = {
      int(x), u32(x), s64(x), s64(u64(x)), int(double(x)), u32(double(x)), short(x),
      1000 / n, 1000 % n, 1000u / u32(n), 1000u % u32(n), s64(u64(n) * 5 / u64(n)),
      ~0u << n, ~0u >> n, -1000 >> n, s64(~0ull >> 2 * n)};
  for (int i = 0; i < kResults; ++i) out[kResults * threadIdx.x + i] = results[i];
}

int main() {
  DeviceArray<float> reals({NAN, -INFINITY, 5e9f, -2.5f, 1e30f});
  DeviceArray<int> wholes({0, 32, 40, -1, 7});
  DeviceArray<s64> out(5 * kResults);
  compute<<<1, 5>>>(reals, wholes, out);
  const std::vector<s64> all = out.host();
  for (int row = 0; row < 5; ++row)
    show("results", std::vector<s64>(&all[kResults * row], &all[kResults * row] + kResults));
}
