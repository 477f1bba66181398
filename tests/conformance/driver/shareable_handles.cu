// Two processes share virtual memory and a pool through file descriptors, and what is refused.
// libs: -lcuda
#include <fcntl.h>

#include "peer.h"

constexpr size_t kBytes = 2 << 20;
constexpr CUmemAllocationHandleType kDescriptor = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
constexpr CUmemAllocationHandleType kNone = CU_MEM_HANDLE_TYPE_NONE;
constexpr CUmemLocation kDevice = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
constexpr CUmemAccessDesc kReadWrite = {kDevice, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};

using Memory = CUmemGenericAllocationHandle;

static void* as_handle(int descriptor) { return (void*)(intptr_t)descriptor; }

static CUresult create(Memory* memory, CUmemAllocationHandleType type) {
  const CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED, type, kDevice};
  return cuMemCreate(memory, kBytes, &properties, 0);
}

static CUresult create(CUmemoryPool* pool, CUmemAllocationHandleType type) {
  const CUmemPoolProps properties = {CU_MEM_ALLOCATION_TYPE_PINNED, type, kDevice};
  return cuMemPoolCreate(pool, &properties);
}

static CUdeviceptr map(Memory memory) {
  CUdeviceptr address;
  MUST(cuMemAddressReserve(&address, kBytes, 0, 0, 0));
  MUST(cuMemMap(address, kBytes, 0, memory, 0));
  MUST(cuMemSetAccess(address, kBytes, &kReadWrite, 1));
  return address;
}

static void fill(CUdeviceptr address, size_t bytes, int value) {
  MUST(cuMemsetD32(address, value, bytes / sizeof(int)));
  MUST(cuCtxSynchronize());
}

static std::vector<int> ends_of(CUdeviceptr address, size_t bytes) {
  return {download<int>(address, 1)[0], download<int>(address + bytes - sizeof(int), 1)[0]};
}

static void describe(const std::string& name, CUdeviceptr address) {
  unsigned long long types = 0, legacy = 0;
  MUST(cuPointerGetAttribute(&types, CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES, address));
  MUST(cuPointerGetAttribute(&legacy, CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE, address));
  CUipcMemHandle handle;
  show(name + ": handle types, and cuIpcGetMemHandle", types, legacy,
       cuIpcGetMemHandle(&handle, address));
}

static void exporter(Peer& peer) {
  enter_new_context();
  Memory memory, plain;
  int descriptor, second;
  MUST(create(&memory, kDescriptor));
  MUST(create(&plain, kNone));
  show("creating memory for Win32", create(&plain, CU_MEM_HANDLE_TYPE_WIN32));
  MUST(create(&plain, kNone));
  show("exporting memory that did not ask",
       cuMemExportToShareableHandle(&descriptor, plain, kDescriptor, 0));
  show("exporting as nothing", cuMemExportToShareableHandle(&descriptor, memory, kNone, 0));
  show("exporting for Win32",
       cuMemExportToShareableHandle(&descriptor, memory, CU_MEM_HANDLE_TYPE_WIN32, 0));
  show("exporting with flags", cuMemExportToShareableHandle(&descriptor, memory, kDescriptor, 1));
  show("exporting with no result", cuMemExportToShareableHandle(nullptr, memory, kDescriptor, 0));
  const CUdeviceptr mapped = map(memory), alias = map(memory);
  fill(mapped, kBytes, 1);
  describe("shareable memory", mapped);
  describe("other memory", map(plain));
  MUST(cuMemExportToShareableHandle(&descriptor, memory, kDescriptor, 0));
  MUST(cuMemExportToShareableHandle(&second, memory, kDescriptor, 0));
  show("each export is a new descriptor, closed on exec", descriptor != second,
       fcntl(second, F_GETFD) == FD_CLOEXEC);
  show("importing its own", cuMemImportFromShareableHandle(&plain, as_handle(second), kDescriptor));
  show("  reads", ends_of(map(plain), kBytes));
  peer.send_descriptor(descriptor);
  peer.await();
  show("the exporter reads", ends_of(mapped, kBytes), ends_of(alias, kBytes));

  CUmemoryPool pool, other_pool, plain_pool;
  MUST(create(&pool, kDescriptor));
  MUST(create(&other_pool, kDescriptor));
  show("creating a pool for Win32", create(&plain_pool, CU_MEM_HANDLE_TYPE_WIN32));
  MUST(cuDeviceGetDefaultMemPool(&plain_pool, 0));
  CUdeviceptr small, large, unshared;
  CUmemPoolPtrExportData data;
  MUST(cuMemAllocFromPoolAsync(&small, 100, pool, 0));
  MUST(cuMemAllocAsync(&unshared, 100, 0));
  fill(small, 100, 3);
  describe("memory of a shareable pool", small);
  show("exporting a pointer before its pool", cuMemPoolExportPointer(&data, small));
  show("exporting the default pool",
       cuMemPoolExportToShareableHandle(&descriptor, plain_pool, kDescriptor, 0));
  show("exporting a pool as nothing", cuMemPoolExportToShareableHandle(&descriptor, pool, kNone, 0));
  show("exporting a pool with flags",
       cuMemPoolExportToShareableHandle(&descriptor, pool, kDescriptor, 1));
  MUST(cuMemPoolExportToShareableHandle(&descriptor, pool, kDescriptor, 0));
  MUST(cuMemPoolExportToShareableHandle(&second, other_pool, kDescriptor, 0));
  show("exporting a pointer of the default pool", cuMemPoolExportPointer(&data, unshared));
  show("exporting a mapping as such a pointer", cuMemPoolExportPointer(&data, mapped));
  show("exporting an interior pointer", cuMemPoolExportPointer(&data, small + 4));
  show("exporting a pointer with no result", cuMemPoolExportPointer(nullptr, small));
  MUST(cuMemPoolExportPointer(&data, small));
  show("importing a pointer into its own pool", cuMemPoolImportPointer(&unshared, pool, &data));
  peer.send_descriptor(descriptor);
  peer.send_descriptor(second);
  peer.send(data);
  peer.await();
  MUST(cuMemAllocFromPoolAsync(&large, 3 * kBytes, pool, 0));
  fill(large, 3 * kBytes, 4);
  MUST(cuMemPoolExportPointer(&data, large));
  peer.send(data);
  peer.await();
  show("the exporter reads", ends_of(small, 100), ends_of(large, 3 * kBytes));

  MUST(create(&memory, kDescriptor));
  fill(map(memory), kBytes, 9);
  MUST(cuMemExportToShareableHandle(&descriptor, memory, kDescriptor, 0));
  peer.send_descriptor(descriptor);
}

int main() {
  Peer peer(exporter);
  enter_new_context();
  int descriptor = peer.receive_descriptor(), supported, types, copy;
  MUST(cuDeviceGetAttribute(&supported,
                            CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED, 0));
  MUST(cuDeviceGetAttribute(&types, CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES, 0));
  show("supported", supported, types & kDescriptor);

  Memory memory;
  CUmemoryPool pool, other_pool;
  const int null_device = open("/dev/null", O_RDWR);
  show("importing no descriptor", cuMemImportFromShareableHandle(&memory, as_handle(-1), kDescriptor));
  show("importing another file",
       cuMemImportFromShareableHandle(&memory, as_handle(null_device), kDescriptor));
  show("importing as nothing", cuMemImportFromShareableHandle(&memory, as_handle(descriptor), kNone));
  show("importing with no result",
       cuMemImportFromShareableHandle(nullptr, as_handle(descriptor), kDescriptor));
  show("importing memory as a pool",
       cuMemPoolImportFromShareableHandle(&pool, as_handle(descriptor), kDescriptor, 0));
  MUST(cuMemImportFromShareableHandle(&memory, as_handle(descriptor), kDescriptor));
  show("the descriptor stays the program's", close(descriptor));
  CUmemAllocationProp properties;
  MUST(cuMemGetAllocationPropertiesFromHandle(&properties, memory));
  show("type, handle types, location", (int)properties.type, (int)properties.requestedHandleTypes,
       (int)properties.location.type, properties.location.id);
  show("exporting imported memory", cuMemExportToShareableHandle(&copy, memory, kDescriptor, 0));
  const CUdeviceptr mapped = map(memory);
  MUST(cuMemRelease(memory));
  describe("imported memory", mapped);
  show("the importer reads", ends_of(mapped, kBytes));
  fill(mapped, kBytes, 2);
  peer.wake();

  descriptor = peer.receive_descriptor();
  const int second = peer.receive_descriptor();
  auto data = peer.receive<CUmemPoolPtrExportData>();
  show("importing another file as a pool",
       cuMemPoolImportFromShareableHandle(&pool, as_handle(null_device), kDescriptor, 0));
  show("importing a pool with flags",
       cuMemPoolImportFromShareableHandle(&pool, as_handle(descriptor), kDescriptor, 1));
  show("importing a pool as nothing",
       cuMemPoolImportFromShareableHandle(&pool, as_handle(descriptor), kNone, 0));
  MUST(cuMemPoolImportFromShareableHandle(&pool, as_handle(descriptor), kDescriptor, 0));
  MUST(cuMemPoolImportFromShareableHandle(&other_pool, as_handle(second), kDescriptor, 0));
  CUmemAccess_flags access;
  CUmemLocation device = kDevice;
  MUST(cuMemPoolGetAccess(&access, pool, &device));
  show("access to an imported pool", (int)access);
  MUST(cuMemPoolSetAccess(pool, &kReadWrite, 1));
  CUdeviceptr small, large, again;
  show("allocating from it", cuMemAllocFromPoolAsync(&small, 100, pool, 0));
  show("making it the device's", cuDeviceSetMemPool(0, pool));
  show("exporting it", cuMemPoolExportToShareableHandle(&copy, pool, kDescriptor, 0));
  show("trimming it", cuMemPoolTrimTo(pool, 0));
  CUmemPoolPtrExportData zeros = {};
  show("importing zeros", cuMemPoolImportPointer(&small, pool, &zeros));
  show("importing into another pool", cuMemPoolImportPointer(&small, other_pool, &data));
  MUST(cuMemPoolImportPointer(&small, pool, &data));
  show("importing it again", cuMemPoolImportPointer(&again, pool, &data));
  show("  gives the same address", again == small);
  describe("an imported pointer", small);
  show("exporting it", cuMemPoolExportPointer(&zeros, small));
  show("closing it as a handle", cuIpcCloseMemHandle(small));
  peer.wake();
  data = peer.receive<CUmemPoolPtrExportData>();
  MUST(cuMemPoolImportPointer(&large, pool, &data));
  CUmemoryPool owner;
  size_t bytes;
  MUST(cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, small));
  MUST(cuMemGetAddressRange(nullptr, &bytes, small));
  show("it names its pool, and has bytes", owner == pool, bytes);
  show("the importer reads", ends_of(small, 100), ends_of(large, 3 * kBytes));
  fill(small, 100, 5);
  fill(large, 3 * kBytes, 6);
  show("freeing them", cuMemFreeAsync(large, 0), cuMemFree(small));
  MUST(cuCtxSynchronize());
  show("destroying the pools", cuMemPoolDestroy(pool), cuMemPoolDestroy(other_pool));
  peer.wake();

  descriptor = peer.receive_descriptor();
  show("the exporter exits with", peer.exit_status());
  show("its descriptor keeps the memory",
       cuMemImportFromShareableHandle(&memory, as_handle(descriptor), kDescriptor));
  show("  which reads", ends_of(map(memory), kBytes), ends_of(mapped, kBytes));
}
