// Loads, runs and unloads each PTX file or cubin that it is given. Each has a kernel k(int*).
#include <cuda.h>
#include <stdio.h>
#include <string.h>

static int countMappedKernels(void) {
  FILE* maps = fopen("/proc/self/maps", "r");
  int count = 0;
  for (char line[4096]; fgets(line, sizeof line, maps);)
    count += strstr(line, " r-xp ") && strstr(line, "/cache/");
  fclose(maps);
  return count;
}

int main(int count, char** paths) {
  CUcontext context;
  CUdeviceptr out;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  cuMemAlloc(&out, sizeof(int));
  for (int i = 1; i < count; ++i) {
    CUmodule module;
    CUfunction kernel;
    void* arguments[] = {&out};
    int value = 0;
    CUresult status = cuModuleLoad(&module, paths[i]);
    if (!status) status = cuModuleGetFunction(&kernel, module, "k");
    if (!status) status = cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL);
    if (!status) status = cuModuleUnload(module);
    if (!status) status = cuMemcpyDtoH(&value, out, sizeof value);
    printf(status ? "error %d\n" : "%d\n", status ? (int)status : value);
  }
  int major = 0, minor = 0;
  cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0);
  cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0);
  printf("on %d.%d\n%d kernels are mapped\n", major, minor, countMappedKernels());
}
