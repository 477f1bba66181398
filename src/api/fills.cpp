// Fills of linear memory.
#include "api/current.h"
#include "api/entry.h"
#include "api/transfers.h"
#include "core/streams/stream.h"

namespace hostwarp::api {
namespace {

using core::Fill;
using core::Stream;

template <class Element>
std::optional<Fill> rectangle(CUdeviceptr to, size_t pitch, Element value, size_t width,
                              size_t rows) {
  require(width <= SIZE_MAX / sizeof value);
  return makeFill({to, pitch}, {width * sizeof value, rows}, value, sizeof value);
}

template <class Element>
std::optional<Fill> linear(CUdeviceptr to, Element value, size_t count) {
  return rectangle(to, 0, value, count, 1);
}

std::optional<Fill> box(const cudaPitchedPtr& to, unsigned char value, const cudaExtent& extent) {
  return makeFill({addressOf(to.ptr), to.pitch, to.pitch * to.ysize},
                  {extent.width, extent.height, extent.depth}, value, sizeof value);
}

void runFill(std::optional<Fill> fill) {
  const std::shared_ptr<Stream> ordered = stream(nullptr);
  if (fill) ordered->fill(*std::move(fill), Stream::Call::Synchronous);
}

void runFill(std::optional<Fill> fill, CUstream handle) {
  const std::shared_ptr<Stream> ordered = stream(handle);
  if (fill) ordered->fill(*std::move(fill), Stream::Call::Asynchronous);
}

}  // namespace

HOSTWARP_API(cudaMemset, void* to, int value, size_t size) {
  runFill(linear<unsigned char>(addressOf(to), value, size));
}

HOSTWARP_API(cudaMemsetAsync, void* to, int value, size_t size, cudaStream_t stream) {
  runFill(linear<unsigned char>(addressOf(to), value, size), stream);
}

HOSTWARP_API(cudaMemset2D, void* to, size_t pitch, int value, size_t width, size_t rows) {
  runFill(rectangle<unsigned char>(addressOf(to), pitch, value, width, rows));
}

HOSTWARP_API(cudaMemset2DAsync, void* to, size_t pitch, int value, size_t width, size_t rows,
             cudaStream_t stream) {
  runFill(rectangle<unsigned char>(addressOf(to), pitch, value, width, rows), stream);
}

HOSTWARP_API(cudaMemset3D, cudaPitchedPtr to, int value, cudaExtent extent) {
  runFill(box(to, value, extent));
}

HOSTWARP_API(cudaMemset3DAsync, cudaPitchedPtr to, int value, cudaExtent extent,
             cudaStream_t stream) {
  runFill(box(to, value, extent), stream);
}

#define HOSTWARP_DRIVER_FILLS(bits, Element)                                                 \
  HOSTWARP_API(cuMemsetD##bits, CUdeviceptr to, Element value, size_t count) {               \
    runFill(linear(to, value, count));                                                       \
  }                                                                                          \
  HOSTWARP_API(cuMemsetD##bits##Async, CUdeviceptr to, Element value, size_t count,          \
               CUstream stream) {                                                            \
    runFill(linear(to, value, count), stream);                                               \
  }                                                                                          \
  HOSTWARP_API(cuMemsetD2D##bits, CUdeviceptr to, size_t pitch, Element value, size_t width, \
               size_t rows) {                                                                \
    runFill(rectangle(to, pitch, value, width, rows));                                       \
  }                                                                                          \
  HOSTWARP_API(cuMemsetD2D##bits##Async, CUdeviceptr to, size_t pitch, Element value,        \
               size_t width, size_t rows, CUstream stream) {                                 \
    runFill(rectangle(to, pitch, value, width, rows), stream);                               \
  }

HOSTWARP_DRIVER_FILLS(8, unsigned char)
HOSTWARP_DRIVER_FILLS(16, unsigned short)
HOSTWARP_DRIVER_FILLS(32, unsigned)

}  // namespace hostwarp::api
