// The virtual memory API.
#include "core/memory/virtual_memory.h"

#include <span>

#include "api/current.h"
#include "api/entry.h"
#include "api/handle_types.h"
#include "core/contexts/context.h"

namespace hostwarp::api {
namespace {

using core::PhysicalMemory;
using core::virtualMemory;

std::shared_ptr<PhysicalMemory> physical(CUmemGenericAllocationHandle handle) {
  return PhysicalMemory::get(handle, CUDA_ERROR_INVALID_VALUE);
}

core::Device& deviceAt(const CUmemLocation& location) {
  if (location.type == CU_MEM_LOCATION_TYPE_HOST || location.type == CU_MEM_LOCATION_TYPE_HOST_NUMA)
    fail(CUDA_ERROR_NOT_SUPPORTED, "the virtual memory API supports only device memory");
  require(location.type == CU_MEM_LOCATION_TYPE_DEVICE);
  return core::Device::get(location.id);
}

core::Device& deviceFor(const CUmemAllocationProp* properties) {
  require(in(properties).type == CU_MEM_ALLOCATION_TYPE_PINNED);
  return deviceAt(properties->location);
}

// Waits for all work, since a running copy that lost its pages would crash the process.
void finishCopies() {
  for (const std::shared_ptr<core::Context>& context : core::Context::all()) context->drain();
}

}  // namespace

HOSTWARP_API(cuMemGetAllocationGranularity, size_t* granularity,
             const CUmemAllocationProp* properties, CUmemAllocationGranularity_flags option) {
  deviceFor(properties);
  require(core::isAtMost(option, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED));
  out(granularity) = core::kChunkBytes;
}

HOSTWARP_API(cuMemAddressReserve, CUdeviceptr* address, size_t size, size_t alignment,
             CUdeviceptr wanted, unsigned long long flags) {
  require(address && flags == 0);
  *address = virtualMemory().reserve(size, alignment, wanted);
}

HOSTWARP_API(cuMemAddressFree, CUdeviceptr address, size_t size) {
  virtualMemory().release({address, size});
}

HOSTWARP_API(cuMemCreate, CUmemGenericAllocationHandle* handle, size_t size,
             const CUmemAllocationProp* properties, unsigned long long flags) {
  core::Device& device = deviceFor(properties);
  require(handle && size > 0 && size % core::kChunkBytes == 0 && flags == 0);
  requireKnownHandleTypes(properties->requestedHandleTypes);
  *handle =
      PhysicalMemory::publish(std::make_shared<PhysicalMemory>(size, *properties, device.budget()));
}

HOSTWARP_API(cuMemRelease, CUmemGenericAllocationHandle handle) {
  if (--physical(handle)->references == 0) PhysicalMemory::withdraw(handle);
}

HOSTWARP_API(cuMemRetainAllocationHandle, CUmemGenericAllocationHandle* handle, void* pointer) {
  CUmemGenericAllocationHandle& result = out(handle);
  std::shared_ptr<PhysicalMemory> memory = virtualMemory().memoryAt(addressOf(pointer));
  ++memory->references;
  result = PhysicalMemory::publish(std::move(memory));
}

HOSTWARP_API(cuMemGetAllocationPropertiesFromHandle, CUmemAllocationProp* properties,
             CUmemGenericAllocationHandle handle) {
  out(properties) = physical(handle)->properties;
  properties->allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE;
}

HOSTWARP_API(cuMemMap, CUdeviceptr address, size_t size, size_t offset,
             CUmemGenericAllocationHandle handle, unsigned long long flags) {
  require(flags == 0);
  require(offset == 0, CUDA_ERROR_NOT_SUPPORTED);
  virtualMemory().map({address, size}, physical(handle));
}

HOSTWARP_API(cuMemUnmap, CUdeviceptr address, size_t size) {
  finishCopies();
  virtualMemory().unmap({address, size});
}

HOSTWARP_API(cuMemSetAccess, CUdeviceptr address, size_t size, const CUmemAccessDesc* grants,
             size_t count) {
  require(grants && count > 0);
  for (const CUmemAccessDesc& grant : std::span(grants, count)) {
    const core::AccessRights access = core::accessOf(grant.flags);
    const int device = deviceAt(grant.location).ordinal();
    if (access != core::AccessRights::ReadWrite) finishCopies();
    virtualMemory().setAccess({address, size}, device, access);
  }
}

HOSTWARP_API(cuMemGetAccess, unsigned long long* flags, const CUmemLocation* location,
             CUdeviceptr address) {
  out(flags) = static_cast<int>(virtualMemory().access(address, deviceAt(in(location)).ordinal()));
}

}  // namespace hostwarp::api
