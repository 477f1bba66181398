// What needs two devices, and so has no recording.
#include "support.h"

namespace {

struct Green {
  explicit Green(CUdevice device = 0) {
    CUdevResource resource;
    CUdevResourceDesc description = nullptr;
    EXPECT_OK(cudaSetDevice(0));
    EXPECT_OK(cuDeviceGetDevResource(device, &resource, CU_DEV_RESOURCE_TYPE_SM));
    EXPECT_OK(cuDevResourceGenerateDesc(&description, &resource, 1));
    EXPECT_OK(cuGreenCtxCreate(&handle, description, device, CU_GREEN_CTX_DEFAULT_STREAM));
  }
  ~Green() { EXPECT_OK(cuGreenCtxDestroy(handle)); }
  Green(const Green&) = delete;

  CUgreenCtx handle = nullptr;
};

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

}  // namespace
