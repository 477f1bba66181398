/* Asks NVML for the last device, and makes it the only one that CUDA shows. The statuses are those
   of NVIDIA's library. */
#include <assert.h>
#include <cuda_runtime_api.h>
#include <nvml.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  unsigned count, celsius;
  nvmlDevice_t device;
  nvmlMemory_t memory;
  char uuid[NVML_DEVICE_UUID_V2_BUFFER_SIZE], busId[16];
  int visible;

  assert(nvmlDeviceGetCount(&count) == NVML_ERROR_UNINITIALIZED);
  assert(nvmlInit() == NVML_SUCCESS && nvmlInit() == NVML_SUCCESS);
  assert(nvmlShutdown() == NVML_SUCCESS);
  assert(nvmlDeviceGetCount(NULL) == NVML_ERROR_INVALID_ARGUMENT);
  assert(nvmlDeviceGetCount(&count) == NVML_SUCCESS);
  assert(nvmlDeviceGetHandleByIndex(count, &device) == NVML_ERROR_INVALID_ARGUMENT);
  assert(nvmlDeviceGetHandleByUUID("x", &device) == NVML_ERROR_NOT_FOUND);
  assert(nvmlDeviceGetHandleByPciBusId("x", &device) == NVML_ERROR_INVALID_ARGUMENT);
  assert(nvmlDeviceGetHandleByPciBusId("0000:ff:1f.0", &device) == NVML_ERROR_NOT_FOUND);
  assert(nvmlDeviceGetHandleByIndex(count - 1, &device) == NVML_SUCCESS);
  assert(nvmlDeviceGetUUID(device, uuid, 5) == NVML_ERROR_INSUFFICIENT_SIZE);
  assert(nvmlDeviceGetUUID(NULL, uuid, sizeof uuid) == NVML_ERROR_INVALID_ARGUMENT);
  assert(nvmlDeviceGetUUID(device, uuid, sizeof uuid) == NVML_SUCCESS);
  assert(nvmlDeviceGetMemoryInfo(device, &memory) == NVML_SUCCESS);
  assert(memory.free > 0 && memory.free + memory.used == memory.total);
  assert(nvmlDeviceGetTemperature(device, NVML_TEMPERATURE_GPU, &celsius) ==
         NVML_ERROR_NOT_SUPPORTED);
  assert(nvmlShutdown() == NVML_SUCCESS && nvmlShutdown() == NVML_ERROR_UNINITIALIZED);

  setenv("CUDA_VISIBLE_DEVICES", uuid, 1);
  assert(cudaGetDeviceCount(&visible) == cudaSuccess);
  assert(cudaDeviceGetPCIBusId(busId, sizeof busId, 0) == cudaSuccess);
  printf("chose %s of %d\n", busId, visible);
}
