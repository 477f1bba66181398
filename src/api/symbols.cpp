// The runtime's access to __device__, __constant__ and __managed__ variables.
#include "api/symbols.h"

#include "api/current.h"
#include "api/entry.h"
#include "api/registration.h"

namespace hostwarp::api {
namespace {

core::BoxLayout partOf(const void* symbol, size_t size, size_t offset) {
  const core::Range range = variable(symbol);
  require(offset <= range.size && size <= range.size - offset);
  return {range.begin + offset};
}

void requireDirection(cudaMemcpyKind kind, cudaMemcpyKind withHost) {
  require(kind == withHost || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
}

}  // namespace

std::optional<core::Copy> copyToSymbol(const void* symbol, const void* from, size_t size,
                                       size_t offset, cudaMemcpyKind kind) {
  const core::BoxLayout to = partOf(symbol, size, offset);
  requireDirection(kind, cudaMemcpyHostToDevice);
  return makeCopy(to, {addressOf(from)}, {size}, kind);
}

std::optional<core::Copy> copyFromSymbol(void* to, const void* symbol, size_t size, size_t offset,
                                         cudaMemcpyKind kind) {
  const core::BoxLayout from = partOf(symbol, size, offset);
  requireDirection(kind, cudaMemcpyDeviceToHost);
  return makeCopy({addressOf(to)}, from, {size}, kind);
}

HOSTWARP_API(cudaGetSymbolAddress, void** pointer, const void* symbol) {
  out(pointer) = pointerTo(variable(symbol).begin);
}

HOSTWARP_API(cudaGetSymbolSize, size_t* size, const void* symbol) {
  out(size) = variable(symbol).size;
}

HOSTWARP_API(cudaMemcpyToSymbol, const void* symbol, const void* from, size_t size, size_t offset,
             cudaMemcpyKind kind) {
  runCopy(copyToSymbol(symbol, from, size, offset, kind));
}

HOSTWARP_API(cudaMemcpyToSymbolAsync, const void* symbol, const void* from, size_t size,
             size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  runCopy(copyToSymbol(symbol, from, size, offset, kind), stream);
}

HOSTWARP_API(cudaMemcpyFromSymbol, void* to, const void* symbol, size_t size, size_t offset,
             cudaMemcpyKind kind) {
  runCopy(copyFromSymbol(to, symbol, size, offset, kind));
}

HOSTWARP_API(cudaMemcpyFromSymbolAsync, void* to, const void* symbol, size_t size, size_t offset,
             cudaMemcpyKind kind, cudaStream_t stream) {
  runCopy(copyFromSymbol(to, symbol, size, offset, kind), stream);
}

}  // namespace hostwarp::api
