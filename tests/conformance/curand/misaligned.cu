// libs: -lcurand
// XORWOW stores normal numbers in pairs, and so faults on an output that is aligned only to one.
#include <curand.h>

#include "api_check.h"

int main() {
  float* odd = device_zeros<float>(16) + 1;
  for (const curandRngType_t type : {CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_PSEUDO_XORWOW}) {
    curandGenerator_t generator;
    MUST(curandCreateGenerator(&generator, type));
    MUST(curandGenerateUniform(generator, odd, 10));
    show("uniform", cudaDeviceSynchronize());
    MUST(curandGenerateNormal(generator, odd, 10, 0, 1));
    show("normal", cudaDeviceSynchronize());
  }
}
