// Allocating and freeing device, managed, pinned and registered memory.
#include "api/current.h"
#include "api/entry.h"
#include "core/contexts/context.h"
#include "core/contexts/device_limits.h"
#include "core/streams/capture.h"

namespace hostwarp::api {
namespace {

using core::Allocation;
using core::MemoryKind;

constexpr unsigned kHostAllocFlags =
    CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED;
constexpr unsigned kHostRegisterFlags = CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP |
                                        CU_MEMHOSTREGISTER_IOMEMORY | CU_MEMHOSTREGISTER_READ_ONLY;

// A size of 0 gives null, except that the driver API refuses it for device and managed memory.
void allocate(CUdeviceptr* result, MemoryKind kind, size_t size, unsigned hostFlags = 0) {
  core::Context& owner = context();
  out(result) = 0;
  require(size > 0 || isRuntimeCall() || kind == MemoryKind::Pinned);
  if (size == 0) return;
  core::captures().requireUnsafeCallAllowed();
  *result = owner.allocate(kind, size, hostFlags);
}

CUdeviceptr* asAddress(void** pointer) { return reinterpret_cast<CUdeviceptr*>(pointer); }

// Returns the pitch.
size_t allocateRows(CUdeviceptr* result, size_t rowBytes, size_t rows, size_t slices) {
  require(rowBytes <= core::kMaxPitch);
  const size_t pitch = core::roundUp(rowBytes, core::kAllocationAlignment);
  size_t size = 0;
  const bool overflows =
      __builtin_mul_overflow(pitch, rows, &size) || __builtin_mul_overflow(size, slices, &size);
  require(!overflows, CUDA_ERROR_OUT_OF_MEMORY);
  allocate(result, MemoryKind::Device, size);
  return size == 0 ? 0 : pitch;
}

template <class Predicate>
void release(CUdeviceptr address, Predicate isRightKind) {
  core::Context& current = context();
  core::captures().requireUnsafeCallAllowed();
  if (address == 0) return;
  const std::shared_ptr<Allocation> allocation = core::allocations().findToFree(address);
  require(allocation && allocation->range.begin == address && !allocation->isVariable &&
          isRightKind(*allocation));
  if (allocation->kind == MemoryKind::Graph)
    return (void)core::graphMemory().free(allocation->range.begin);
  current.free(*allocation);
}

std::shared_ptr<Allocation> hostAllocation(const void* pointer) {
  context();
  std::shared_ptr<Allocation> allocation = core::allocations().find(addressOf(pointer));
  require(allocation && allocation->isOnHost());
  return allocation;
}

}  // namespace

HOSTWARP_API(cuMemAlloc, CUdeviceptr* address, size_t size) {
  allocate(address, MemoryKind::Device, size);
}
HOSTWARP_ALIAS(cudaMalloc, cuMemAlloc);

HOSTWARP_API(cuMemAllocManaged, CUdeviceptr* address, size_t size, unsigned flags) {
  require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST);
  allocate(address, MemoryKind::Managed, size);
}
HOSTWARP_ALIAS(cudaMallocManaged, cuMemAllocManaged);

HOSTWARP_API(cuMemAllocPitch, CUdeviceptr* address, size_t* pitch, size_t rowBytes, size_t rows,
             unsigned elementBytes) {
  require(pitch && (elementBytes == 4 || elementBytes == 8 || elementBytes == 16));
  *pitch = allocateRows(address, rowBytes, rows, 1);
}

HOSTWARP_API(cudaMallocPitch, void** pointer, size_t* pitch, size_t rowBytes, size_t rows) {
  require(pitch != nullptr);
  *pitch = allocateRows(asAddress(pointer), rowBytes, rows, 1);
}

HOSTWARP_API(cudaMalloc3D, cudaPitchedPtr* volume, cudaExtent extent) {
  cudaPitchedPtr& result = out(volume);
  result.pitch = allocateRows(asAddress(&result.ptr), extent.width, extent.height, extent.depth);
  result.xsize = extent.width;
  result.ysize = extent.height;
}

HOSTWARP_API(cuMemFree, CUdeviceptr address) {
  release(address, [](const Allocation& allocation) {
    if (allocation.pool) return true;
    return (allocation.kind == MemoryKind::Device && !allocation.isImported) ||
           allocation.kind == MemoryKind::Managed || allocation.kind == MemoryKind::Graph;
  });
}
HOSTWARP_ALIAS(cudaFree, cuMemFree);

HOSTWARP_API(cuMemGetInfo, size_t* free, size_t* total) {
  setIfGiven(free, context().device().budget().left());
  setIfGiven(total, core::Device::totalMemory());
}
HOSTWARP_ALIAS(cudaMemGetInfo, cuMemGetInfo);

// Host memory.

HOSTWARP_API(cuMemHostAlloc, void** pointer, size_t size, unsigned flags) {
  require((flags & ~kHostAllocFlags) == 0);
  allocate(asAddress(pointer), MemoryKind::Pinned, size, flags);
}
HOSTWARP_ALIAS(cudaHostAlloc, cuMemHostAlloc);

HOSTWARP_API(cuMemAllocHost, void** pointer, size_t size) {
  body::cuMemHostAlloc(pointer, size, 0);
}
HOSTWARP_ALIAS(cudaMallocHost, cuMemAllocHost);

HOSTWARP_API(cuMemFreeHost, void* pointer) {
  release(addressOf(pointer),
          [](const Allocation& allocation) { return allocation.kind == MemoryKind::Pinned; });
}
HOSTWARP_ALIAS(cudaFreeHost, cuMemFreeHost);

HOSTWARP_API(cuMemHostRegister, void* pointer, size_t size, unsigned flags) {
  require((flags & ~kHostRegisterFlags) == 0);
  core::Context& owner = context();
  core::captures().requireUnsafeCallAllowed();
  owner.registerHostMemory({addressOf(pointer), size}, flags);
}
HOSTWARP_ALIAS(cudaHostRegister, cuMemHostRegister);
HOSTWARP_OLD_NAME(cuMemHostRegister, cuMemHostRegister);

HOSTWARP_API(cuMemHostUnregister, void* pointer) {
  context();
  require(pointer != nullptr);
  require(core::allocations().find(addressOf(pointer)) != nullptr,
          CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
  release(addressOf(pointer),
          [](const Allocation& allocation) { return allocation.kind == MemoryKind::Registered; });
}
HOSTWARP_ALIAS(cudaHostUnregister, cuMemHostUnregister);

HOSTWARP_API(cuMemHostGetDevicePointer, CUdeviceptr* address, void* pointer, unsigned flags) {
  hostAllocation(pointer);
  require(flags == 0);
  out(address) = addressOf(pointer);
}
HOSTWARP_ALIAS(cudaHostGetDevicePointer, cuMemHostGetDevicePointer);

HOSTWARP_API(cuMemHostGetFlags, unsigned* flags, void* pointer) {
  out(flags) = hostAllocation(pointer)->hostFlags;
}
HOSTWARP_ALIAS(cudaHostGetFlags, cuMemHostGetFlags);

}  // namespace hostwarp::api
