// Every function of cuRAND's device API, from many seeds and far along the sequences. What rests on
// approximate instructions is printed coarsely, unless EXACT_NORMALS is defined.
#include <curand_kernel.h>

#include "simt_check.h"

constexpr int kThreads = 64, kSlots = 16;

using Xorwow = curandStateXORWOW_t;
using Philox = curandStatePhilox4_32_10_t;
using Mrg = curandStateMRG32k3a_t;

// Zero for thread 0, and then ever more bits.
__device__ u64 spread(u32 salt) {
  const u64 bits = u64(scramble(salt + threadIdx.x)) << 32 | scramble(salt - threadIdx.x);
  return threadIdx.x ? bits >> (63 - threadIdx.x) : 0;
}

// MRG32k3a has 2^51 subsequences.
__device__ u64 subsequence(u32 salt) { return spread(salt) % (1ull << 51); }

template <class State>
__global__ void seed(State* states) {
  curand_init(spread(100), subsequence(200), spread(300), &states[threadIdx.x]);
}

template <class Word>
__device__ void fill_directions(Word* directions) {
  constexpr int bits = 8 * sizeof(Word);
  for (int i = 0; i < bits; ++i)
    directions[i] = Word(u64(scramble(i + threadIdx.x)) * 0x10000001bull | 1) << (bits - 1 - i);
}

#define SOBOL(State, Word, ...)                                         \
  template <>                                                           \
  __global__ void seed(State* states) {                                 \
    Word directions[8 * sizeof(Word)];                                  \
    fill_directions(directions);                                        \
    curand_init(directions, __VA_ARGS__, &states[threadIdx.x]);         \
  }
SOBOL(curandStateSobol32_t, u32, u32(spread(1)))
SOBOL(curandStateSobol64_t, u64, spread(1))
SOBOL(curandStateScrambledSobol32_t, u32, u32(spread(2)), u32(spread(1)))
SOBOL(curandStateScrambledSobol64_t, u64, spread(2), spread(1))

struct Output {
  double* next;
  __device__ void operator()(double value) { *next++ = value; }
  __device__ void operator()(u64 value) { *next++ = u32(value), *next++ = value >> 32; }
  __device__ void operator()(u32 value) { *next++ = value; }
  template <class Pair>
  __device__ void two(Pair values) { *next++ = values.x, *next++ = values.y; }
  template <class Four>
  __device__ void four(Four values) { two(values), *next++ = values.z, *next++ = values.w; }
};

template <class Draws, class State>
__global__ void draw(State* states, double* values) {
  Draws::run(&states[threadIdx.x], Output{values + threadIdx.x * kSlots});
}

#define DRAWS(Name, ...)                                                     \
  struct Name {                                                              \
    template <class State>                                                   \
    static __device__ void run(State* s, Output out) { __VA_ARGS__; }        \
  };
DRAWS(Words, for (int i = 0; i < 7; ++i) out(curand(s)))
DRAWS(Skips, skipahead(3, s); out(curand(s)); skipahead(spread(7), s); out(curand(s)))
DRAWS(Sequences, skipahead_sequence(spread(8), s); out(curand(s)))
DRAWS(Subsequences, skipahead_subsequence(subsequence(9), s); out(curand(s)))
DRAWS(Uniforms, for (int i = 0; i < 8; ++i) out(curand_uniform(s)), out(curand_uniform_double(s)))
DRAWS(UniformFours, out.four(curand4(s)); out.four(curand_uniform4(s));
      out.two(curand_uniform2_double(s)); out.four(curand_uniform4_double(s)))
// An odd number of each, so that a kept second number meets a call of the other kind.
DRAWS(Normals, for (int i = 0; i < 3; ++i) out(curand_normal(s)), out(curand_normal_double(s));
      for (int i = 0; i < 3; ++i) out(curand_log_normal(s, 0.25f, 0.125f * i)),
      out(curand_log_normal_double(s, 0.25, 0.125 * i)); out(curand_normal(s)))
DRAWS(NormalPairs, out.two(curand_normal2(s)); out.two(curand_normal2_double(s));
      out.two(curand_log_normal2(s, 0.5f, 0.25f)); out.two(curand_log_normal2_double(s, 0.5, 0.25)))
DRAWS(NormalFours, out.four(curand_normal4(s)); out.four(curand_normal4_double(s));
      out.four(curand_log_normal4(s, 0.5f, 0.25f)); out.four(curand_log_normal4_double(s, 0.5, 0.25)))

__device__ const double kMeans[] = {0.5, 63.9, 64, 300, 4000, 4000.5, 1e6, 7};
DRAWS(Poissons, for (int i = 0; i < 16; ++i) out(curand_poisson(s, kMeans[i % 8])))
DRAWS(PoissonFours, for (int i = 0; i < 8; i += 2) out.four(curand_poisson4(s, kMeans[i])))

template <class State>
struct Generator {
  DeviceArray<State> states{kThreads};

  explicit Generator(const char* name) {
    std::printf("%s: %zu bytes, aligned to %zu\n", name, sizeof(State), alignof(State));
    seed<<<1, kThreads>>>(states.data());
  }
  template <class Draws>
  std::vector<double> values() {
    DeviceArray<double> out(kThreads * kSlots);
    draw<Draws><<<1, kThreads>>>(states.data(), out);
    return out.host();
  }
  template <class Draws>
  void exact(const char* label) { show(label, values<Draws>()); }
  // Each slot's mean over the threads.
  template <class Draws>
  void coarse(const char* label) {
#ifdef EXACT_NORMALS
    return exact<Draws>(label);
#endif
    const std::vector<double> all = values<Draws>();
    std::printf("%s:", label);
    for (int slot = 0; slot < kSlots; ++slot) {
      double sum = 0;
      for (int thread = 0; thread < kThreads; ++thread) sum += all[thread * kSlots + slot];
      if (sum != 0) std::printf(" %.3f", sum / kThreads);
    }
    std::printf("\n");
  }
};

template <class State>
void common(Generator<State>& generator) {
  generator.template exact<Words>("  words");
  generator.template exact<Skips>("  after skipahead");
  generator.template exact<Uniforms>("  uniform");
  generator.template coarse<Normals>("  normal and log-normal");
}

template <class State>
void pseudorandom(const char* name) {
  Generator<State> generator(name);
  common(generator);
  generator.template exact<Sequences>("  after skipahead_sequence");
  generator.template coarse<NormalPairs>("  pairs");
  if constexpr (std::is_same_v<State, Mrg>)
    generator.template exact<Subsequences>("  after skipahead_subsequence");
  if constexpr (std::is_same_v<State, Philox>) {
    generator.template exact<UniformFours>("  uniform fours");
    generator.template coarse<NormalFours>("  normal fours");
    generator.template exact<PoissonFours>("  Poisson fours");
  }
  generator.template exact<Poissons>("  Poisson");
}

template <class State>
void quasirandom(const char* name) {
  Generator<State> generator(name);
  common(generator);
}

int main() {
  pseudorandom<Xorwow>("XORWOW");
  pseudorandom<Philox>("Philox");
  pseudorandom<Mrg>("MRG32k3a");
  quasirandom<curandStateSobol32_t>("Sobol32");
  quasirandom<curandStateSobol64_t>("Sobol64");
  quasirandom<curandStateScrambledSobol32_t>("scrambled Sobol32");
  quasirandom<curandStateScrambledSobol64_t>("scrambled Sobol64");
}
