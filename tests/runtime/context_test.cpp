// Calls on a whole context. The expectations are those of the driver API's manual.
#include <chrono>
#include <thread>

#include "support.h"

namespace {

// A green context, and a stream in it.
struct Green {
  explicit Green(CUdevice device = 0) {
    CUdevResource resource;
    CUdevResourceDesc description = nullptr;
    EXPECT_OK(cudaSetDevice(0));
    EXPECT_OK(cuDeviceGetDevResource(device, &resource, CU_DEV_RESOURCE_TYPE_SM));
    EXPECT_OK(cuDevResourceGenerateDesc(&description, &resource, 1));
    EXPECT_OK(cuGreenCtxCreate(&handle, description, device, CU_GREEN_CTX_DEFAULT_STREAM));
    EXPECT_OK(cuGreenCtxStreamCreate(&stream, handle, CU_STREAM_NON_BLOCKING, 0));
  }
  ~Green() { EXPECT_OK(cuGreenCtxDestroy(handle)); }
  Green(const Green&) = delete;

  CUgreenCtx handle = nullptr;
  CUstream stream = nullptr;
};

CUcontext currentContext() {
  CUcontext context = nullptr;
  EXPECT_OK(cuCtxGetCurrent(&context));
  return context;
}

cudaEvent_t newEvent() {
  cudaEvent_t event = nullptr;
  EXPECT_OK(cudaEventCreate(&event));
  return event;
}

TEST(PrimaryContexts, SynchronizeTheirGreenContexts) {
  const Green green;
  const auto nap = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); };
  EXPECT_OK(cuLaunchHostFunc(green.stream, nap, nullptr));
  EXPECT_OK(cudaDeviceSynchronize());
  EXPECT_OK(cuStreamQuery(green.stream));
}

TEST(PrimaryContexts, RecordTheWorkOfTheirGreenContexts) {
  const Green green;
  cudaEvent_t event = newEvent();
  Gate gate(green.stream);
  EXPECT_OK(cuCtxRecordEvent(currentContext(), event));
  EXPECT_EQ(cuEventQuery(event), CUDA_ERROR_NOT_READY);
  gate.open();
  EXPECT_OK(cuEventSynchronize(event));
  EXPECT_OK(cuStreamSynchronize(green.stream));
}

TEST(PrimaryContexts, MakeTheirGreenContextsWait) {
  const Green green;
  cudaStream_t held = newStream();
  cudaEvent_t awaited = newEvent(), later = newEvent();
  Gate gate(held);
  EXPECT_OK(cuEventRecord(awaited, held));
  EXPECT_OK(cuCtxWaitEvent(currentContext(), awaited));
  EXPECT_OK(cuEventRecord(later, green.stream));
  EXPECT_EQ(cuEventQuery(later), CUDA_ERROR_NOT_READY);
  gate.open();
  EXPECT_OK(cudaDeviceSynchronize());
}

TEST(GreenContexts, GivePeersTheMemoryOfTheirPrimaryContext) {
  EXPECT_IN_NEW_PROCESS(with("HOSTWARP_DEVICES", "2"), "^$", {
    EXPECT_OK(cudaSetDevice(1));
    void* counter = deviceZeros(sizeof(int));
    const Green green(1);
    CUcontext peer = nullptr;
    EXPECT_OK(cuCtxFromGreenCtx(&peer, green.handle));
    EXPECT_OK(cuCtxEnablePeerAccess(peer, 0));
    EXPECT_OK(launch("increment", counter));
    EXPECT_EQ(firstInt(counter), 1);
  });
}

TEST(Contexts, CannotWaitForAnEventDuringACapture) {
  for (const bool isCaptured : {false, true}) {
    cudaStream_t stream = newStream();
    cudaEvent_t event = newEvent();
    cudaGraph_t graph = nullptr;
    EXPECT_OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    if (isCaptured) EXPECT_OK(cuEventRecord(event, stream));
    EXPECT_EQ(cuCtxWaitEvent(currentContext(), event), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    EXPECT_EQ(cuStreamEndCapture(stream, &graph), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  }
}

}  // namespace
