// What is known about an address.
#include <cstring>

#include "api/current.h"
#include "api/entry.h"
#include "core/contexts/context.h"
#include "core/contexts/ipc_memory.h"
#include "core/memory/virtual_memory.h"

namespace hostwarp::api {
namespace {

using core::Allocation;
using core::MemoryKind;

template <class T>
void store(void* result, T value) {
  std::memcpy(result, &value, sizeof value);  // NOLINT(*-sizeof-*): handles are values here.
}

CUcontext contextOf(const Allocation& allocation) {
  const std::shared_ptr<core::Context> owner = allocation.context.lock();
  return owner ? owner->handle() : nullptr;
}

CUmemorytype memoryTypeOf(const Allocation& allocation) {
  return allocation.isOnHost() ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
}

CUmemAllocationHandleType handleTypesOf(const Allocation& allocation) {
  if (allocation.isImported) return CU_MEM_HANDLE_TYPE_NONE;
  if (allocation.kind == MemoryKind::Mapped)
    return core::virtualMemory().memoryAt(allocation.range.begin)->properties.requestedHandleTypes;
  return allocation.pool && allocation.pool->sharedId ? CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR
                                                      : CU_MEM_HANDLE_TYPE_NONE;
}

// With no allocation, it gives what cuPointerGetAttributes says of ordinary host memory.
void describe(const Allocation* known, CUdeviceptr address, CUpointer_attribute which,
              void* result) {
  require(result != nullptr);
  switch (which) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return store(result, known ? contextOf(*known) : nullptr);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return store<unsigned>(result, known ? memoryTypeOf(*known) : 0);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return store(result, known ? address : 0);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return store(result, !known || known->isVisibleToHost() ? address : 0);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
      return store<unsigned>(result, known && (known->syncMemops || known->advice));
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID:
      return store(result, known ? known->id : 0);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return store<unsigned>(result, known && known->kind == MemoryKind::Managed);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return store(result, known ? known->device : CU_DEVICE_INVALID);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR:
      return store(result, known ? known->range.begin : 0);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    case CU_POINTER_ATTRIBUTE_MAPPING_SIZE:
      return store(result, known ? known->range.size : 0);
    case CU_POINTER_ATTRIBUTE_MAPPED:
      return store<unsigned>(result, known != nullptr);
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
      return store(result, known ? known->copyAccess.load() : core::AccessRights::None);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
      return store(result, known && known->pool ? known->pool->handle() : nullptr);
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
      return store<uint64_t>(result, known ? handleTypesOf(*known) : CU_MEM_HANDLE_TYPE_NONE);
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
      return store<unsigned>(result, known && core::canExport(*known));
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE:
      return store<unsigned>(result, 0);
    default:
      fail(CUDA_ERROR_INVALID_VALUE);
  }
}

template <class Attributes>
Attributes runtimeAttributes(const void* pointer) {
  void* same = const_cast<void*>(pointer);
  const std::shared_ptr<Allocation> known = core::allocations().find(addressOf(pointer));
  if (!known) return {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
  const cudaMemoryType type = known->kind == MemoryKind::Managed ? cudaMemoryTypeManaged
                              : known->isOnHost()                ? cudaMemoryTypeHost
                                                                 : cudaMemoryTypeDevice;
  return {type, known->device, same, known->isVisibleToHost() ? same : nullptr};
}

}  // namespace

struct PointerAttributes12 {
  cudaMemoryType type;
  int device;
  void* devicePointer;
  void* hostPointer;
};

HOSTWARP_API(cudaPointerGetAttributes, cudaPointerAttributes* attributes, const void* pointer) {
  out(attributes) = runtimeAttributes<cudaPointerAttributes>(pointer);
}

HOSTWARP_API(cudaPointerGetAttributes_cuda12, PointerAttributes12* attributes,
             const void* pointer) {
  out(attributes) = runtimeAttributes<PointerAttributes12>(pointer);
}

HOSTWARP_API(cuPointerGetAttribute, void* result, CUpointer_attribute attribute,
             CUdeviceptr address) {
  const std::shared_ptr<Allocation> known = core::allocations().find(address);
  require(known && (attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || known->isVisibleToHost()));
  describe(known.get(), address, attribute, result);
}

HOSTWARP_API(cuPointerGetAttributes, unsigned count, CUpointer_attribute* attributes,
             void** results, CUdeviceptr address) {
  require(attributes && results);
  const std::shared_ptr<Allocation> known = core::allocations().find(address);
  for (unsigned i = 0; i < count; ++i) describe(known.get(), address, attributes[i], results[i]);
}

HOSTWARP_API(cuPointerSetAttribute, const void* value, CUpointer_attribute attribute,
             CUdeviceptr address) {
  const std::shared_ptr<Allocation> known = core::allocations().find(address);
  require(known && value && attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS);
  known->syncMemops = *static_cast<const char*>(value) != 0;
}

HOSTWARP_API(cuMemGetAddressRange, CUdeviceptr* base, size_t* size, CUdeviceptr address) {
  context();
  const std::shared_ptr<Allocation> known = core::allocations().find(address);
  require(known != nullptr, CUDA_ERROR_NOT_FOUND);
  setIfGiven(base, known->range.begin);
  setIfGiven(size, known->range.size);
}

}  // namespace hostwarp::api
