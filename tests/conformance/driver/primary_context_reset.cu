// Which runtime calls start the primary context, and what each API's reset does to its references.
// libs: -lcuda
#include "api_check.h"

static void state(const char* label) {
  unsigned flags;
  int active;
  CUcontext current;
  MUST(cuDevicePrimaryCtxGetState(0, &flags, &active));
  MUST(cuCtxGetCurrent(&current));
  show(std::string(label) + ": active, current, flags", active, current != nullptr, flags & CU_CTX_SCHED_MASK);
}

int main() {
  int number;
  unsigned flags;
  cudaPointerAttributes attributes;
  MUST(cudaGetDevice(&number));
  MUST(cudaGetDeviceFlags(&flags));
  MUST(cudaPointerGetAttributes(&attributes, &number));
  state("after questions");
  MUST(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  state("after setting flags");

  CUdeviceptr data;
  MUST(cudaDeviceReset());
  state("after cudaDeviceReset");
  show("the driver allocates", cuMemAlloc(&data, 4));
  show("release", cuDevicePrimaryCtxRelease(0));

  CUcontext primary;
  MUST(cudaFree(nullptr));
  MUST(cuDevicePrimaryCtxRetain(&primary, 0));
  show("destroy it", cuCtxDestroy(primary));
  MUST(cuDevicePrimaryCtxReset(0));
  state("after the driver's reset");
  show("the driver allocates", cuMemAlloc(&data, 4));
  std::thread([&] { show("another thread binds it", cuCtxSetCurrent(primary)); }).join();
  show("the runtime allocates", download(device_zeros<int>(1), 1));
  show("the driver allocates", cuMemAlloc(&data, 4));
  for (int i = 0; i < 3; ++i) show("release", cuDevicePrimaryCtxRelease(0));
  state("at the end");
}
