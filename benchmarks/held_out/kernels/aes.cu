// A block cipher in the style of AES: each thread keeps 16 bytes, and looks each up in a table.
#include "bench.h"

#define ROUNDS 10

__host__ __device__ unsigned char doubled(unsigned char x) {
  return x << 1 ^ (x & 0x80 ? 0x1b : 0);
}

__host__ __device__ void encipher(GLOBAL const unsigned char* in, GLOBAL unsigned char* out,
                                  GLOBAL const unsigned char* box,
                                  GLOBAL const unsigned char* keys) {
  unsigned char state[16], moved[16];
#pragma unroll
  for (int i = 0; i < 16; ++i) state[i] = in[i];
  for (int round = 0; round < ROUNDS; ++round) {
#pragma unroll
    for (int i = 0; i < 16; ++i) moved[i] = box[state[i * 5 % 16]];
#pragma unroll
    for (int c = 0; c < 16; c += 4) {
      unsigned char all = moved[c] ^ moved[c + 1] ^ moved[c + 2] ^ moved[c + 3];
#pragma unroll
      for (int r = 0; r < 4; ++r)
        state[c + r] = moved[c + r] ^ all ^ doubled(moved[c + r] ^ moved[c + (r + 1) % 4]) ^
                       keys[round * 16 + c + r];
    }
  }
#pragma unroll
  for (int i = 0; i < 16; ++i) out[i] = state[i];
}

#if DEVICE_CODE
__global__ void encrypt(GLOBAL const unsigned char* in, GLOBAL unsigned char* out,
                        GLOBAL const unsigned char* box, GLOBAL const unsigned char* keys, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) encipher(in + 16 * i, out + 16 * i, box, keys);
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(300, 600'000, 6'000'000);
  const auto text = bench.random.numbers<unsigned char>(16 * n, 0, 256);
  const auto table = bench.random.numbers<unsigned char>(256, 0, 256);
  const auto schedule = bench.random.numbers<unsigned char>(16 * ROUNDS, 0, 256);
  auto in = bench.input(text), box = bench.input(table), keys = bench.input(schedule);
  auto out = bench.output<unsigned char>(text.size());

  bench.time([&] { LAUNCH(encrypt, ceilDiv(n, 256), 256, in, out, box, keys, n); });
  const auto cipher = [&](size_t i) {
    unsigned char block[16];
    encipher(&text[i / 16 * 16], block, table.data(), schedule.data());
    return block[i % 16];
  };
  bench.check(out, cipher, {0, 997});
}
#endif
