// Prints what the device reports, and what it runs. The argument chooses what.
#include <cuda_occupancy.h>

#include <cstdio>
#include <string>

namespace {

__global__ void describe(int* out) {
#ifdef __CUDA_ARCH__
  out[0] = __CUDA_ARCH__;
  asm("mov.u32 %0, %%nwarpid;" : "=r"(out[1]));
#endif
}

__global__ void useShared(int last) {
  extern __shared__ char bytes[];
  static_cast<volatile char*>(bytes)[last] = 1;
}

void printPair(const cudaDeviceProp& device) {
  int* out = nullptr;
  cudaMallocManaged(&out, 2 * sizeof(int));
  describe<<<1, 1>>>(out);
  const cudaError_t status = cudaGetLastError();
  if (status != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess)
    puts(cudaGetErrorName(status));
  else if (out[1] * device.warpSize != device.maxThreadsPerMultiProcessor)
    printf("%%nwarpid is %d\n", out[1]);
  else
    printf("%d.%d runs %d\n", device.major, device.minor, out[0]);
}

bool launchesWithShared(int bytes) {
  cudaFuncSetAttribute(useShared, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  useShared<<<1, 1, bytes>>>(bytes - 1);
  return cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
}

int largestCluster() {
  cudaFuncSetAttribute(useShared, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  for (unsigned blocks = 32; blocks > 1; blocks /= 2) {
    cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {blocks, 1, 1};
    const cudaLaunchConfig_t config{blocks, 1, 1, nullptr, &cluster, 1};
    if (cudaLaunchKernelEx(&config, useShared, 0) == cudaSuccess) return blocks;
  }
  return 0;
}

// Against NVIDIA's calculator, which knows each generation.
bool hasItsOccupancy(const cudaDeviceProp& device) {
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, useShared);
  const cudaOccDeviceProp limits(device);
  const cudaOccFuncAttributes kernel(attributes);
  const cudaOccDeviceState state;
  for (const int threads : {1, 64, 96, 700, 1024}) {
    for (int bytes = 0; bytes <= attributes.maxDynamicSharedSizeBytes; bytes += 331) {
      int blocks = 0;
      cudaOccResult expected;
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, useShared, threads, bytes);
      if (cudaOccMaxActiveBlocksPerMultiprocessor(&expected, &limits, &kernel, &state, threads,
                                                  bytes) != CUDA_OCC_SUCCESS ||
          blocks != expected.activeBlocksPerMultiprocessor)
        return false;
    }
  }
  return true;
}

void printLimits(const cudaDeviceProp& device) {
  const int most = device.sharedMemPerBlockOptin;
  printf("%d threads, %d blocks, %d KiB", device.maxThreadsPerMultiProcessor,
         device.maxBlocksPerMultiProcessor, most / 1024);
  if (!launchesWithShared(most) || launchesWithShared(most + 1)) printf(" in name only");
  if (!hasItsOccupancy(device)) printf(", wrong occupancy");
  const int cluster = largestCluster();
  printf(", clusters of %d%s\n", cluster, device.clusterLaunch == (cluster != 0) ? "" : " unsaid");
}

}  // namespace

int main(int count, char** arguments) {
  cudaDeviceProp device;
  if (cudaGetDeviceProperties(&device, 0) != cudaSuccess) return 1;
  (count > 1 && std::string(arguments[1]) == "limits" ? printLimits : printPair)(device);
}
