// Finding, describing and choosing devices.
#include <cudaProfiler.h>
#include <cuda_profiler_api.h>

#include <cstdio>
#include <span>

#include "api/current.h"
#include "api/entry.h"
#include "core/contexts/context.h"
#include "core/contexts/device_limits.h"
#include "core/settings.h"

namespace hostwarp::api {
namespace {

using core::Device;

// Returns whether the whole text fitted.
bool copyText(const std::string& text, char* buffer, int length) {
  require(buffer && length > 0);
  return std::snprintf(buffer, length, "%s", text.c_str()) < length;
}

void requireDistinct(int device, int peer) {
  require(&Device::get(device) != &Device::get(peer), CUDA_ERROR_INVALID_DEVICE);
}

}  // namespace

// For `hostwarp devices`, after cuInit.
extern "C" [[gnu::visibility("default")]] unsigned hostwarp_workers() {
  return core::settings().workers;
}

HOSTWARP_API_RETURNING(void, Always, cuInit, unsigned flags) {
  require(flags == 0);
  initialize();
}

HOSTWARP_API(cuDeviceGetCount, int* count) { out(count) = core::settings().devices; }

// Programs ask this in forked children and in callbacks too.
HOSTWARP_API_RETURNING(void, Always, cudaGetDeviceCount, int* count) {
  out(count) = 0;
  require(core::settings().devices > 0, CUDA_ERROR_NO_DEVICE);
  *count = core::settings().devices;
}

HOSTWARP_API(cuDeviceGet, CUdevice* device, int ordinal) {
  out(device) = Device::get(ordinal).ordinal();
}

HOSTWARP_API(cuDeviceGetName, char* name, int length, CUdevice device) {
  Device::get(device);
  copyText(Device::name(), name, length);
}

HOSTWARP_API(cuDeviceGetUuid, CUuuid* uuid, CUdevice device) {
  out(uuid) = Device::get(device).uuid();
}
HOSTWARP_OLD_NAME(cuDeviceGetUuid, cuDeviceGetUuid);

HOSTWARP_API(cuDeviceTotalMem, size_t* bytes, CUdevice device) {
  Device::get(device);
  out(bytes) = Device::totalMemory();
}

HOSTWARP_API(cuDeviceGetAttribute, int* value, CUdevice_attribute attribute, CUdevice device) {
  out(value) = core::deviceAttribute(attribute, Device::get(device).ordinal());
}
HOSTWARP_ALIAS(cudaDeviceGetAttribute, cuDeviceGetAttribute);

HOSTWARP_API(cuDeviceComputeCapability, int* major, int* minor, CUdevice device) {
  body::cuDeviceGetAttribute(major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  body::cuDeviceGetAttribute(minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
}

HOSTWARP_API(cuDeviceGetExecAffinitySupport, int* supported, CUexecAffinityType type,
             CUdevice device) {
  Device::get(device);
  require(type == CU_EXEC_AFFINITY_TYPE_SM_COUNT);
  out(supported) = 0;
}

HOSTWARP_API(cuDeviceGetPCIBusId, char* id, int length, CUdevice device) {
  require(copyText(Device::get(device).pciBusId(), id, length));
}
HOSTWARP_ALIAS(cudaDeviceGetPCIBusId, cuDeviceGetPCIBusId);

HOSTWARP_API(cuDeviceGetByPCIBusId, CUdevice* device, const char* id) {
  require(device && id);
  const std::optional<core::PciAddress> address = core::parsePciAddress(id);
  require(address.has_value());
  for (int ordinal = 0; Device::exists(ordinal); ++ordinal) {
    if (address != core::pciAddressOf(core::settings().visibleDevices[ordinal])) continue;
    *device = ordinal;
    return;
  }
  fail(CUDA_ERROR_INVALID_DEVICE);
}
HOSTWARP_ALIAS(cudaDeviceGetByPCIBusId, cuDeviceGetByPCIBusId);

// The runtime's current device is that of the current context.

HOSTWARP_API(cudaGetDevice, int* device) { out(device) = currentDevice().ordinal(); }

HOSTWARP_API(cudaSetDevice, int device) {
  makeCurrent(Device::get(device).primary().retainForRuntime());
}

HOSTWARP_API(cudaInitDevice, int device, unsigned deviceFlags, unsigned flags) {
  core::PrimaryContext& primary = Device::get(device).primary();
  require((flags & ~cudaInitDeviceFlagsAreValid) == 0);
  if (flags) primary.setFlags(deviceFlags);
  primary.retainForRuntime();
}

HOSTWARP_API(cudaSetValidDevices, int* devices, int count) {
  require(count >= 0 && (devices || count == 0));
  for (const int device : std::span(devices, count)) Device::get(device);
  setDefaultDevice(count > 0 ? devices[0] : 0);
}

// All devices are alike.
HOSTWARP_API(cudaChooseDevice, int* device, const cudaDeviceProp* wanted) {
  require(wanted != nullptr);
  out(device) = 0;
}

HOSTWARP_API(cudaSetDeviceFlags, unsigned flags) {
  core::Context::checkFlags(flags);
  contextEvenIfFaulted().setFlags(flags);
}

HOSTWARP_API(cudaGetDeviceFlags, unsigned* flags) {
  const ContextStack& stack = contextStack();
  const bool isOwn = !stack.empty() && !stack.back()->isPrimary();
  out(flags) =
      cudaDeviceMapHost | (isOwn ? stack.back()->flags() : currentDevice().primary().flags());
}

HOSTWARP_API(cudaDeviceReset) { currentDevice().primary().resetForRuntime(); }
HOSTWARP_OLD_NAME(cudaThreadExit, cudaDeviceReset);

// Peers. Any device can reach any other.

HOSTWARP_API(cuDeviceCanAccessPeer, int* can, CUdevice device, CUdevice peer) {
  out(can) = &Device::get(device) != &Device::get(peer);
}
HOSTWARP_ALIAS(cudaDeviceCanAccessPeer, cuDeviceCanAccessPeer);

HOSTWARP_API(cuDeviceGetP2PAttribute, int* value, CUdevice_P2PAttribute attribute, CUdevice device,
             CUdevice peer) {
  requireDistinct(device, peer);
  require(attribute >= CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK &&
          attribute <= CU_DEVICE_P2P_ATTRIBUTE_ONLY_PARTIAL_NATIVE_ATOMIC_SUPPORTED);
  out(value) = attribute == CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED ||
               attribute == CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED;
}
HOSTWARP_ALIAS(cudaDeviceGetP2PAttribute, cuDeviceGetP2PAttribute);

HOSTWARP_API(cuCtxEnablePeerAccess, CUcontext peer, unsigned flags) {
  require(flags == 0);
  context().home().setPeerAccess(*core::Context::get(peer, CUDA_ERROR_INVALID_CONTEXT), true);
}

HOSTWARP_API(cuCtxDisablePeerAccess, CUcontext peer) {
  context().home().setPeerAccess(*core::Context::get(peer, CUDA_ERROR_INVALID_CONTEXT), false);
}

HOSTWARP_API(cudaDeviceEnablePeerAccess, int peer, unsigned flags) {
  body::cuCtxEnablePeerAccess(Device::get(peer).primary().retainForRuntime()->handle(), flags);
}

HOSTWARP_API(cudaDeviceDisablePeerAccess, int peer) {
  body::cuCtxDisablePeerAccess(Device::get(peer).primary().retainForRuntime()->handle());
}

// With no profiler attached these do nothing, on a GPU too.
HOSTWARP_API(cuProfilerStart) { context(); }
HOSTWARP_ALIAS(cuProfilerStop, cuProfilerStart);
HOSTWARP_ALIAS(cudaProfilerStart, cuProfilerStart);
HOSTWARP_ALIAS(cudaProfilerStop, cuProfilerStart);

}  // namespace hostwarp::api
