/* Runs the kernel `answer` of the module that is named, and prints the int that it stores. */
#include <cuda.h>
#include <stdio.h>

int main(int count, char** arguments) {
  CUcontext context;
  CUmodule module;
  CUfunction kernel;
  CUdeviceptr result;
  void* parameters[] = {&result};
  int answer = 0;
  CUresult status = count == 2 ? cuInit(0) : CUDA_ERROR_INVALID_VALUE;
  if (!status) status = cuCtxCreate(&context, NULL, 0, 0);
  if (!status) status = cuModuleLoad(&module, arguments[1]);
  if (!status) status = cuModuleGetFunction(&kernel, module, "answer");
  if (!status) status = cuMemAlloc(&result, sizeof answer);
  if (!status) status = cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, NULL, parameters, NULL);
  if (!status) status = cuMemcpyDtoH(&answer, result, sizeof answer);
  printf("%d\n", status ? -(int)status : answer);
  return 0;
}
