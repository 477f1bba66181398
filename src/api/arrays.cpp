// Making arrays and mipmapped arrays, and asking about them.
#include "api/channel_formats.h"
#include "api/current.h"
#include "api/entry.h"
#include "core/streams/capture.h"
#include "core/textures/array.h"

namespace hostwarp::api {
namespace {

using core::Array;
using core::ArrayShape;
using core::MipmappedArray;

// The two APIs give their flags the same values.
ArrayShape shapeOf(const cudaChannelFormatDesc* channels, const cudaExtent& extent,
                   unsigned flags) {
  const core::TexelFormat& format = formatOf(in(channels));
  return {{extent.width, extent.height, extent.depth, format.code, format.channels, flags}};
}

ArrayShape shapeOf(CUarray array) { return Array::get(array)->shape(); }

template <class T, class Handle>
void destroy(Handle handle) {
  context();
  core::captures().requireUnsafeCallAllowed();
  if (handle || !isRuntimeCall()) T::get(handle)->destroy();
}

// For queries that only sparse, deferred and planar arrays can answer. We support none of those.
template <class T, class Handle>
void refuseQuery(Handle handle) {
  T::get(handle);
  fail(CUDA_ERROR_INVALID_VALUE);
}

}  // namespace

HOSTWARP_API(cuArray3DCreate, CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  CUarray& result = out(array);
  result = Array::create(context(), {in(shape)});
}

HOSTWARP_API(cuArrayCreate, CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
  const ArrayShape full{{in(shape).Width, shape->Height, 0, shape->Format, shape->NumChannels}};
  body::cuArray3DCreate(array, &full);
}

HOSTWARP_API(cudaMalloc3DArray, cudaArray_t* array, const cudaChannelFormatDesc* channels,
             cudaExtent extent, unsigned flags) {
  out(array) = nullptr;
  *array =
      reinterpret_cast<cudaArray_t>(Array::create(context(), shapeOf(channels, extent, flags)));
}

HOSTWARP_API(cudaMallocArray, cudaArray_t* array, const cudaChannelFormatDesc* channels,
             size_t width, size_t height, unsigned flags) {
  body::cudaMalloc3DArray(array, channels, {width, height, 0}, flags);
}

HOSTWARP_API(cuArrayDestroy, CUarray array) { destroy<Array>(array); }
HOSTWARP_ALIAS(cudaFreeArray, cuArrayDestroy);

HOSTWARP_API(cuArray3DGetDescriptor, CUDA_ARRAY3D_DESCRIPTOR* result, CUarray array) {
  out(result) = shapeOf(array);
}

HOSTWARP_API(cuArrayGetDescriptor, CUDA_ARRAY_DESCRIPTOR* result, CUarray array) {
  const ArrayShape shape = shapeOf(array);
  out(result) = {shape.Width, shape.Height, shape.Format, shape.NumChannels};
}

HOSTWARP_API(cudaArrayGetInfo, cudaChannelFormatDesc* channels, cudaExtent* extent, unsigned* flags,
             cudaArray_t array) {
  const ArrayShape shape = shapeOf(toDriver(array));
  setIfGiven(channels, toRuntime(shape.format()));
  setIfGiven(extent, {shape.Width, shape.Height, shape.Depth});
  setIfGiven(flags, shape.Flags);
}

HOSTWARP_API(cudaGetChannelDesc, cudaChannelFormatDesc* channels, cudaArray_const_t array) {
  out(channels) = toRuntime(shapeOf(toDriver(array)).format());
}

// Mipmapped arrays.

HOSTWARP_API(cuMipmappedArrayCreate, CUmipmappedArray* mipmap, const CUDA_ARRAY3D_DESCRIPTOR* shape,
             unsigned levels) {
  CUmipmappedArray& result = out(mipmap);
  result = MipmappedArray::create(context(), {in(shape)}, levels);
}

HOSTWARP_API(cudaMallocMipmappedArray, cudaMipmappedArray_t* mipmap,
             const cudaChannelFormatDesc* channels, cudaExtent extent, unsigned levels,
             unsigned flags) {
  out(mipmap) = nullptr;
  *mipmap = reinterpret_cast<cudaMipmappedArray_t>(
      MipmappedArray::create(context(), shapeOf(channels, extent, flags), levels));
}

HOSTWARP_API(cuMipmappedArrayDestroy, CUmipmappedArray mipmap) { destroy<MipmappedArray>(mipmap); }
HOSTWARP_ALIAS(cudaFreeMipmappedArray, cuMipmappedArrayDestroy);

HOSTWARP_API(cuMipmappedArrayGetLevel, CUarray* array, CUmipmappedArray mipmap, unsigned level) {
  const std::shared_ptr<MipmappedArray> whole = MipmappedArray::get(mipmap);
  require(level < whole->levels().size());
  out(array) = whole->levels()[level]->handle();
}
HOSTWARP_ALIAS(cudaGetMipmappedArrayLevel, cuMipmappedArrayGetLevel);

// Queries for unsupported kinds of array.

HOSTWARP_API(cuArrayGetPlane, CUarray*, CUarray array, unsigned) { refuseQuery<Array>(array); }
HOSTWARP_ALIAS(cudaArrayGetPlane, cuArrayGetPlane);

HOSTWARP_API(cuArrayGetSparseProperties, CUDA_ARRAY_SPARSE_PROPERTIES*, CUarray array) {
  refuseQuery<Array>(array);
}
HOSTWARP_ALIAS(cudaArrayGetSparseProperties, cuArrayGetSparseProperties);

HOSTWARP_API(cuArrayGetMemoryRequirements, CUDA_ARRAY_MEMORY_REQUIREMENTS*, CUarray array,
             CUdevice) {
  refuseQuery<Array>(array);
}
HOSTWARP_ALIAS(cudaArrayGetMemoryRequirements, cuArrayGetMemoryRequirements);

HOSTWARP_API(cuMipmappedArrayGetSparseProperties, CUDA_ARRAY_SPARSE_PROPERTIES*,
             CUmipmappedArray mipmap) {
  refuseQuery<MipmappedArray>(mipmap);
}
HOSTWARP_ALIAS(cudaMipmappedArrayGetSparseProperties, cuMipmappedArrayGetSparseProperties);

HOSTWARP_API(cuMipmappedArrayGetMemoryRequirements, CUDA_ARRAY_MEMORY_REQUIREMENTS*,
             CUmipmappedArray mipmap, CUdevice) {
  refuseQuery<MipmappedArray>(mipmap);
}
HOSTWARP_ALIAS(cudaMipmappedArrayGetMemoryRequirements, cuMipmappedArrayGetMemoryRequirements);

}  // namespace hostwarp::api
