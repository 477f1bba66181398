// libs: -lcuda
// Arrays, their copies, and texture and surface objects through the driver API.
#include <numeric>

#include "api_check.h"

__global__ void sample(CUtexObject texture, float* out) { out[threadIdx.x] = tex2D<float>(texture, threadIdx.x, 1); }
__global__ void mark(CUsurfObject surface) { surf2Dwrite((unsigned char)255, surface, 1, 1); }

static CUarray array_of(CUDA_ARRAY3D_DESCRIPTOR description) {
  CUarray array;
  MUST(cuArray3DCreate(&array, &description));
  return array;
}

static void creation() {
  CUarray array;
  const auto create = [&](CUDA_ARRAY_DESCRIPTOR description) { return cuArrayCreate(&array, &description); };
  show("no width", create({0, 4, CU_AD_FORMAT_FLOAT, 1}));
  show("three channels", create({4, 4, CU_AD_FORMAT_FLOAT, 3}));
  show("unknown format", create({4, 4, CUarray_format(7), 1}));
  show("channels against the format", create({4, 4, CU_AD_FORMAT_UNORM_INT8X2, 1}));
  MUST(create({4, 3, CU_AD_FORMAT_HALF, 2}));
  CUDA_ARRAY3D_DESCRIPTOR full;
  MUST(cuArray3DGetDescriptor(&full, array));
  show("2D array", full.Width, full.Height, full.Depth, int(full.Format), full.NumChannels, full.Flags);
  cudaChannelFormatDesc format;
  MUST(cudaGetChannelDesc(&format, reinterpret_cast<cudaArray_t>(array)));
  show("as the runtime sees it", format.x, format.y, format.z, int(format.f));
  MUST(cuArrayDestroy(array));
  CUDA_ARRAY_DESCRIPTOR flat;
  show("2D description of a 3D array", cuArrayGetDescriptor(&flat, array_of({4, 3, 2, CU_AD_FORMAT_FLOAT, 1})));
  show("no array", cuArrayDestroy(nullptr), cuArrayGetDescriptor(&flat, nullptr), cuMipmappedArrayDestroy(nullptr));
  CUmipmappedArray mipmap;
  MUST(cuMipmappedArrayCreate(&mipmap, &full, 2));
  MUST(cuMipmappedArrayGetLevel(&array, mipmap, 1));
  MUST(cuArrayGetDescriptor(&flat, array));
  show("second level", flat.Width, flat.Height);
  show("third level", cuMipmappedArrayGetLevel(&array, mipmap, 2));
  show("destroy the mipmap", cuMipmappedArrayDestroy(mipmap));
}

static void copies() {
  std::vector<int> values(16), back(8);
  std::iota(values.begin(), values.end(), 1);
  const CUarray a = array_of({8, 0, 0, CU_AD_FORMAT_SIGNED_INT32, 1}), b = array_of({8, 0, 0, CU_AD_FORMAT_SIGNED_INT32, 1});
  CUdeviceptr device;
  MUST(cuMemAlloc(&device, 32));
  MUST(cuMemcpyHtoA(a, 0, values.data(), 32));
  MUST(cuMemcpyAtoA(b, 0, a, 16, 16));
  MUST(cuMemcpyAtoD(device, a, 4, 16));
  MUST(cuMemcpyDtoA(b, 16, device, 16));
  MUST(cuMemcpyHtoAAsync(b, 28, &values[15], 4, 0));
  MUST(cuMemcpyAtoH(back.data(), b, 0, 32));
  show("1D copies", back);
  show("past the end", cuMemcpyHtoA(a, 4, values.data(), 32), cuMemcpyAtoHAsync(back.data(), a, 32, 4, 0));
  show("parts of elements", cuMemcpyHtoA(a, 2, values.data(), 4), cuMemcpyHtoA(a, 0, values.data(), 6));
  const CUarray square = array_of({4, 4, 0, CU_AD_FORMAT_SIGNED_INT32, 1});
  show("1D copies to a 2D array", cuMemcpyHtoA(square, 0, values.data(), 16), cuMemcpyHtoA(square, 0, values.data(), 64),
       cuMemcpyHtoA(square, 16, values.data(), 16));
  CUDA_MEMCPY2D copy = {};
  copy.srcMemoryType = CU_MEMORYTYPE_HOST;
  copy.srcHost = values.data();
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.WidthInBytes = 16;
  copy.Height = 4;
  show("2D copy to no array", cuMemcpy2D(&copy));
  copy.dstArray = square;
  MUST(cuMemcpy2D(&copy));

  CUDA_MEMCPY3D_BATCH_OP item = {};
  item.src.type = CU_MEMCPY_OPERAND_TYPE_ARRAY;
  item.src.op.array = {square, {1, 2, 0}};
  item.dst.type = CU_MEMCPY_OPERAND_TYPE_POINTER;
  item.dst.op.ptr = {device, 3, 2};
  item.extent = {2, 2, 1};
  item.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
  CUstream stream;
  MUST(cuStreamCreate(&stream, 0));
  show("batch, counted in elements", cuMemcpy3DBatchAsync(1, &item, 0, stream));
  show("which gives", download<int>(device, 5));
}

static void objects() {
  const unsigned char bytes[] = {0, 0, 0, 0, 51, 102, 153, 204};
  CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY};
  resource.res.array.hArray = array_of({4, 2, 0, CU_AD_FORMAT_UNSIGNED_INT8, 1, CUDA_ARRAY3D_SURFACE_LDST});
  MUST(cudaMemcpy2DToArray(reinterpret_cast<cudaArray_t>(resource.res.array.hArray), 0, 0, bytes, 4, 4, 2, cudaMemcpyDefault));
  CUsurfObject surface;
  MUST(cuSurfObjectCreate(&surface, &resource));
  mark<<<1, 1>>>(surface);
  CUDA_TEXTURE_DESC how = {};
  CUtexObject texture;
  MUST(cuTexObjectCreate(&texture, &resource, &how, nullptr));
  float* out = device_zeros<float>(4);
  sample<<<1, 4>>>(texture, out);
  show("integers are normalized by default", download(out, 4));
  CUDA_RESOURCE_DESC kept;
  MUST(cuTexObjectGetResourceDesc(&kept, texture));
  MUST(cuTexObjectGetTextureDesc(&how, texture));
  show("kept", kept.res.array.hArray == resource.res.array.hArray, how.flags, int(how.addressMode[0]));
  show("destroy", cuTexObjectDestroy(texture), cuSurfObjectDestroy(surface));
  show("destroy 0", cuTexObjectDestroy(0), cuSurfObjectDestroy(0));
  how.flags = CU_TRSF_READ_AS_INTEGER;
  how.filterMode = CU_TR_FILTER_MODE_LINEAR;
  show("filtered integers", cuTexObjectCreate(&texture, &resource, &how, nullptr));
  how = {};
  how.flags = 0x8000;
  show("unknown flag", cuTexObjectCreate(&texture, &resource, &how, nullptr));
  how.flags = 0;
  resource.flags = 1;
  show("resource flags", cuTexObjectCreate(&texture, &resource, &how, nullptr));
}

int main() {
  MUST(cudaFree(nullptr));
  creation();
  copies();
  objects();
}
