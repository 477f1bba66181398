// The driver API: plain C++ that makes its own context, and loads its kernel from a file.
//
//   hostwarp-cc -ptx driver_api_kernel.cu -o saxpy.ptx
//   hostwarp-cc '-DSAXPY_MODULE="saxpy.ptx"' driver_api.cpp -lcuda -o driver_api && ./driver_api
#include <numeric>
#include <vector>

#include "check.h"

int main() {
  CUdevice device = 0;
  CUcontext context = nullptr;
  CHECK(cuInit(0));
  CHECK(cuDeviceGet(&device, 0));
  CHECK(cuCtxCreate(&context, nullptr, 0, device));  // It becomes this thread's current one.

  CUmodule module = nullptr;
  CUfunction saxpy = nullptr;
  CHECK(cuModuleLoad(&module, SAXPY_MODULE));
  CHECK(cuModuleGetFunction(&saxpy, module, "saxpy"));

  int count = 10'000;
  const size_t bytes = count * sizeof(float);
  std::vector<float> values(count);
  std::iota(values.begin(), values.end(), 0.0F);
  CUdeviceptr x = 0, y = 0;
  for (CUdeviceptr* array : {&x, &y}) {
    CHECK(cuMemAlloc(array, bytes));
    CHECK(cuMemcpyHtoD(*array, values.data(), bytes));
  }

  // The kernel's parameters are passed as an array of their addresses.
  constexpr int kBlock = 128;
  float a = 3;
  void* parameters[] = {&a, &x, &y, &count};
  CHECK(cuLaunchKernel(saxpy, (count + kBlock - 1) / kBlock, 1, 1, kBlock, 1, 1, 0, nullptr,
                       parameters, nullptr));
  CHECK(cuMemcpyDtoH(values.data(), y, bytes));

  for (const CUdeviceptr array : {x, y}) CHECK(cuMemFree(array));
  CHECK(cuModuleUnload(module));
  CHECK(cuCtxDestroy(context));

  int correct = 0;
  for (int i = 0; i < count; ++i) correct += values[i] == 4.0F * i;
  std::printf("%d of %d results of saxpy are right\n", correct, count);
  return correct == count ? EXIT_SUCCESS : EXIT_FAILURE;
}
