// Settings, several devices, and how a process starts and ends.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"

namespace {

const Environment kTwoDevices = with("HOSTWARP_DEVICES", "2");

void* zerosOn(int device) {
  EXPECT_OK(cudaSetDevice(device));
  return deviceZeros(sizeof(int));
}

TEST(Devices, CopyBetweenEachOtherWithNoPeerAccess) {
  EXPECT_IN_NEW_PROCESS(kTwoDevices, "^$", {
    void* first = zerosOn(0);
    EXPECT_OK(launch("increment", first));
    void* second = zerosOn(1);
    EXPECT_OK(cudaMemcpyPeer(second, 1, first, 0, sizeof(int)));
    EXPECT_OK(launch("increment", second));
    EXPECT_EQ(firstInt(second), 2);

    cudaPointerAttributes attributes;
    EXPECT_OK(cudaPointerGetAttributes(&attributes, second));
    EXPECT_EQ(attributes.device, 1);
    EXPECT_EQ(cudaSetDevice(2), cudaErrorInvalidDevice);
  });
}

TEST(Devices, ReachEachOthersMemoryOnlyWithPeerAccess) {
  EXPECT_IN_NEW_PROCESS(kTwoDevices, "on another device \\(enable peer access\\)", {
    void* remote = zerosOn(1);
    EXPECT_OK(cudaSetDevice(0));
    EXPECT_OK(cudaDeviceEnablePeerAccess(1, 0));
    EXPECT_EQ(cudaDeviceEnablePeerAccess(1, 0), cudaErrorPeerAccessAlreadyEnabled);
    EXPECT_OK(launch("increment", remote));
    EXPECT_EQ(firstInt(remote), 1);

    EXPECT_OK(cudaDeviceDisablePeerAccess(1));
    EXPECT_OK(launch("increment", remote));
    EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
    EXPECT_OK(cudaSetDevice(1));
    EXPECT_EQ(firstInt(remote), 1);
  });
}

TEST(Devices, LosePeerAccessAtAReset) {
  EXPECT_IN_NEW_PROCESS(kTwoDevices, "enable peer access", {
    void* remote = zerosOn(1);
    EXPECT_OK(cudaSetDevice(0));
    EXPECT_OK(cudaDeviceEnablePeerAccess(1, 0));
    EXPECT_OK(cudaDeviceReset());
    EXPECT_OK(launch("increment", remote));
    EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  });
}

TEST(Devices, ShareManagedMemoryAndEventsButNotStreams) {
  EXPECT_IN_NEW_PROCESS(kTwoDevices, "^$", {
    void* managed = nullptr;
    cudaEvent_t event = nullptr;
    EXPECT_OK(cudaMallocManaged(&managed, sizeof(int)));
    EXPECT_OK(cudaEventCreate(&event));
    *static_cast<int*>(managed) = 0;
    cudaStream_t onFirst = newStream();
    Gate gate(onFirst);
    EXPECT_OK(launch("increment", managed, 1, 1, onFirst));
    EXPECT_OK(cudaEventRecord(event, onFirst));

    EXPECT_OK(cudaSetDevice(1));
    EXPECT_EQ(launch("increment", managed, 1, 1, onFirst), cudaErrorInvalidResourceHandle);
    EXPECT_EQ(cudaEventRecord(event), cudaErrorInvalidResourceHandle);
    EXPECT_OK(cudaStreamWaitEvent(nullptr, event));
    EXPECT_OK(launch("increment", managed));
    EXPECT_EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
    gate.open();
    EXPECT_EQ(firstInt(managed), 2);
  });
}

TEST(Devices, OrderAPlainCopyBetweenThemWithTheWorkOfBoth) {
  EXPECT_IN_NEW_PROCESS(with("HOSTWARP_DEVICES", "2"), "^$", {
    constexpr size_t kBytes = 8 << 20;
    void* source = deviceZeros(kBytes);
    EXPECT_OK(cudaSetDevice(1));
    void* target = deviceZeros(sizeof(int));
    for (int round = 1; round <= 10; ++round) {
      EXPECT_OK(cudaSetDevice(0));
      EXPECT_OK(cudaMemset(source, round, kBytes));
      EXPECT_OK(cudaSetDevice(1));
      EXPECT_OK(cudaMemcpy(target, source, sizeof(int), cudaMemcpyDefault));
      EXPECT_EQ(firstInt(target), round * 0x01010101);
    }
  });
}

TEST(Settings, CanHideDevices) {
  int count = -1;
  const Environment twoOfThree = {{"HOSTWARP_DEVICES", "3"}, {"CUDA_VISIBLE_DEVICES", "2,0,7,1"}};
  EXPECT_IN_NEW_PROCESS(twoOfThree, "^$", EXPECT_OK(cudaGetDeviceCount(&count));
                        EXPECT_EQ(count, 2));
  EXPECT_IN_NEW_PROCESS(with("CUDA_VISIBLE_DEVICES", ""), "^$", {
    EXPECT_EQ(cudaGetDeviceCount(&count), cudaErrorNoDevice);
    EXPECT_EQ(count, 0);
    EXPECT_EQ(cuInit(0), CUDA_ERROR_NO_DEVICE);
  });
}

TEST(Settings, ThatMakeNoSenseAreNamed) {
  EXPECT_IN_NEW_PROCESS(
      with("HOSTWARP_THREADS", "many"),
      "^hostwarp: HOSTWARP_THREADS is 'many', but must be a number from 1 to 1024\n$",
      EXPECT_EQ(cudaFree(nullptr), cudaErrorInitializationError);
      EXPECT_EQ(cuInit(0), CUDA_ERROR_NOT_INITIALIZED));
}

TEST(Settings, TraceCalls) {
  const char* trace =
      "^hostwarp: cudaSetDevice\\(device=-1\\) = cudaErrorInvalidDevice\n"
      "hostwarp: cuModuleLoad\\(module=null, path=\"a.ptx\"\\) = CUDA_ERROR_INVALID_CONTEXT\n$";
  EXPECT_IN_NEW_PROCESS(with("HOSTWARP_LOG", "1"), trace, cudaSetDevice(-1);
                        cuModuleLoad(nullptr, "a.ptx"));
}

TEST(Process, IsToldOnceOfAnUnsupportedFunction) {
  EXPECT_IN_NEW_PROCESS({}, "^hostwarp: cudaDestroyExternalMemory is not supported[^\n]*\n$", {
    EXPECT_EQ(cudaDestroyExternalMemory(nullptr), cudaErrorNotSupported);
    EXPECT_EQ(cudaDestroyExternalMemory(nullptr), cudaErrorNotSupported);
    EXPECT_EQ(cudaGetLastError(), cudaErrorNotSupported);
  });
}

TEST(Process, ForkedWhileKernelsRunCanExitNormally) {
  EXPECT_IN_NEW_PROCESS({}, "cannot be used in a child forked", {
    void* flag = deviceZeros(sizeof(int));
    EXPECT_OK(launch("await", flag, 8, 32, newStream()));
    if (fork() == 0) std::exit(cudaDeviceSynchronize());
    int status = 0;
    wait(&status);
    EXPECT_EQ(status, W_EXITCODE(cudaErrorInitializationError, 0));
    EXPECT_OK(cudaMemset(flag, 1, sizeof(int)));
    EXPECT_OK(cudaDeviceSynchronize());
  });
}

TEST(Process, MakesDoWithFewAddresses) {
  const rlimit limit{rlim_t{64} << 30, rlim_t{64} << 30};
  EXPECT_IN_NEW_PROCESS({}, "^$", {
    EXPECT_OK(setrlimit(RLIMIT_AS, &limit));
    void* counter = deviceZeros(sizeof(int));
    EXPECT_OK(launch("increment", counter));
    EXPECT_EQ(firstInt(counter), 1);
    EXPECT_EQ(cudaMalloc(&counter, limit.rlim_max), cudaErrorMemoryAllocation);
  });
}

TEST(Process, ExitsWhileAKernelAndAHostFunctionRun) {
  EXPECT_IN_NEW_PROCESS({}, "^$", {
    EXPECT_OK(launch("await", deviceZeros(sizeof(int)), 8, 32, newStream()));
    new Gate(newStream());
  });
}

}  // namespace
