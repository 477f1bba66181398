// A hash in the style of SHA-1 over 16-word records: rotates, and a message schedule in registers.
#include "bench.h"

#define ROTATE(x, bits) ((x) << (bits) | (x) >> (32 - (bits)))

#define DIGEST(result, words)                                                       \
  unsigned w[16];                                                                   \
  for (int k = 0; k < 16; ++k) w[k] = words[record * 16 + k];                       \
  unsigned a = 1, b = 2, c = 3, d = 4, e = 5;                                       \
  for (int pass = 0; pass < 10; ++pass) {                                           \
    _Pragma("unroll") for (int k = 0; k < 16; ++k) {                                \
      unsigned mixed = w[(k + 13) & 15] ^ w[(k + 8) & 15] ^ w[(k + 2) & 15] ^ w[k]; \
      w[k] = ROTATE(mixed, 1);                                                      \
      unsigned next = ROTATE(a, 5) + ((b & c) | (~b & d)) + e + w[k] + 0x5a827999u; \
      e = d, d = c, c = ROTATE(b, 30), b = a, a = next;                             \
    }                                                                               \
  }                                                                                 \
  result = a ^ b ^ c ^ d ^ e;

#if DEVICE_CODE
__global__ void digest(GLOBAL const unsigned* words, GLOBAL unsigned* out, int n) {
  int record = blockIdx.x * blockDim.x + threadIdx.x;
  if (record >= n) return;
  DIGEST(out[record], words)
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(500, 2'000'000, 20'000'000);
  std::vector<unsigned> records(16 * size_t(n));
  for (auto& word : records) word = bench.random.bits();
  auto words = bench.input(records);
  auto out = bench.output<unsigned>(n);

  bench.time([&] { LAUNCH(digest, ceilDiv(n, 256), 256, words, out, n); });
  const auto expected = [&](size_t record) {
    DIGEST(const unsigned value, records)
    return value;
  };
  bench.check(out, expected, {0, 37});
}
#endif
