// How limits are rounded and refused, and the device's flags.
#include "api_check.h"

__global__ void allocate(void** block, size_t bytes) { *block = malloc(bytes); }

static void set(const char* label, cudaLimit limit, size_t wanted) {
  size_t granted = 0;
  const cudaError_t status = cudaDeviceSetLimit(limit, wanted);
  cudaDeviceGetLimit(&granted, limit);
  show(std::string(label) + " " + as_text(wanted), status, granted);
}

int main() {
  set("stack", cudaLimitStackSize, 1001);
  set("stack", cudaLimitStackSize, 5000000);
  set("printf buffer", cudaLimitPrintfFifoSize, 5000000);
  set("heap", cudaLimitMallocHeapSize, 0);
  set("heap", cudaLimitMallocHeapSize, 5000000);
  set("pending launches", cudaLimitDevRuntimePendingLaunchCount, 0);
  set("sync depth", cudaLimitDevRuntimeSyncDepth, 4);
  set("fetch granularity", cudaLimitMaxL2FetchGranularity, 1001);
  set("unknown limit", cudaLimit(50), 1);

  void** block = pinned_zeros<void*>(1);
  for (size_t bytes : {1 << 10, 64 << 20}) {
    allocate<<<1, 1>>>(block, bytes);
    MUST(cudaDeviceSynchronize());
    show("a kernel gets " + as_text(bytes) + " bytes", *block != nullptr);
  }
  set("heap once it is in use", cudaLimitMallocHeapSize, 32 << 20);

  unsigned flags = 0;
  MUST(cudaGetDeviceFlags(&flags));
  show("flags", flags);
  show("set blocking sync", cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  show("set two ways to wait", cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
  MUST(cudaGetDeviceFlags(&flags));
  show("flags", flags);
  show("be its own peer", cudaDeviceEnablePeerAccess(0, 0));
  show("stop being its own peer", cudaDeviceDisablePeerAccess(0));

  size_t pitch = 1;
  void* rows;
  for (size_t width : {0, 1, 513}) {
    MUST(cudaMallocPitch(&rows, &pitch, width, 2));
    show("pitch for " + as_text(width), pitch);
  }
}
