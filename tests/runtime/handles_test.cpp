// On a GPU most of these mistakes are undefined, and so cannot be recorded as conformance cases.
#include "support.h"

namespace {

TEST(Handles, OfDestroyedObjectsAreRefusedEvenAfterNewOnesAreMade) {
  cudaStream_t stream = newStream();
  cudaEvent_t event = nullptr, successor = nullptr;
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  EXPECT_OK(cudaEventCreate(&event));
  EXPECT_OK(cuModuleLoadData(&module, kKernels));
  EXPECT_OK(cuModuleGetFunction(&function, module, "increment"));
  EXPECT_OK(cudaStreamDestroy(stream));
  EXPECT_OK(cudaEventDestroy(event));
  EXPECT_OK(cuModuleUnload(module));
  newStream();
  EXPECT_OK(cudaEventCreate(&successor));

  int value = 0;
  EXPECT_EQ(cudaStreamQuery(stream), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaStreamDestroy(stream), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaEventRecord(event), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaEventDestroy(event), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cuModuleUnload(module), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_EQ(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_NUM_REGS, function),
            CUDA_ERROR_INVALID_HANDLE);
}

TEST(Handles, OfAnotherKindOrMadeUpAreRefused) {
  cudaStream_t stream = newStream();
  int local = 0;
  EXPECT_EQ(cudaEventQuery(reinterpret_cast<cudaEvent_t>(stream)), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaStreamQuery(reinterpret_cast<cudaStream_t>(&local)),
            cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cuCtxSetCurrent(reinterpret_cast<CUcontext>(stream)), CUDA_ERROR_INVALID_CONTEXT);
  EXPECT_EQ(cuLinkDestroy(reinterpret_cast<CUlinkState>(3)), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_OK(cudaStreamDestroy(stream));
}

TEST(Handles, EndWithTheirContext) {
  CUcontext context = nullptr;
  EXPECT_OK(cuInit(0));
  EXPECT_OK(cuCtxCreate(&context, nullptr, 0, 0));
  cudaStream_t stream = newStream();
  void* data = deviceZeros(4);
  EXPECT_OK(cuCtxDestroy(context));
  int value = 0;
  EXPECT_EQ(cudaStreamQuery(stream), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaMemcpy(&value, data, sizeof value, cudaMemcpyDefault), cudaErrorInvalidValue);
  EXPECT_EQ(cuCtxDestroy(context), CUDA_ERROR_INVALID_CONTEXT);
}

TEST(Handles, MayGoWhileTheirWorkIsPending) {
  cudaStream_t stream = newStream();
  void* counter = deviceZeros(sizeof(int));
  void* arguments[] = {static_cast<void*>(&counter)};
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  EXPECT_OK(cuModuleLoadData(&module, kKernels));
  EXPECT_OK(cuModuleGetFunction(&function, module, "increment"));
  Gate gate(stream);
  EXPECT_OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr));
  EXPECT_OK(cuModuleUnload(module));
  EXPECT_OK(cudaStreamDestroy(stream));
  gate.open();
  EXPECT_OK(cudaDeviceSynchronize());
  EXPECT_EQ(firstInt(counter), 1);
}

}  // namespace
