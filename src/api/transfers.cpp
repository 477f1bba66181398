#include "api/transfers.h"

#include "api/channel_formats.h"
#include "api/current.h"
#include "core/contexts/context.h"
#include "core/streams/stream.h"
#include "core/textures/array.h"

namespace hostwarp::api {
namespace {

using core::AccessRights;
using core::BoxLayout;
using core::Extent;
using core::require;
using core::TransferBox;

// One side of a CUDA_MEMCPY3D.
struct CopySide {
  CUmemorytype type;
  const void* host;
  CUdeviceptr device;
  CUarray array;
  size_t x, y, z;
  size_t pitch, rows;
};

TransferBox locate(const BoxLayout& layout, const Extent& extent, AccessRights access,
                   bool isDevice) {
  TransferBox operand = TransferBox::locate(layout, extent, access);
  require(!isDevice || !operand.isPageable());
  return operand;
}

TransferBox locate(const CopySide& side, const Extent& extent, AccessRights access) {
  require(side.type >= CU_MEMORYTYPE_HOST && side.type <= CU_MEMORYTYPE_UNIFIED);
  if (side.type == CU_MEMORYTYPE_ARRAY) {
    require(side.array != nullptr);
    const BoxLayout box = core::Array::get(side.array)->locate(side.x, side.y, side.z, extent);
    return TransferBox::locate(box, extent, access);
  }
  const CUdeviceptr base = side.type == CU_MEMORYTYPE_HOST ? addressOf(side.host) : side.device;
  const size_t pitch = side.pitch ? side.pitch : side.x + extent.rowBytes;
  const size_t rows = side.rows ? side.rows : side.y + extent.rows;
  require(base != 0 && (extent.rows == 1 || side.x + extent.rowBytes <= pitch));
  require(extent.slices == 1 || side.y + extent.rows <= rows);
  const BoxLayout layout{base + side.x + (side.y + side.z * rows) * pitch, pitch, pitch * rows};
  return locate(layout, extent, access, side.type == CU_MEMORYTYPE_DEVICE);
}

void requireKnown(cudaMemcpyKind kind) {
  require(core::isAtMost(kind, cudaMemcpyDefault), cudaErrorInvalidMemcpyDirection);
}

CUmemorytype memoryTypeOf(cudaArray_const_t array, bool isDevice) {
  if (array) return CU_MEMORYTYPE_ARRAY;
  return isDevice ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_UNIFIED;
}

}  // namespace

bool readsDevice(cudaMemcpyKind kind) {
  return kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
}

bool writesDevice(cudaMemcpyKind kind) {
  return kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
}

void requireArrayDirection(cudaMemcpyKind kind, bool toArray, bool fromArray) {
  require(kind == cudaMemcpyDefault ||
              ((!toArray || writesDevice(kind)) && (!fromArray || readsDevice(kind))),
          cudaErrorInvalidMemcpyDirection);
}

void requirePitch(size_t pitch, const Extent& extent) {
  if (extent.rows > 1) require(extent.rowBytes <= pitch, cudaErrorInvalidPitchValue);
  if (extent.rows == 1) require(pitch == 0 || extent.rowBytes <= pitch);
}

size_t elementBytesOf(CUarray to, CUarray from) {
  if (!to && !from) return 1;
  const auto bytesOf = [](CUarray array) {
    return core::Array::get(array)->shape().format().texelBytes();
  };
  require(!to || !from || bytesOf(to) == bytesOf(from));
  return bytesOf(to ? to : from);
}

std::optional<core::Copy> makeCopy(const BoxLayout& to, const BoxLayout& from, const Extent& extent,
                                   cudaMemcpyKind kind) {
  if (extent.isEmpty()) return std::nullopt;
  requireKnown(kind);
  return core::Copy{locate(to, extent, AccessRights::ReadWrite, writesDevice(kind)),
                    locate(from, extent, AccessRights::Read, readsDevice(kind)), extent};
}

std::optional<core::Copy> makeCopy(const CUDA_MEMCPY3D& c) {
  const Extent extent{c.WidthInBytes, c.Height, c.Depth};
  if (extent.isEmpty()) return std::nullopt;
  const CopySide to{c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray, c.dstXInBytes,
                    c.dstY,          c.dstZ,    c.dstPitch,  c.dstHeight};
  const CopySide from{c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray, c.srcXInBytes,
                      c.srcY,          c.srcZ,    c.srcPitch,  c.srcHeight};
  return core::Copy{locate(to, extent, AccessRights::ReadWrite),
                    locate(from, extent, AccessRights::Read), extent};
}

CUDA_MEMCPY3D toDriver(const CUDA_MEMCPY2D& c) {
  return {.srcXInBytes = c.srcXInBytes,
          .srcY = c.srcY,
          .srcMemoryType = c.srcMemoryType,
          .srcHost = c.srcHost,
          .srcDevice = c.srcDevice,
          .srcArray = c.srcArray,
          .srcPitch = c.srcPitch,
          .dstXInBytes = c.dstXInBytes,
          .dstY = c.dstY,
          .dstMemoryType = c.dstMemoryType,
          .dstHost = c.dstHost,
          .dstDevice = c.dstDevice,
          .dstArray = c.dstArray,
          .dstPitch = c.dstPitch,
          .WidthInBytes = c.WidthInBytes,
          .Height = c.Height,
          .Depth = 1};
}

CUDA_MEMCPY3D toDriver(const cudaMemcpy3DParms& c) {
  requireKnown(c.kind);
  require(!c.srcArray != !c.srcPtr.ptr && !c.dstArray != !c.dstPtr.ptr);
  require(!(c.srcArray && c.kind == cudaMemcpyHostToDevice) &&
          !(c.dstArray && c.kind == cudaMemcpyDeviceToHost));
  const size_t element = elementBytesOf(toDriver(c.dstArray), toDriver(c.srcArray));
  for (const cudaPitchedPtr& memory : {c.srcPtr, c.dstPtr}) {
    if (!memory.ptr) continue;
    if (c.extent.height > 1 || c.extent.depth > 1)
      require(c.extent.width <= memory.pitch, cudaErrorInvalidPitchValue);
    if (c.extent.depth > 1) require(c.extent.height <= memory.ysize, cudaErrorInvalidPitchValue);
  }
  return {.srcXInBytes = c.srcPos.x * element,
          .srcY = c.srcPos.y,
          .srcZ = c.srcPos.z,
          .srcMemoryType = memoryTypeOf(c.srcArray, readsDevice(c.kind)),
          .srcDevice = addressOf(c.srcPtr.ptr),
          .srcArray = toDriver(c.srcArray),
          .srcPitch = c.srcPtr.pitch,
          .srcHeight = c.srcPtr.ysize,
          .dstXInBytes = c.dstPos.x * element,
          .dstY = c.dstPos.y,
          .dstZ = c.dstPos.z,
          .dstMemoryType = memoryTypeOf(c.dstArray, writesDevice(c.kind)),
          .dstDevice = addressOf(c.dstPtr.ptr),
          .dstArray = toDriver(c.dstArray),
          .dstPitch = c.dstPtr.pitch,
          .dstHeight = c.dstPtr.ysize,
          .WidthInBytes = c.extent.width * element,
          .Height = c.extent.height,
          .Depth = c.extent.depth};
}

cudaMemcpy3DParms toRuntime(const CUDA_MEMCPY3D& c) {
  const auto pointer = [](CUmemorytype type, const void* host, CUdeviceptr device) {
    if (type == CU_MEMORYTYPE_HOST) return const_cast<void*>(host);
    return type == CU_MEMORYTYPE_ARRAY ? nullptr : pointerTo(device);
  };
  CUarray to = c.dstMemoryType == CU_MEMORYTYPE_ARRAY ? c.dstArray : nullptr;
  CUarray from = c.srcMemoryType == CU_MEMORYTYPE_ARRAY ? c.srcArray : nullptr;
  const size_t element = elementBytesOf(to, from);
  const auto isOnDevice = [](CUmemorytype type) {
    return type == CU_MEMORYTYPE_DEVICE || type == CU_MEMORYTYPE_ARRAY;
  };
  const bool isUnified =
      c.srcMemoryType == CU_MEMORYTYPE_UNIFIED && c.dstMemoryType == CU_MEMORYTYPE_UNIFIED;
  const int direction = 2 * isOnDevice(c.srcMemoryType) + isOnDevice(c.dstMemoryType);
  return {.srcArray = reinterpret_cast<cudaArray_t>(from),
          .srcPos = {c.srcXInBytes / element, c.srcY, c.srcZ},
          .srcPtr = {pointer(c.srcMemoryType, c.srcHost, c.srcDevice), c.srcPitch, 0, c.srcHeight},
          .dstArray = reinterpret_cast<cudaArray_t>(to),
          .dstPos = {c.dstXInBytes / element, c.dstY, c.dstZ},
          .dstPtr = {pointer(c.dstMemoryType, c.dstHost, c.dstDevice), c.dstPitch, 0, c.dstHeight},
          .extent = {c.WidthInBytes / element, c.Height, c.Depth},
          .kind = isUnified ? cudaMemcpyDefault : static_cast<cudaMemcpyKind>(direction)};
}

std::optional<core::Fill> makeFill(const BoxLayout& to, const Extent& extent, uint32_t value,
                                   uint32_t elementBytes) {
  if (extent.isEmpty()) return std::nullopt;
  require(to.address % elementBytes == 0 && (extent.rows == 1 || to.rowPitch % elementBytes == 0));
  return core::Fill{locate(to, extent, AccessRights::ReadWrite, /*isDevice=*/true), extent, value,
                    elementBytes};
}

void runCopy(std::optional<core::Copy> copy) {
  if (copy && !copy->to.isVisibleToHost() && !copy->from.isVisibleToHost() &&
      copy->to.allocation->device != copy->from.allocation->device)
    return runPeerCopy(std::move(copy));
  const std::shared_ptr<core::Stream> ordered = stream(nullptr);
  if (copy) ordered->copy(*std::move(copy), core::Stream::Call::Synchronous);
}

void runPeerCopy(std::optional<core::Copy> copy) {
  const std::shared_ptr<core::Stream> ordered = stream(nullptr);
  if (!copy) return;
  bool crosses = false;
  for (const core::TransferBox* side : {&copy->to, &copy->from}) {
    const std::shared_ptr<core::Context> owner =
        side->isPageable() ? nullptr : side->allocation->context.lock();
    if (!owner || owner.get() == &ordered->context()) continue;
    owner->synchronize();
    crosses = true;
  }
  ordered->copy(*std::move(copy), core::Stream::Call::Synchronous);
  if (crosses) ordered->context().synchronize();
}

void runCopy(std::optional<core::Copy> copy, CUstream handle) {
  const std::shared_ptr<core::Stream> ordered = stream(handle);
  if (copy) ordered->copy(*std::move(copy), core::Stream::Call::Asynchronous);
}

}  // namespace hostwarp::api
