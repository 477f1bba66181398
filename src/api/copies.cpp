// Copies between linear memory, and those whose descriptions may also name arrays.
#include <bit>
#include <span>

#include "api/current.h"
#include "api/entry.h"
#include "api/transfers.h"
#include "core/contexts/context.h"
#include "core/textures/array.h"

namespace hostwarp::api {
namespace {

using core::Copy;

std::optional<Copy> linear(CUdeviceptr to, CUdeviceptr from, size_t size, cudaMemcpyKind kind) {
  return makeCopy({to}, {from}, {size}, kind);
}

std::optional<Copy> rectangle(void* to, size_t toPitch, const void* from, size_t fromPitch,
                              size_t rowBytes, size_t rows, cudaMemcpyKind kind) {
  requirePitch(toPitch, {rowBytes, rows});
  requirePitch(fromPitch, {rowBytes, rows});
  return makeCopy({addressOf(to), toPitch}, {addressOf(from), fromPitch}, {rowBytes, rows}, kind);
}

std::optional<Copy> box(const cudaMemcpy3DPeerParms& c) {
  core::Device::get(c.srcDevice);
  core::Device::get(c.dstDevice);
  return makeCopy(toDriver(cudaMemcpy3DParms{c.srcArray, c.srcPos, c.srcPtr, c.dstArray, c.dstPos,
                                             c.dstPtr, c.extent, cudaMemcpyDefault}));
}

std::optional<Copy> peerCopy(void* to, int toDevice, const void* from, int fromDevice,
                             size_t size) {
  core::Device::get(toDevice);
  core::Device::get(fromDevice);
  return linear(addressOf(to), addressOf(from), size, cudaMemcpyDeviceToDevice);
}

// The whole batch is checked before any of it is queued.
void runBatch(std::vector<std::optional<Copy>> copies, CUstream handle) {
  require(handle != CU_STREAM_LEGACY && (handle || caller().perThreadStream) && !copies.empty());
  for (std::optional<Copy>& copy : copies) runCopy(std::move(copy), handle);
}

CUarray arrayOf(const CUmemcpy3DOperand& operand) {
  return operand.type == CU_MEMCPY_OPERAND_TYPE_ARRAY ? operand.op.array.array : nullptr;
}

core::BoxLayout layoutOf(const CUmemcpy3DOperand& operand, const core::Extent& extent,
                         size_t elementBytes) {
  if (CUarray array = arrayOf(operand)) {
    const CUoffset3D& at = operand.op.array.offset;
    return core::Array::get(array)->locate(at.x * elementBytes, at.y, at.z, extent);
  }
  require(operand.type == CU_MEMCPY_OPERAND_TYPE_POINTER);
  const auto& memory = operand.op.ptr;
  const size_t pitch = memory.rowLength ? memory.rowLength * elementBytes : extent.rowBytes;
  return {memory.ptr, pitch, pitch * (memory.layerHeight ? memory.layerHeight : extent.rows)};
}

}  // namespace

HOSTWARP_API(cudaMemcpy, void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  runCopy(linear(addressOf(to), addressOf(from), size, kind));
}

HOSTWARP_API(cudaMemcpyAsync, void* to, const void* from, size_t size, cudaMemcpyKind kind,
             cudaStream_t stream) {
  runCopy(linear(addressOf(to), addressOf(from), size, kind), stream);
}

HOSTWARP_API(cuMemcpy, CUdeviceptr to, CUdeviceptr from, size_t size) {
  runCopy(linear(to, from, size, cudaMemcpyDefault));
}

HOSTWARP_API(cuMemcpyAsync, CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  runCopy(linear(to, from, size, cudaMemcpyDefault), stream);
}

HOSTWARP_API(cuMemcpyHtoD, CUdeviceptr to, const void* from, size_t size) {
  runCopy(linear(to, addressOf(from), size, cudaMemcpyHostToDevice));
}

HOSTWARP_API(cuMemcpyHtoDAsync, CUdeviceptr to, const void* from, size_t size, CUstream stream) {
  runCopy(linear(to, addressOf(from), size, cudaMemcpyHostToDevice), stream);
}

HOSTWARP_API(cuMemcpyDtoH, void* to, CUdeviceptr from, size_t size) {
  runCopy(linear(addressOf(to), from, size, cudaMemcpyDeviceToHost));
}

HOSTWARP_API(cuMemcpyDtoHAsync, void* to, CUdeviceptr from, size_t size, CUstream stream) {
  runCopy(linear(addressOf(to), from, size, cudaMemcpyDeviceToHost), stream);
}

HOSTWARP_API(cuMemcpyDtoD, CUdeviceptr to, CUdeviceptr from, size_t size) {
  runCopy(linear(to, from, size, cudaMemcpyDeviceToDevice));
}

HOSTWARP_API(cuMemcpyDtoDAsync, CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  runCopy(linear(to, from, size, cudaMemcpyDeviceToDevice), stream);
}

// Rectangles and boxes.

HOSTWARP_API(cudaMemcpy2D, void* to, size_t toPitch, const void* from, size_t fromPitch,
             size_t rowBytes, size_t rows, cudaMemcpyKind kind) {
  runCopy(rectangle(to, toPitch, from, fromPitch, rowBytes, rows, kind));
}

HOSTWARP_API(cudaMemcpy2DAsync, void* to, size_t toPitch, const void* from, size_t fromPitch,
             size_t rowBytes, size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
  runCopy(rectangle(to, toPitch, from, fromPitch, rowBytes, rows, kind), stream);
}

HOSTWARP_API(cuMemcpy2D, const CUDA_MEMCPY2D* copy) { runCopy(makeCopy(toDriver(in(copy)))); }
HOSTWARP_ALIAS(cuMemcpy2DUnaligned, cuMemcpy2D);

HOSTWARP_API(cuMemcpy2DAsync, const CUDA_MEMCPY2D* copy, CUstream stream) {
  runCopy(makeCopy(toDriver(in(copy))), stream);
}

HOSTWARP_API(cudaMemcpy3D, const cudaMemcpy3DParms* copy) { runCopy(makeCopy(toDriver(in(copy)))); }

HOSTWARP_API(cudaMemcpy3DAsync, const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  runCopy(makeCopy(toDriver(in(copy))), stream);
}

HOSTWARP_API(cuMemcpy3D, const CUDA_MEMCPY3D* copy) { runCopy(makeCopy(in(copy))); }

HOSTWARP_API(cuMemcpy3DAsync, const CUDA_MEMCPY3D* copy, CUstream stream) {
  runCopy(makeCopy(in(copy)), stream);
}
// CUDA_MEMCPY3D_PEER has its contexts where CUDA_MEMCPY3D has reserved fields.
HOSTWARP_ALIAS(cuMemcpy3DPeerAsync, cuMemcpy3DAsync);

// Between devices.

HOSTWARP_API(cudaMemcpyPeer, void* to, int toDevice, const void* from, int fromDevice,
             size_t size) {
  runPeerCopy(peerCopy(to, toDevice, from, fromDevice, size));
}

HOSTWARP_API(cudaMemcpyPeerAsync, void* to, int toDevice, const void* from, int fromDevice,
             size_t size, cudaStream_t stream) {
  runCopy(peerCopy(to, toDevice, from, fromDevice, size), stream);
}

HOSTWARP_API(cuMemcpyPeer, CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t size) {
  runPeerCopy(linear(to, from, size, cudaMemcpyDeviceToDevice));
}

HOSTWARP_API(cuMemcpyPeerAsync, CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t size,
             CUstream stream) {
  runCopy(linear(to, from, size, cudaMemcpyDeviceToDevice), stream);
}

HOSTWARP_API(cudaMemcpy3DPeer, const cudaMemcpy3DPeerParms* copy) { runPeerCopy(box(in(copy))); }

HOSTWARP_API(cudaMemcpy3DPeerAsync, const cudaMemcpy3DPeerParms* copy, cudaStream_t stream) {
  runCopy(box(in(copy)), stream);
}

HOSTWARP_API(cuMemcpy3DPeer, const CUDA_MEMCPY3D_PEER* copy) {
  runPeerCopy(makeCopy(std::bit_cast<CUDA_MEMCPY3D>(in(copy))));
}

// Batches. Their attributes only relax the order of single copies, so can be ignored.

HOSTWARP_API(cuMemcpyBatchAsync, CUdeviceptr* to, CUdeviceptr* from, size_t* sizes, size_t count,
             CUmemcpyAttributes* attributes, size_t* firstIndices, size_t attributeCount,
             CUstream stream) {
  require(to && from && sizes && attributes && firstIndices);
  require(attributeCount > 0 && attributeCount <= count && firstIndices[0] == 0);
  std::vector<std::optional<Copy>> copies(count);
  for (size_t i = 0; i < count; ++i)
    copies[i] = linear(to[i], from[i], sizes[i], cudaMemcpyDefault);
  runBatch(std::move(copies), stream);
}
HOSTWARP_ALIAS(cudaMemcpyBatchAsync, cuMemcpyBatchAsync);

HOSTWARP_API(cudaMemcpyBatchAsync_cuda12, CUdeviceptr* to, CUdeviceptr* from, size_t* sizes,
             size_t count, CUmemcpyAttributes* attributes, size_t* firstIndices,
             size_t attributeCount, size_t* failedIndex, CUstream stream) {
  setIfGiven(failedIndex, SIZE_MAX);
  body::cuMemcpyBatchAsync(to, from, sizes, count, attributes, firstIndices, attributeCount,
                           stream);
}
HOSTWARP_OLD_NAME(cuMemcpyBatchAsync, cudaMemcpyBatchAsync_cuda12);

HOSTWARP_API(cuMemcpy3DBatchAsync, size_t count, CUDA_MEMCPY3D_BATCH_OP* batch,
             unsigned long long flags, CUstream stream) {
  require(batch && flags == 0);
  std::vector<std::optional<Copy>> copies;
  for (const CUDA_MEMCPY3D_BATCH_OP& item : std::span(batch, count)) {
    const size_t element = elementBytesOf(arrayOf(item.dst), arrayOf(item.src));
    const core::Extent extent{item.extent.width * element, item.extent.height, item.extent.depth};
    copies.push_back(makeCopy(layoutOf(item.dst, extent, element),
                              layoutOf(item.src, extent, element), extent, cudaMemcpyDefault));
  }
  runBatch(std::move(copies), stream);
}
HOSTWARP_ALIAS(cudaMemcpy3DBatchAsync, cuMemcpy3DBatchAsync);

HOSTWARP_API(cudaMemcpy3DBatchAsync_cuda12, size_t count, CUDA_MEMCPY3D_BATCH_OP* batch,
             size_t* failedIndex, unsigned long long flags, CUstream stream) {
  setIfGiven(failedIndex, SIZE_MAX);
  body::cuMemcpy3DBatchAsync(count, batch, flags, stream);
}
HOSTWARP_OLD_NAME(cuMemcpy3DBatchAsync, cudaMemcpy3DBatchAsync_cuda12);

}  // namespace hostwarp::api
