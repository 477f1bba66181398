// Stream-ordered allocation, and its pools.
#include <span>

#include "api/current.h"
#include "api/entry.h"
#include "api/handle_types.h"
#include "core/contexts/context.h"
#include "core/streams/capture.h"
#include "core/streams/stream.h"

namespace hostwarp::api {
namespace {

using core::Device;
using core::MemoryKind;
using core::Pool;

std::shared_ptr<Pool> pool(CUmemoryPool handle) {
  return Pool::get(handle, CUDA_ERROR_INVALID_VALUE);
}

MemoryKind kindOf(const CUmemLocation& location, CUmemAllocationType type) {
  require(location.type >= 0 && location.type <= CU_MEM_LOCATION_TYPE_HOST_NUMA);
  if (location.type == CU_MEM_LOCATION_TYPE_DEVICE)
    Device::get(location.id, CUDA_ERROR_INVALID_VALUE);
  if (type == CU_MEM_ALLOCATION_TYPE_MANAGED) return MemoryKind::Managed;
  require(type == CU_MEM_ALLOCATION_TYPE_PINNED && location.type != CU_MEM_LOCATION_TYPE_NONE);
  return location.type == CU_MEM_LOCATION_TYPE_DEVICE ? MemoryKind::Pooled : MemoryKind::Pinned;
}

template <MemoryKind kind>
struct HostPools : core::PoolChoice {
  HostPools() : PoolChoice(std::make_shared<Pool>(kind, 0, core::Heap::onHost())) {}
};

core::PoolChoice& poolsFor(const CUmemLocation& location, CUmemAllocationType type) {
  switch (kindOf(location, type)) {
    case MemoryKind::Managed:
      return core::immortal<HostPools<MemoryKind::Managed>>();
    case MemoryKind::Pinned:
      return core::immortal<HostPools<MemoryKind::Pinned>>();
    default:
      return Device::get(location.id).pools();
  }
}

void choose(CUmemoryPool handle, const CUmemLocation& location, CUmemAllocationType type) {
  const std::shared_ptr<Pool> chosen = pool(handle);
  core::PoolChoice& choice = poolsFor(location, type);
  require(!chosen->isImported && chosen->kind() == choice.defaultPool()->kind() &&
          chosen->device() == choice.defaultPool()->device());
  choice.choose(*chosen);
}

int deviceAt(const CUmemLocation& location) {
  require(location.type == CU_MEM_LOCATION_TYPE_DEVICE);
  return Device::get(location.id).ordinal();
}

bool isFlag(CUmemPool_attribute attribute) { return attribute < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD; }

void allocateFrom(Pool& from, CUdeviceptr* address, size_t size, core::Stream& ordered) {
  out(address) = 0;
  require(!from.isImported);
  if (size > 0) *address = ordered.allocate(from, size);
}

}  // namespace

HOSTWARP_API(cuMemAllocAsync, CUdeviceptr* address, size_t size, CUstream handle) {
  const std::shared_ptr<core::Stream> ordered = stream(handle);
  allocateFrom(*ordered->context().device().pools().current(), address, size, *ordered);
}
HOSTWARP_ALIAS(cudaMallocAsync, cuMemAllocAsync);

HOSTWARP_API(cuMemAllocFromPoolAsync, CUdeviceptr* address, size_t size, CUmemoryPool from,
             CUstream handle) {
  allocateFrom(*pool(from), address, size, *stream(handle));
}
HOSTWARP_ALIAS(cudaMallocFromPoolAsync, cuMemAllocFromPoolAsync);

HOSTWARP_API(cuMemFreeAsync, CUdeviceptr address, CUstream handle) {
  const std::shared_ptr<core::Stream> ordered = stream(handle);
  if (!ordered->isCapturing()) core::captures().requireUnsafeCallAllowed();
  if (address == 0) return;
  const std::shared_ptr<core::Allocation> allocation = core::allocations().findToFree(address);
  require(allocation && allocation->range.begin == address && !allocation->isVariable);
  if (!allocation->pool) {
    require(!allocation->isImported);
    require(allocation->kind != MemoryKind::Managed, CUDA_ERROR_NOT_SUPPORTED);
    require(allocation->kind == MemoryKind::Device || allocation->kind == MemoryKind::Graph);
  }
  ordered->free(allocation);
}
HOSTWARP_ALIAS(cudaFreeAsync, cuMemFreeAsync);

// Pools.

HOSTWARP_API(cuMemPoolCreate, CUmemoryPool* handle, const CUmemPoolProps* properties) {
  CUmemoryPool& result = out(handle);
  const MemoryKind kind = kindOf(in(properties).location, properties->allocType);
  const bool isShareable = properties->handleTypes != CU_MEM_HANDLE_TYPE_NONE;
  requireKnownHandleTypes(properties->handleTypes);
  if (isShareable && kind != MemoryKind::Pooled)
    fail(CUDA_ERROR_NOT_SUPPORTED, "only a pool of device memory can be shared between processes");
  const int device = kind == MemoryKind::Pooled ? properties->location.id : 0;
  std::shared_ptr<core::Heap> heap =
      kind == MemoryKind::Pooled ? core::Heap::onDevice(device, Device::get(device).budget())
                                 : core::Heap::onHost();
  auto made = std::make_shared<Pool>(kind, device, std::move(heap), properties->maxSize);
  if (isShareable) made->sharedId = os::randomToken();
  result = Pool::publish(std::move(made));
}
HOSTWARP_ALIAS(cudaMemPoolCreate, cuMemPoolCreate);

HOSTWARP_API(cuMemPoolDestroy, CUmemoryPool handle) { pool(handle)->destroy(); }
HOSTWARP_ALIAS(cudaMemPoolDestroy, cuMemPoolDestroy);

HOSTWARP_API(cuMemPoolTrimTo, CUmemoryPool handle, size_t bytesToKeep) {
  const std::shared_ptr<Pool> trimmed = pool(handle);
  require(!trimmed->isImported);
  trimmed->trimTo(bytesToKeep);
}
HOSTWARP_ALIAS(cudaMemPoolTrimTo, cuMemPoolTrimTo);

HOSTWARP_API(cuMemPoolGetAttribute, CUmemoryPool handle, CUmemPool_attribute attribute,
             void* result) {
  const uint64_t value = pool(handle)->attribute(attribute);
  if (isFlag(attribute)) {
    out(static_cast<int*>(result)) = static_cast<int>(value);
  } else {
    out(static_cast<uint64_t*>(result)) = value;
  }
}
HOSTWARP_ALIAS(cudaMemPoolGetAttribute, cuMemPoolGetAttribute);

HOSTWARP_API(cuMemPoolSetAttribute, CUmemoryPool handle, CUmemPool_attribute attribute,
             void* value) {
  pool(handle)->setAttribute(attribute, isFlag(attribute) ? in(static_cast<int*>(value))
                                                          : in(static_cast<uint64_t*>(value)));
}
HOSTWARP_ALIAS(cudaMemPoolSetAttribute, cuMemPoolSetAttribute);

HOSTWARP_API(cuMemPoolSetAccess, CUmemoryPool handle, const CUmemAccessDesc* grants, size_t count) {
  const std::shared_ptr<Pool> target = pool(handle);
  require(grants || count == 0);
  for (const CUmemAccessDesc& grant : std::span(grants, count)) {
    const int device = deviceAt(grant.location);
    const bool isOwner = target->kind() == MemoryKind::Pooled && device == target->device();
    require(grant.flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE ||
            (grant.flags == CU_MEM_ACCESS_FLAGS_PROT_NONE && !isOwner));
    target->heap().setAccess(device, core::accessOf(grant.flags));
  }
}
HOSTWARP_ALIAS(cudaMemPoolSetAccess, cuMemPoolSetAccess);

HOSTWARP_API(cuMemPoolGetAccess, CUmemAccess_flags* flags, CUmemoryPool handle,
             CUmemLocation* location) {
  out(flags) = static_cast<CUmemAccess_flags>(pool(handle)->heap().access(deviceAt(in(location))));
}
HOSTWARP_ALIAS(cudaMemPoolGetAccess, cuMemPoolGetAccess);

// Which pool is used.

HOSTWARP_API(cuDeviceGetDefaultMemPool, CUmemoryPool* handle, CUdevice device) {
  out(handle) = Device::get(device).pools().defaultPool()->handle();
}
HOSTWARP_ALIAS(cudaDeviceGetDefaultMemPool, cuDeviceGetDefaultMemPool);

HOSTWARP_API(cuDeviceGetMemPool, CUmemoryPool* handle, CUdevice device) {
  out(handle) = Device::get(device).pools().current()->handle();
}
HOSTWARP_ALIAS(cudaDeviceGetMemPool, cuDeviceGetMemPool);

HOSTWARP_API(cuDeviceSetMemPool, CUdevice device, CUmemoryPool handle) {
  choose(handle, {CU_MEM_LOCATION_TYPE_DEVICE, Device::get(device).ordinal()},
         CU_MEM_ALLOCATION_TYPE_PINNED);
}
HOSTWARP_ALIAS(cudaDeviceSetMemPool, cuDeviceSetMemPool);

HOSTWARP_API(cuMemGetDefaultMemPool, CUmemoryPool* handle, CUmemLocation* location,
             CUmemAllocationType type) {
  out(handle) = poolsFor(in(location), type).defaultPool()->handle();
}
HOSTWARP_ALIAS(cudaMemGetDefaultMemPool, cuMemGetDefaultMemPool);

HOSTWARP_API(cuMemGetMemPool, CUmemoryPool* handle, CUmemLocation* location,
             CUmemAllocationType type) {
  out(handle) = poolsFor(in(location), type).current()->handle();
}
HOSTWARP_ALIAS(cudaMemGetMemPool, cuMemGetMemPool);

HOSTWARP_API(cuMemSetMemPool, CUmemLocation* location, CUmemAllocationType type,
             CUmemoryPool handle) {
  choose(handle, in(location), type);
}
HOSTWARP_ALIAS(cudaMemSetMemPool, cuMemSetMemPool);

}  // namespace hostwarp::api
