// The copies that are only for arrays. Those that take a description are in copies.cpp.
#include "api/channel_formats.h"
#include "api/current.h"
#include "api/entry.h"
#include "api/transfers.h"
#include "core/textures/array.h"

namespace hostwarp::api {
namespace {

using core::Array;
using core::BoxLayout;
using core::Copy;
using core::Extent;

// A place in an array's first slice. `x` counts bytes.
struct ArrayPosition {
  ArrayPosition(CUarray array, size_t x, size_t y = 0) : array(array), x(x), y(y) {}
  ArrayPosition(cudaArray_const_t array, size_t x, size_t y)
      : ArrayPosition(toDriver(array), x, y) {}

  CUarray array;
  size_t x, y;
};

// Each side of a copy is an ArrayPosition, or memory.

BoxLayout rectangleAt(const ArrayPosition& place, const Extent& extent) {
  return Array::get(place.array)->locate(place.x, place.y, 0, extent);
}

BoxLayout rectangleAt(const BoxLayout& memory, const Extent& extent) {
  requirePitch(memory.rowPitch, extent);
  return memory;
}

// In the runtime API, a linear run of bytes may wrap into the next row.
BoxLayout runAt(const ArrayPosition& place, size_t size) {
  const BoxLayout start = rectangleAt(place, {isRuntimeCall() ? 1 : size});
  require(size <= start.slicePitch - place.y * start.rowPitch - place.x);
  return start;
}

BoxLayout runAt(CUdeviceptr memory, size_t /*size*/) { return {memory}; }

template <class To, class From>
std::optional<Copy> rectangle(To to, From from, const Extent& extent, cudaMemcpyKind kind) {
  if (extent.isEmpty()) return std::nullopt;
  requireArrayDirection(kind, std::is_same_v<To, ArrayPosition>,
                        std::is_same_v<From, ArrayPosition>);
  return makeCopy(rectangleAt(to, extent), rectangleAt(from, extent), extent, kind);
}

template <class To, class From>
std::optional<Copy> run(To to, From from, size_t size, cudaMemcpyKind kind) {
  if (size == 0) return std::nullopt;
  requireArrayDirection(kind, std::is_same_v<To, ArrayPosition>,
                        std::is_same_v<From, ArrayPosition>);
  return makeCopy(runAt(to, size), runAt(from, size), {size}, kind);
}

}  // namespace

HOSTWARP_API(cudaMemcpy2DToArray, cudaArray_t to, size_t x, size_t y, const void* from,
             size_t pitch, size_t rowBytes, size_t rows, cudaMemcpyKind kind) {
  runCopy(rectangle(ArrayPosition(to, x, y), BoxLayout{addressOf(from), pitch}, {rowBytes, rows},
                    kind));
}

HOSTWARP_API(cudaMemcpy2DToArrayAsync, cudaArray_t to, size_t x, size_t y, const void* from,
             size_t pitch, size_t rowBytes, size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
  runCopy(
      rectangle(ArrayPosition(to, x, y), BoxLayout{addressOf(from), pitch}, {rowBytes, rows}, kind),
      stream);
}

HOSTWARP_API(cudaMemcpy2DFromArray, void* to, size_t pitch, cudaArray_const_t from, size_t x,
             size_t y, size_t rowBytes, size_t rows, cudaMemcpyKind kind) {
  runCopy(rectangle(BoxLayout{addressOf(to), pitch}, ArrayPosition(from, x, y), {rowBytes, rows},
                    kind));
}

HOSTWARP_API(cudaMemcpy2DFromArrayAsync, void* to, size_t pitch, cudaArray_const_t from, size_t x,
             size_t y, size_t rowBytes, size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
  runCopy(
      rectangle(BoxLayout{addressOf(to), pitch}, ArrayPosition(from, x, y), {rowBytes, rows}, kind),
      stream);
}

HOSTWARP_API(cudaMemcpy2DArrayToArray, cudaArray_t to, size_t toX, size_t toY,
             cudaArray_const_t from, size_t fromX, size_t fromY, size_t rowBytes, size_t rows,
             cudaMemcpyKind kind) {
  runCopy(rectangle(ArrayPosition(to, toX, toY), ArrayPosition(from, fromX, fromY),
                    {rowBytes, rows}, kind));
}

HOSTWARP_API(cudaMemcpyToArray, cudaArray_t to, size_t x, size_t y, const void* from, size_t size,
             cudaMemcpyKind kind) {
  runCopy(run(ArrayPosition(to, x, y), addressOf(from), size, kind));
}

HOSTWARP_API(cudaMemcpyToArrayAsync, cudaArray_t to, size_t x, size_t y, const void* from,
             size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  runCopy(run(ArrayPosition(to, x, y), addressOf(from), size, kind), stream);
}

HOSTWARP_API(cudaMemcpyFromArray, void* to, cudaArray_const_t from, size_t x, size_t y, size_t size,
             cudaMemcpyKind kind) {
  runCopy(run(addressOf(to), ArrayPosition(from, x, y), size, kind));
}

HOSTWARP_API(cudaMemcpyFromArrayAsync, void* to, cudaArray_const_t from, size_t x, size_t y,
             size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  runCopy(run(addressOf(to), ArrayPosition(from, x, y), size, kind), stream);
}

HOSTWARP_API(cudaMemcpyArrayToArray, cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
             size_t fromX, size_t fromY, size_t size, cudaMemcpyKind kind) {
  runCopy(run(ArrayPosition(to, toX, toY), ArrayPosition(from, fromX, fromY), size, kind));
}

HOSTWARP_API(cuMemcpyHtoA, CUarray to, size_t x, const void* from, size_t size) {
  runCopy(run(ArrayPosition(to, x), addressOf(from), size, cudaMemcpyHostToDevice));
}

HOSTWARP_API(cuMemcpyHtoAAsync, CUarray to, size_t x, const void* from, size_t size,
             CUstream stream) {
  runCopy(run(ArrayPosition(to, x), addressOf(from), size, cudaMemcpyHostToDevice), stream);
}

HOSTWARP_API(cuMemcpyAtoH, void* to, CUarray from, size_t x, size_t size) {
  runCopy(run(addressOf(to), ArrayPosition(from, x), size, cudaMemcpyDeviceToHost));
}

HOSTWARP_API(cuMemcpyAtoHAsync, void* to, CUarray from, size_t x, size_t size, CUstream stream) {
  runCopy(run(addressOf(to), ArrayPosition(from, x), size, cudaMemcpyDeviceToHost), stream);
}

HOSTWARP_API(cuMemcpyDtoA, CUarray to, size_t x, CUdeviceptr from, size_t size) {
  runCopy(run(ArrayPosition(to, x), from, size, cudaMemcpyDeviceToDevice));
}

HOSTWARP_API(cuMemcpyAtoD, CUdeviceptr to, CUarray from, size_t x, size_t size) {
  runCopy(run(to, ArrayPosition(from, x), size, cudaMemcpyDeviceToDevice));
}

HOSTWARP_API(cuMemcpyAtoA, CUarray to, size_t toX, CUarray from, size_t fromX, size_t size) {
  runCopy(run(ArrayPosition(to, toX), ArrayPosition(from, fromX), size, cudaMemcpyDeviceToDevice));
}

}  // namespace hostwarp::api
