// libs: -lcufft -lcurand
// skip: check
// The checker rightly reports the pointer.
// A transform of host memory is accepted, and then faults the device. Later calls fail.
#include <cufft.h>
#include <curand.h>

#include "api_check.h"

int main() {
  cufftComplex host[8] = {}, *device = device_zeros<cufftComplex>(8);
  cufftHandle plan;
  curandGenerator_t generator;
  MUST(cufftPlan1d(&plan, 8, CUFFT_C2C, 1));
  MUST(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  MUST(curandGenerateUniform(generator, &device->x, 16));
  show("to the host", int(cufftExecC2C(plan, device, host, CUFFT_FORWARD)));
  show("waiting", cudaDeviceSynchronize());
  show("another transform", int(cufftExecC2C(plan, device, device, CUFFT_FORWARD)));
  show("random numbers", int(curandGenerateUniform(generator, &device->x, 16)));
  show("destroying", int(cufftDestroy(plan)), int(curandDestroyGenerator(generator)));
}
