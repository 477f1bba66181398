// Sharing memory and events with other processes.
#include <bit>
#include <cstdlib>

#include "api/current.h"
#include "api/entry.h"
#include "api/pending_work.h"
#include "core/contexts/ipc_memory.h"
#include "core/memory/virtual_memory.h"
#include "core/work/event.h"

namespace hostwarp::api {
namespace {

using core::IpcHandle;
using core::PhysicalMemory;
using core::Pool;

constexpr auto kDescriptor = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
// The values of PageFile::Label::kind. A pool's file has no pages, and only identifies the pool.
constexpr uint64_t kMemoryFile = 0x314d'454d'5748, kPoolFile = 0x314c'4f50'5748;

// On a GPU, a peer gets the results of work that a process queued just before it exited.
void finishWorkAtExit() {
  [[maybe_unused]] static const int once = std::atexit([] {
    if (!isForkedChild()) awaitPendingWork();
  });
}

std::shared_ptr<core::Allocation> allocationAt(CUdeviceptr address) {
  std::shared_ptr<core::Allocation> allocation = core::allocations().find(address);
  require(allocation != nullptr);
  return allocation;
}

std::unique_ptr<os::PageFile> openFile(void* descriptor, uint64_t kind) {
  std::unique_ptr<os::PageFile> file = os::PageFile::open(static_cast<int>(addressOf(descriptor)));
  if (!file) {
    fail(CUDA_ERROR_UNKNOWN,
         "cannot import a descriptor that no process of this user's has exported; one from another "
         "process must be inherited, or sent through a Unix socket");
  }
  require(file->label().kind == kind, CUDA_ERROR_NOT_SUPPORTED);
  return file;
}

int deviceOf(const os::PageFile& file) {
  return core::ordinalOfInstalled(file.label().device, currentDevice().ordinal());
}

}  // namespace

// Memory from cudaMalloc.

HOSTWARP_API(cuIpcGetMemHandle, CUipcMemHandle* handle, CUdeviceptr address) {
  context();
  CUipcMemHandle& result = out(handle);
  result = std::bit_cast<CUipcMemHandle>(core::exportMemory(*allocationAt(address)));
  finishWorkAtExit();
}
HOSTWARP_ALIAS(cudaIpcGetMemHandle, cuIpcGetMemHandle);

HOSTWARP_API(cuIpcOpenMemHandle, CUdeviceptr* address, CUipcMemHandle handle, unsigned flags) {
  core::Context& current = context();
  require(address && (flags & CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
  *address = core::openMemory(std::bit_cast<IpcHandle>(handle), current);
  finishWorkAtExit();
}
HOSTWARP_ALIAS(cudaIpcOpenMemHandle, cuIpcOpenMemHandle);
HOSTWARP_OLD_NAME(cuIpcOpenMemHandle, cuIpcOpenMemHandle);

HOSTWARP_API(cuIpcCloseMemHandle, CUdeviceptr address) { core::closeMemory(address, context()); }
HOSTWARP_ALIAS(cudaIpcCloseMemHandle, cuIpcCloseMemHandle);

// Events.

HOSTWARP_API(cuIpcGetEventHandle, CUipcEventHandle* handle, CUevent exported) {
  CUipcEventHandle& result = out(handle);
  require(exported != nullptr);
  result = std::bit_cast<CUipcEventHandle>(event(exported)->ipcHandle());
  finishWorkAtExit();
}
HOSTWARP_ALIAS(cudaIpcGetEventHandle, cuIpcGetEventHandle);

HOSTWARP_API(cuIpcOpenEventHandle, CUevent* opened, CUipcEventHandle handle) {
  CUevent& result = out(opened);
  result = core::Event::publish(std::make_shared<core::Event>(context().shared_from_this(),
                                                              std::bit_cast<IpcHandle>(handle)));
  finishWorkAtExit();
}
HOSTWARP_ALIAS(cudaIpcOpenEventHandle, cuIpcOpenEventHandle);

// Virtual memory.

HOSTWARP_API(cuMemExportToShareableHandle, void* descriptor, CUmemGenericAllocationHandle handle,
             CUmemAllocationHandleType type, unsigned long long flags) {
  int& result = out(static_cast<int*>(descriptor));
  const std::shared_ptr<PhysicalMemory> memory =
      PhysicalMemory::get(handle, CUDA_ERROR_INVALID_VALUE);
  require(flags == 0 && type == kDescriptor && (memory->properties.requestedHandleTypes & type));
  const int device = core::settings().visibleDevices[memory->properties.location.id];
  result = core::virtualMemory().descriptorFor(*memory, {kMemoryFile, 0, device}).release();
  finishWorkAtExit();
}

HOSTWARP_API(cuMemImportFromShareableHandle, CUmemGenericAllocationHandle* handle, void* descriptor,
             CUmemAllocationHandleType type) {
  require(handle && type == kDescriptor);
  std::unique_ptr<os::PageFile> file = openFile(descriptor, kMemoryFile);
  const CUmemAllocationProp properties{CU_MEM_ALLOCATION_TYPE_PINNED,
                                       CU_MEM_HANDLE_TYPE_NONE,
                                       {CU_MEM_LOCATION_TYPE_DEVICE, deviceOf(*file)}};
  *handle = PhysicalMemory::publish(std::make_shared<PhysicalMemory>(std::move(file), properties));
  finishWorkAtExit();
}

// Pools.

HOSTWARP_API(cuMemPoolExportToShareableHandle, void* descriptor, CUmemoryPool handle,
             CUmemAllocationHandleType type, unsigned long long flags) {
  int& result = out(static_cast<int*>(descriptor));
  const std::shared_ptr<Pool> pool = Pool::get(handle, CUDA_ERROR_INVALID_VALUE);
  require(flags == 0 && type == kDescriptor && pool->sharedId && !pool->isImported);
  const int device = core::settings().visibleDevices[pool->device()];
  result = os::PageFile::create(0, {kPoolFile, pool->sharedId, device})->newDescriptor().release();
  pool->isExported = true;
}

HOSTWARP_API(cudaMemPoolExportToShareableHandle, void* descriptor, cudaMemPool_t handle,
             cudaMemAllocationHandleType type, unsigned flags) {
  body::cuMemPoolExportToShareableHandle(descriptor, handle, CUmemAllocationHandleType(type),
                                         flags);
}

HOSTWARP_API(cuMemPoolImportFromShareableHandle, CUmemoryPool* handle, void* descriptor,
             CUmemAllocationHandleType type, unsigned long long flags) {
  require(handle && flags == 0 && type == kDescriptor);
  const std::unique_ptr<os::PageFile> file = openFile(descriptor, kPoolFile);
  core::Device& device = core::Device::get(deviceOf(*file));
  auto pool = std::make_shared<Pool>(core::MemoryKind::Pooled, device.ordinal(),
                                     core::Heap::onDevice(device.ordinal(), device.budget()));
  pool->isImported = true;
  pool->sharedId = file->label().value;
  *handle = Pool::publish(std::move(pool));
}

HOSTWARP_API(cudaMemPoolImportFromShareableHandle, cudaMemPool_t* handle, void* descriptor,
             cudaMemAllocationHandleType type, unsigned flags) {
  body::cuMemPoolImportFromShareableHandle(handle, descriptor, CUmemAllocationHandleType(type),
                                           flags);
}

HOSTWARP_API(cuMemPoolExportPointer, CUmemPoolPtrExportData* data, CUdeviceptr address) {
  CUmemPoolPtrExportData& result = out(data);
  const std::shared_ptr<core::Allocation> allocation = allocationAt(address);
  require(allocation->range.begin == address);
  result = std::bit_cast<CUmemPoolPtrExportData>(core::exportPoolMemory(*allocation));
  finishWorkAtExit();
}
HOSTWARP_ALIAS(cudaMemPoolExportPointer, cuMemPoolExportPointer);

HOSTWARP_API(cuMemPoolImportPointer, CUdeviceptr* address, CUmemoryPool handle,
             CUmemPoolPtrExportData* data) {
  CUdeviceptr& result = out(address);
  result = core::importPoolMemory(std::bit_cast<IpcHandle>(in(data)),
                                  *Pool::get(handle, CUDA_ERROR_INVALID_VALUE));
  finishWorkAtExit();
}
HOSTWARP_ALIAS(cudaMemPoolImportPointer, cuMemPoolImportPointer);

}  // namespace hostwarp::api
