// The copies that are only for arrays. Those that take a description are in copies.cpp.
#include "api/channel_formats.h"
#include "api/current.h"
#include "api/entry.h"
#include "api/transfers.h"
#include "core/textures/array.h"

namespace hostwarp::api {
namespace {

using core::Array;
using core::Copy;
using core::Extent;
using core::Layout;

// A place in an array's first slice. `x` counts bytes.
struct Place {
  Place(CUarray array, size_t x, size_t y = 0) : array(array), x(x), y(y) {}
  Place(cudaArray_const_t array, size_t x, size_t y) : Place(toDriver(array), x, y) {}

  CUarray array;
  size_t x, y;
};

// Each side of a copy is a Place, or memory.

Layout rectangleAt(const Place& place, const Extent& extent) {
  return Array::get(place.array)->locate(place.x, place.y, 0, extent);
}

Layout rectangleAt(const Layout& memory, const Extent& extent) {
  requirePitch(memory.rowPitch, extent);
  return memory;
}

// In the runtime API, a linear run of bytes may wrap into the next row.
Layout runAt(const Place& place, size_t size) {
  const Layout start = rectangleAt(place, {isRuntimeCall() ? 1 : size});
  require(size <= start.slicePitch - place.y * start.rowPitch - place.x);
  return start;
}

Layout runAt(CUdeviceptr memory, size_t /*size*/) { return {memory}; }

template <class To, class From>
std::optional<Copy> rectangle(To to, From from, const Extent& extent, cudaMemcpyKind kind) {
  if (extent.isEmpty()) return std::nullopt;
  requireArrayDirection(kind, std::is_same_v<To, Place>, std::is_same_v<From, Place>);
  return makeCopy(rectangleAt(to, extent), rectangleAt(from, extent), extent, kind);
}

template <class To, class From>
std::optional<Copy> run(To to, From from, size_t size, cudaMemcpyKind kind) {
  if (size == 0) return std::nullopt;
  requireArrayDirection(kind, std::is_same_v<To, Place>, std::is_same_v<From, Place>);
  return makeCopy(runAt(to, size), runAt(from, size), {size}, kind);
}

}  // namespace

HOSTWARP_API(cudaMemcpy2DToArray, cudaArray_t to, size_t x, size_t y, const void* from,
             size_t pitch, size_t rowBytes, size_t rows, cudaMemcpyKind kind) {
  runCopy(rectangle(Place(to, x, y), Layout{addressOf(from), pitch}, {rowBytes, rows}, kind));
}

HOSTWARP_API(cudaMemcpy2DToArrayAsync, cudaArray_t to, size_t x, size_t y, const void* from,
             size_t pitch, size_t rowBytes, size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
  runCopy(rectangle(Place(to, x, y), Layout{addressOf(from), pitch}, {rowBytes, rows}, kind),
          stream);
}

HOSTWARP_API(cudaMemcpy2DFromArray, void* to, size_t pitch, cudaArray_const_t from, size_t x,
             size_t y, size_t rowBytes, size_t rows, cudaMemcpyKind kind) {
  runCopy(rectangle(Layout{addressOf(to), pitch}, Place(from, x, y), {rowBytes, rows}, kind));
}

HOSTWARP_API(cudaMemcpy2DFromArrayAsync, void* to, size_t pitch, cudaArray_const_t from, size_t x,
             size_t y, size_t rowBytes, size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
  runCopy(rectangle(Layout{addressOf(to), pitch}, Place(from, x, y), {rowBytes, rows}, kind),
          stream);
}

HOSTWARP_API(cudaMemcpy2DArrayToArray, cudaArray_t to, size_t toX, size_t toY,
             cudaArray_const_t from, size_t fromX, size_t fromY, size_t rowBytes, size_t rows,
             cudaMemcpyKind kind) {
  runCopy(rectangle(Place(to, toX, toY), Place(from, fromX, fromY), {rowBytes, rows}, kind));
}

HOSTWARP_API(cudaMemcpyToArray, cudaArray_t to, size_t x, size_t y, const void* from, size_t size,
             cudaMemcpyKind kind) {
  runCopy(run(Place(to, x, y), addressOf(from), size, kind));
}

HOSTWARP_API(cudaMemcpyToArrayAsync, cudaArray_t to, size_t x, size_t y, const void* from,
             size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  runCopy(run(Place(to, x, y), addressOf(from), size, kind), stream);
}

HOSTWARP_API(cudaMemcpyFromArray, void* to, cudaArray_const_t from, size_t x, size_t y, size_t size,
             cudaMemcpyKind kind) {
  runCopy(run(addressOf(to), Place(from, x, y), size, kind));
}

HOSTWARP_API(cudaMemcpyFromArrayAsync, void* to, cudaArray_const_t from, size_t x, size_t y,
             size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  runCopy(run(addressOf(to), Place(from, x, y), size, kind), stream);
}

HOSTWARP_API(cudaMemcpyArrayToArray, cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
             size_t fromX, size_t fromY, size_t size, cudaMemcpyKind kind) {
  runCopy(run(Place(to, toX, toY), Place(from, fromX, fromY), size, kind));
}

HOSTWARP_API(cuMemcpyHtoA, CUarray to, size_t x, const void* from, size_t size) {
  runCopy(run(Place(to, x), addressOf(from), size, cudaMemcpyHostToDevice));
}

HOSTWARP_API(cuMemcpyHtoAAsync, CUarray to, size_t x, const void* from, size_t size,
             CUstream stream) {
  runCopy(run(Place(to, x), addressOf(from), size, cudaMemcpyHostToDevice), stream);
}

HOSTWARP_API(cuMemcpyAtoH, void* to, CUarray from, size_t x, size_t size) {
  runCopy(run(addressOf(to), Place(from, x), size, cudaMemcpyDeviceToHost));
}

HOSTWARP_API(cuMemcpyAtoHAsync, void* to, CUarray from, size_t x, size_t size, CUstream stream) {
  runCopy(run(addressOf(to), Place(from, x), size, cudaMemcpyDeviceToHost), stream);
}

HOSTWARP_API(cuMemcpyDtoA, CUarray to, size_t x, CUdeviceptr from, size_t size) {
  runCopy(run(Place(to, x), from, size, cudaMemcpyDeviceToDevice));
}

HOSTWARP_API(cuMemcpyAtoD, CUdeviceptr to, CUarray from, size_t x, size_t size) {
  runCopy(run(to, Place(from, x), size, cudaMemcpyDeviceToDevice));
}

HOSTWARP_API(cuMemcpyAtoA, CUarray to, size_t toX, CUarray from, size_t fromX, size_t size) {
  runCopy(run(Place(to, toX), Place(from, fromX), size, cudaMemcpyDeviceToDevice));
}

}  // namespace hostwarp::api
