// Advice, prefetching and attachment. They are validated and recorded, but move no memory.
#include <algorithm>
#include <span>

#include "api/current.h"
#include "api/entry.h"
#include "core/contexts/context.h"
#include "core/memory/managed_advice.h"
#include "core/streams/stream.h"

namespace hostwarp::api {
namespace {

using core::PageAdvice;

std::shared_ptr<core::ManagedAdvice> adviceOn(core::Range range) {
  context();
  const std::shared_ptr<core::Allocation> allocation = core::allocations().find(range.begin);
  require(range.size > 0 && allocation && allocation->advice && allocation->range.contains(range));
  return allocation->advice;
}

CUmemLocation checked(CUmemLocation location, Status ifNoSuchDevice) {
  if (location.type == CU_MEM_LOCATION_TYPE_DEVICE) {
    core::Device::get(location.id, ifNoSuchDevice);
    return location;
  }
  require(location.type >= CU_MEM_LOCATION_TYPE_HOST &&
          location.type <= CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT);
  if (location.type == CU_MEM_LOCATION_TYPE_HOST) return {location.type, CU_DEVICE_CPU};
  return {CU_MEM_LOCATION_TYPE_HOST_NUMA,
          location.type == CU_MEM_LOCATION_TYPE_HOST_NUMA ? location.id : 0};
}

CUmemLocation locationOf(CUdevice device) {
  return {device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE,
          device};
}

CUdevice deviceOf(CUmemLocation location) {
  if (location.type == CU_MEM_LOCATION_TYPE_INVALID) return CU_DEVICE_INVALID;
  return location.type == CU_MEM_LOCATION_TYPE_DEVICE ? location.id : CU_DEVICE_CPU;
}

int idOf(CUmemLocation location) {
  return location.type == CU_MEM_LOCATION_TYPE_INVALID ? CU_DEVICE_INVALID : location.id;
}

void apply(PageAdvice& pages, CUmem_advise advice, CUmemLocation location) {
  switch (advice) {
    case CU_MEM_ADVISE_SET_READ_MOSTLY:
    case CU_MEM_ADVISE_UNSET_READ_MOSTLY:
      pages.readMostly = advice == CU_MEM_ADVISE_SET_READ_MOSTLY;
      break;
    case CU_MEM_ADVISE_SET_PREFERRED_LOCATION:
    case CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION:
      pages.preferred = advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION ? location : CUmemLocation{};
      break;
    case CU_MEM_ADVISE_SET_ACCESSED_BY:
    case CU_MEM_ADVISE_UNSET_ACCESSED_BY:
      if (location.type == CU_MEM_LOCATION_TYPE_DEVICE) {
        pages.accessedBy[location.id] = advice == CU_MEM_ADVISE_SET_ACCESSED_BY;
      } else {
        pages.accessedByHost = advice == CU_MEM_ADVISE_SET_ACCESSED_BY;
      }
      break;
  }
}

int scalarAttribute(const PageAdvice& pages, CUmem_range_attribute which) {
  switch (which) {
    case CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY:
      return pages.readMostly;
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION:
      return deviceOf(pages.preferred);
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE:
      return pages.preferred.type;
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID:
      return idOf(pages.preferred);
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION:
      return deviceOf(pages.lastPrefetch);
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE:
      return pages.lastPrefetch.type;
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID:
      return idOf(pages.lastPrefetch);
    default:
      fail(CUDA_ERROR_INVALID_VALUE);
  }
}

void listAccessors(const PageAdvice& pages, std::span<int> list) {
  std::ranges::fill(list, CU_DEVICE_INVALID);
  auto next = list.begin();
  if (pages.accessedByHost) *next++ = CU_DEVICE_CPU;
  for (int device = 0; device < core::kMaxDevices && next != list.end(); ++device)
    if (pages.accessedBy[device]) *next++ = device;
}

}  // namespace

HOSTWARP_API(cuMemAdvise, CUdeviceptr address, size_t size, CUmem_advise advice,
             CUmemLocation location) {
  require(advice >= CU_MEM_ADVISE_SET_READ_MOSTLY && advice <= CU_MEM_ADVISE_UNSET_ACCESSED_BY);
  if (advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION || advice >= CU_MEM_ADVISE_SET_ACCESSED_BY)
    location = checked(location, CUDA_ERROR_INVALID_VALUE);
  const core::Range range{address, size};
  adviceOn(range)->change(range, [&](PageAdvice& pages) { apply(pages, advice, location); });
}
HOSTWARP_ALIAS(cudaMemAdvise, cuMemAdvise);
HOSTWARP_OLD_NAME(cudaMemAdvise_v2, cuMemAdvise);

HOSTWARP_API(cudaMemAdvise_cuda12, CUdeviceptr address, size_t size, CUmem_advise advice,
             CUdevice device) {
  body::cuMemAdvise(address, size, advice, locationOf(device));
}
HOSTWARP_OLD_NAME(cuMemAdvise, cudaMemAdvise_cuda12);

HOSTWARP_API(cuMemPrefetchAsync, CUdeviceptr address, size_t size, CUmemLocation location,
             unsigned flags, CUstream handle) {
  stream(handle)->requireRunsWork();
  require(flags == 0);
  location = checked(location, CUDA_ERROR_INVALID_DEVICE);
  const core::Range range{address, size};
  adviceOn(range)->change(range, [&](PageAdvice& pages) { pages.lastPrefetch = location; });
}
HOSTWARP_ALIAS(cudaMemPrefetchAsync, cuMemPrefetchAsync);
HOSTWARP_OLD_NAME(cudaMemPrefetchAsync_v2, cuMemPrefetchAsync);

HOSTWARP_API(cudaMemPrefetchAsync_cuda12, CUdeviceptr address, size_t size, CUdevice device,
             CUstream handle) {
  body::cuMemPrefetchAsync(address, size, locationOf(device), 0, handle);
}
HOSTWARP_OLD_NAME(cuMemPrefetchAsync, cudaMemPrefetchAsync_cuda12);

// Each location holds from its first index up to the next location's.
HOSTWARP_API(cuMemPrefetchBatchAsync, CUdeviceptr* addresses, size_t* sizes, size_t count,
             CUmemLocation* locations, size_t* firstIndices, size_t locationCount,
             unsigned long long flags, CUstream handle) {
  require(addresses && sizes && locations && firstIndices && flags == 0);
  require(locationCount > 0 && locationCount <= count && firstIndices[0] == 0);
  for (size_t i = 0, location = 0; i < count; ++i) {
    if (location + 1 < locationCount && firstIndices[location + 1] == i) ++location;
    body::cuMemPrefetchAsync(addresses[i], sizes[i], locations[location], 0, handle);
  }
}
HOSTWARP_ALIAS(cudaMemPrefetchBatchAsync, cuMemPrefetchBatchAsync);
// Discarded contents are undefined, so they may as well stay.
HOSTWARP_ALIAS(cuMemDiscardAndPrefetchBatchAsync, cuMemPrefetchBatchAsync);
HOSTWARP_ALIAS(cudaMemDiscardAndPrefetchBatchAsync, cuMemPrefetchBatchAsync);

HOSTWARP_API(cuMemDiscardBatchAsync, CUdeviceptr* addresses, size_t* sizes, size_t count,
             unsigned long long flags, CUstream handle) {
  stream(handle)->requireRunsWork();
  require(addresses && sizes && count > 0 && flags == 0);
  for (size_t i = 0; i < count; ++i) adviceOn({addresses[i], sizes[i]});
}
HOSTWARP_ALIAS(cudaMemDiscardBatchAsync, cuMemDiscardBatchAsync);

HOSTWARP_API(cuMemRangeGetAttribute, void* result, size_t resultBytes,
             CUmem_range_attribute attribute, CUdeviceptr address, size_t size) {
  const PageAdvice pages = adviceOn({address, size})->common({address, size});
  require(result && resultBytes > 0 && resultBytes % sizeof(int) == 0);
  const std::span values(static_cast<int*>(result), resultBytes / sizeof(int));
  if (attribute == CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY) return listAccessors(pages, values);
  require(values.size() == 1);
  values[0] = scalarAttribute(pages, attribute);
}
HOSTWARP_ALIAS(cudaMemRangeGetAttribute, cuMemRangeGetAttribute);

HOSTWARP_API(cuMemRangeGetAttributes, void** results, size_t* resultBytes,
             CUmem_range_attribute* attributes, size_t count, CUdeviceptr address, size_t size) {
  require(results && resultBytes && attributes && count > 0);
  for (size_t i = 0; i < count; ++i)
    body::cuMemRangeGetAttribute(results[i], resultBytes[i], attributes[i], address, size);
}
HOSTWARP_ALIAS(cudaMemRangeGetAttributes, cuMemRangeGetAttributes);

HOSTWARP_API(cuStreamAttachMemAsync, CUstream handle, CUdeviceptr address, size_t size,
             unsigned flags) {
  stream(handle)->requireRunsWork();
  const bool isLegacy = stream(handle)->kind() == core::StreamQueue::Kind::Legacy;
  require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST ||
          (flags == CU_MEM_ATTACH_SINGLE && !isLegacy));
  const std::shared_ptr<core::Allocation> allocation = core::allocations().find(address);
  require(allocation && allocation->advice && allocation->range.begin == address &&
          (size == 0 || size == allocation->range.size));
}
HOSTWARP_ALIAS(cudaStreamAttachMemAsync, cuStreamAttachMemAsync);

}  // namespace hostwarp::api
