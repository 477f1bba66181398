// Two processes share cudaMalloc memory, and what is refused on the way.
// libs: -lcuda
#include <csignal>

#include "peer.h"

constexpr size_t kSmall = 25, kLarge = (3 << 20) / sizeof(int) + 5;

__device__ int variable;
__global__ void add(int* data, size_t count, int amount) {
  for (size_t i = threadIdx.x; i < count; i += blockDim.x) data[i] += amount;
}

static void add_and_wait(int* data, size_t count, int amount) {
  add<<<1, 256>>>(data, count, amount);
  MUST(cudaDeviceSynchronize());
}

static std::vector<int> ends_of(const int* data, size_t count) {
  return {download(data, 1)[0], download(data + count - 1, 1)[0]};
}

static cudaError_t open_handle(int** data, cudaIpcMemHandle_t handle, unsigned flags = 1) {
  return cudaIpcOpenMemHandle((void**)data, handle, flags);
}

static cudaIpcMemHandle_t handle_of(void* data) {
  cudaIpcMemHandle_t handle = {};
  MUST(cudaIpcGetMemHandle(&handle, data));
  return handle;
}

static int attribute(CUpointer_attribute which, const void* pointer) {
  unsigned long long value = 0;
  MUST(cuPointerGetAttribute(&value, which, (CUdeviceptr)pointer));
  return (int)value;
}

static void describe(const std::string& name, void* pointer) {
  show(name + ": can be exported, and synchronizes copies",
       attribute(CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE, pointer),
       attribute(CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, pointer));
}

static void try_export(const std::string& name, void* pointer) {
  cudaIpcMemHandle_t handle;
  describe(name, pointer);
  show("  exporting it", cudaIpcGetMemHandle(&handle, pointer));
}

static void importer(Peer& peer) {
  const auto small_handle = peer.receive<cudaIpcMemHandle_t>();
  const auto large_handle = peer.receive<cudaIpcMemHandle_t>();
  const auto interior_handle = peer.receive<cudaIpcMemHandle_t>();
  const auto freed_handle = peer.receive<cudaIpcMemHandle_t>();
  int *small, *large, *again;
  cudaIpcMemHandle_t junk = {};
  show("opening zeros", open_handle(&again, junk));
  std::memset(&junk, 0x5a, sizeof junk);
  show("opening junk", open_handle(&again, junk));
  show("opening what has been freed", open_handle(&again, freed_handle));
  show("opening with flags 2 and 3", open_handle(&again, small_handle, 2),
       open_handle(&again, small_handle, 3));
  const cudaError_t without_flags = open_handle(&again, small_handle, 0);
  show("opening with no flags", without_flags);
  if (without_flags == cudaSuccess) MUST(cudaIpcCloseMemHandle(again));

  MUST(open_handle(&small, small_handle));
  MUST(open_handle(&large, large_handle));
  show("the importer reads", ends_of(small, kSmall), ends_of(large, kLarge));
  add_and_wait(small, kSmall, 10);
  add_and_wait(large, kLarge, 20);

  for (int* data : {small, large}) {
    cudaPointerAttributes attributes;
    MUST(cudaPointerGetAttributes(&attributes, data));
    CUdeviceptr base;
    size_t bytes;
    MUST(cuMemGetAddressRange(&base, &bytes, (CUdeviceptr)(data + 3)));
    show("type, device, is the base, bytes", (int)attributes.type, attributes.device,
         base == (CUdeviceptr)data, bytes);
  }
  int beyond;
  try_export("opened memory", large);

  show("opening it again", open_handle(&again, large_handle));
  show("  gives the same address", again == large);
  show("opening the handle of an interior pointer", open_handle(&again, interior_handle));
  show("  gives the offset", again - large);
  show("closing two of the three", cudaIpcCloseMemHandle(large), cudaIpcCloseMemHandle(large));
  show("  leaves it open", ends_of(large, kLarge));
  show("closing an interior pointer", cudaIpcCloseMemHandle(large + 1));
  show("freeing it", cudaFree(large), cudaFreeAsync(large, 0));
  show("closing null", cudaIpcCloseMemHandle(nullptr));
  show("closing memory of its own", cudaIpcCloseMemHandle(device_zeros<int>(1)));
  show("closing host memory", cudaIpcCloseMemHandle(&beyond));
  show("closing the third", cudaIpcCloseMemHandle(large));
  show("  and a fourth", cudaIpcCloseMemHandle(large));
  peer.take_turn();

  show("the importer sees later writes", ends_of(small, kSmall));
  MUST(cudaDeviceReset());
  show("closing after a reset", cudaIpcCloseMemHandle(small));
  show("opening after a reset", open_handle(&small, small_handle));
  show("  reads", ends_of(small, kSmall));
  add_and_wait(small, kSmall, 1000);
  raise(SIGKILL);
}

static void exporter_that_crashes(Peer& peer) {
  peer.await();
  int* data = device_zeros<int>(kLarge);
  add_and_wait(data, kLarge, 7);
  peer.send(handle_of(data));
  peer.await();
  raise(SIGKILL);
}

int main() {
  Peer peer(importer), crasher(exporter_that_crashes);
  int *small = device_zeros<int>(kSmall), *neighbour = device_zeros<int>(kSmall);
  int *large = device_zeros<int>(kLarge), *freed = device_zeros<int>(kLarge), *other;
  add_and_wait(small, kSmall, 1);
  add_and_wait(large, kLarge, 2);

  cudaIpcMemHandle_t handle;
  show("exporting null", cudaIpcGetMemHandle(&handle, nullptr));
  show("exporting host memory", cudaIpcGetMemHandle(&handle, &handle));
  MUST(cudaMallocManaged(&other, 64));
  try_export("managed memory", other);
  try_export("pinned memory", pinned_zeros<int>(1));
  MUST(cudaMallocAsync(&other, 64, 0));
  try_export("stream-ordered memory", other);
  MUST(cudaGetSymbolAddress((void**)&other, variable));
  try_export("a variable", other);
  try_export("device memory", small);
  describe("exported memory", small);

  const cudaIpcMemHandle_t first = handle_of(large), second = handle_of(large);
  const cudaIpcMemHandle_t freed_handle = handle_of(freed);
  show("a second export gives the same handle", !std::memcmp(&first, &second, sizeof first));
  show("opening its own handle", open_handle(&other, first));
  show("closing what it exported", cudaIpcCloseMemHandle(large));
  MUST(cudaFree(freed));
  show("exporting what has been freed", cudaIpcGetMemHandle(&handle, freed));

  peer.send(handle_of(small));
  peer.send(first);
  peer.send(handle_of(large + 1000));
  peer.send(freed_handle);
  peer.await();
  show("the exporter reads", ends_of(small, kSmall), ends_of(large, kLarge));
  add_and_wait(small, kSmall, 100);
  peer.wake();
  show("the importer is killed by signal", peer.exit_status());
  show("  and the exporter reads", ends_of(small, kSmall), ends_of(neighbour, kSmall));
  show("  and frees", cudaFree(small), cudaFree(large));

  crasher.wake();
  handle = crasher.receive<cudaIpcMemHandle_t>();
  MUST(open_handle(&other, handle));
  crasher.wake();
  show("an exporter is killed by signal", crasher.exit_status());
  add_and_wait(other, kLarge, 1);
  show("  and its memory is still there", ends_of(other, kLarge));
  show("  until it is closed", cudaIpcCloseMemHandle(other));
  show("  and cannot be opened again", open_handle(&other, handle));
}
