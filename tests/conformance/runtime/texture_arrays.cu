// Arrays: which shapes and formats exist, what they report, and every way to copy to and from them.
#include <numeric>

#include "api_check.h"

static const cudaChannelFormatDesc kInt = {32, 0, 0, 0, cudaChannelFormatKindSigned};

static void describe(const std::string& label, cudaError_t status, cudaArray_t array) {
  if (status != cudaSuccess) return show(label, status);
  cudaChannelFormatDesc f;
  cudaExtent e;
  unsigned flags;
  MUST(cudaArrayGetInfo(&f, &e, &flags, array));
  show(label, f.x, f.y, f.z, f.w, int(f.f), "extent", e.width, e.height, e.depth, "flags", flags);
}

static void shapes() {
  const unsigned layered = cudaArrayLayered, cube = cudaArrayCubemap, gather = cudaArrayTextureGather;
  const size_t cases[][4] = {
      {0, 0, 0, 0},        {0, 4, 0, 0},           {4, 0, 0, 0},          {4, 0, 3, 0},
      {4, 1, 1, 0},        {4, 0, 3, layered},     {4, 4, 0, layered},    {4, 4, 2049, layered},
      {4, 4, 6, cube},     {4, 5, 6, cube},        {4, 4, 12, cube},      {4, 4, 12, cube | layered},
      {4, 4, 0, gather},   {4, 0, 0, gather},      {4, 4, 4, gather},     {4, 4, 7, cube | layered},
      {4, 4, 0, 0x4000},   {131072, 0, 0, 0},      {131073, 0, 0, 0},     {4, 65537, 0, 0},
      {16385, 2, 2, 0},    {2, 2, 32768, 0},       {2, 2, 32769, 0},      {32769, 2, 2, layered},
      {32769, 2, 0, gather}, {32769, 0, 0, 2},     {4, 4, 2, layered | gather}, {4, 4, 0, 0x20}};
  for (const auto& c : cases) {
    cudaArray_t array = nullptr;
    const cudaError_t status = cudaMalloc3DArray(&array, &kInt, {c[0], c[1], c[2]}, c[3]);
    describe("shape " + as_text(std::vector<size_t>(c, c + 4)), status, array);
  }
  cudaArray_t array;
  show("plain array of no width", cudaMallocArray(&array, &kInt, 0, 4));
  show("plain array with layers", cudaMallocArray(&array, &kInt, 4, 4, layered));
  show("no result", cudaMallocArray(nullptr, &kInt, 4, 4));
  show("no format", cudaMallocArray(&array, nullptr, 4, 4));
}

static void formats() {
  const int cases[][5] = {{8, 0, 0, 0, 0},   {8, 8, 8, 8, 1},   {16, 16, 0, 0, 2}, {32, 32, 32, 32, 2}, {8, 0, 0, 0, 2},
                          {8, 16, 0, 0, 1},  {8, 0, 8, 0, 1},   {64, 0, 0, 0, 2},  {0, 0, 0, 0, 1},     {32, 0, 0, 0, 3},
                          {8, 8, 8, 0, 1},   {8, 0, 0, 0, 5},   {8, 8, 8, 8, 7},   {8, 8, 0, 0, 7},     {16, 16, 0, 0, 15},
                          {8, 8, 0, 0, 15},  {32, 0, 0, 0, 99}};
  for (const auto& c : cases) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc(c[0], c[1], c[2], c[3], cudaChannelFormatKind(c[4]));
    cudaArray_t array = nullptr;
    const cudaError_t status = cudaMallocArray(&array, &format, 4, 2);
    describe("format " + as_text(std::vector<int>(c, c + 5)), status, array);
  }
}

static void mipmaps() {
  const size_t cases[][5] = {{13, 5, 0, 0, 3}, {13, 5, 0, 0, 99}, {13, 5, 0, 0, 0}, {8, 0, 0, 0, 4},
                             {4, 2, 9, 0, 9},  {4, 2, 9, 1, 9},   {4, 4, 6, 4, 9},  {32769, 2, 0, 0, 2}};
  for (const auto& c : cases) {
    cudaMipmappedArray_t mipmap;
    cudaError_t status = cudaMallocMipmappedArray(&mipmap, &kInt, {c[0], c[1], c[2]}, c[4], c[3]);
    show("mipmap " + as_text(std::vector<size_t>(c, c + 5)), status);
    if (status != cudaSuccess) continue;
    for (unsigned i = 0; status == cudaSuccess; ++i) {
      cudaArray_t level = nullptr;
      status = cudaGetMipmappedArrayLevel(&level, mipmap, i);
      describe("  level", status, level);
    }
    MUST(cudaFreeMipmappedArray(mipmap));
  }
  cudaMipmappedArray_t mipmap;
  cudaArray_t first, again;
  MUST(cudaMallocMipmappedArray(&mipmap, &kInt, {8, 8, 0}, 2));
  MUST(cudaGetMipmappedArrayLevel(&first, mipmap, 1));
  MUST(cudaGetMipmappedArrayLevel(&again, mipmap, 1));
  show("a level has one handle", first == again);
  show("level of no mipmap", cudaGetMipmappedArrayLevel(&again, nullptr, 0));
  show("free a null mipmap", cudaFreeMipmappedArray(nullptr));
  show("free a level", cudaFreeArray(first));
}

static std::vector<int> values(64), zeros(64);

// Shows what a copy left in a 4 x 3 array, and clears it.
static void after(const char* label, cudaError_t status, cudaArray_t array) {
  std::vector<int> held(12);
  MUST(cudaMemcpy2DFromArray(held.data(), 16, array, 0, 0, 16, 3, cudaMemcpyDeviceToHost));
  show(label, status, held);
  MUST(cudaMemcpy2DToArray(array, 0, 0, zeros.data(), 16, 16, 3, cudaMemcpyHostToDevice));
}

static void flat_copies() {
  const auto up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost, across = cudaMemcpyDeviceToDevice;
  cudaArray_t a, b;
  MUST(cudaMallocArray(&a, &kInt, 4, 3));
  MUST(cudaMallocArray(&b, &kInt, 5, 3));
  const int* host = values.data();
  int* device = device_zeros<int>(64);
  MUST(cudaMemcpy(device, host, 256, up));
  MUST(cudaMemcpyToArray(b, 0, 0, host, 60, up));
  after("whole", cudaMemcpyToArray(a, 0, 0, host, 48, up), a);
  after("run over row ends", cudaMemcpyToArray(a, 8, 0, host, 28, up), a);
  after("run from the device", cudaMemcpyToArrayAsync(a, 4, 1, device, 8, across, 0), a);
  show("run past the end", cudaMemcpyToArray(a, 8, 0, host, 48, up));
  MUST(cudaMemcpyToArray(a, 0, 0, zeros.data(), 48, up));
  after("run between arrays", cudaMemcpyArrayToArray(a, 4, 0, b, 12, 0, 36), a);
  after("rectangle", cudaMemcpy2DToArray(a, 4, 1, host, 20, 8, 2, up), a);
  after("rectangle, default kind", cudaMemcpy2DToArrayAsync(a, 4, 1, device, 20, 8, 2, cudaMemcpyDefault, 0), a);
  after("rectangle between arrays", cudaMemcpy2DArrayToArray(a, 0, 1, b, 8, 0, 12, 2), a);
  after("part of an element", cudaMemcpy2DToArray(a, 0, 0, host, 16, 6, 1, up), a);
  after("offset inside an element", cudaMemcpy2DToArray(a, 1, 0, host, 16, 4, 1, up), a);
  after("narrow pitch", cudaMemcpy2DToArray(a, 0, 0, host, 8, 16, 2, up), a);
  after("narrow pitch, one row", cudaMemcpy2DToArray(a, 0, 0, host, 8, 16, 1, up), a);
  after("no pitch, one row", cudaMemcpy2DToArray(a, 0, 0, host, 0, 16, 1, up), a);
  after("too many rows", cudaMemcpy2DToArray(a, 0, 1, host, 16, 16, 3, up), a);
  after("nothing", cudaMemcpy2DToArray(a, 0, 0, host, 16, 0, 0, up), a);
  after("wrong direction", cudaMemcpy2DToArray(a, 0, 0, host, 16, 16, 1, down), a);
  after("host to host", cudaMemcpyToArray(a, 0, 0, host, 16, cudaMemcpyHostToHost), a);
  after("host memory called device", cudaMemcpy2DToArray(a, 0, 0, host, 16, 16, 1, across), a);
  after("arrays called host", cudaMemcpy2DArrayToArray(a, 0, 0, b, 0, 0, 4, 1, up), a);
  show("to no array", cudaMemcpy2DToArray(nullptr, 0, 0, host, 16, 16, 1, up));
  std::vector<int> back(8);
  MUST(cudaMemcpyFromArray(back.data(), b, 12, 0, 32, down));
  show("run from an array", back);
  MUST(cudaMemcpy2DFromArrayAsync(device, 16, b, 4, 1, 8, 2, across, 0));
  MUST(cudaMemcpyFromArrayAsync(device + 6, b, 16, 1, 8, across, 0));
  show("from an array to the device", download(device, 8));
  show("from an array, wrong direction", cudaMemcpy2DFromArray(back.data(), 16, b, 0, 0, 16, 1, up));
  cudaChannelFormatDesc format;
  show("format of no array", cudaGetChannelDesc(&format, nullptr));
  show("information on no array", cudaArrayGetInfo(&format, nullptr, nullptr, nullptr));
  show("no information wanted", cudaArrayGetInfo(nullptr, nullptr, nullptr, a));
  cudaArrayMemoryRequirements needs;
  cudaArraySparseProperties sparse;
  show("plane, requirements, sparse properties", cudaArrayGetPlane(&b, a, 0),
       cudaArrayGetMemoryRequirements(&needs, a, 0), cudaArrayGetSparseProperties(&sparse, a));
}

static void boxes() {
  cudaArray_t a, b, bytes;
  const cudaChannelFormatDesc byte = cudaCreateChannelDesc<char>();
  MUST(cudaMalloc3DArray(&a, &kInt, {4, 3, 2}));
  MUST(cudaMalloc3DArray(&b, &kInt, {2, 2, 2}, cudaArrayLayered));
  MUST(cudaMalloc3DArray(&bytes, &byte, {16, 3, 2}));
  const cudaPitchedPtr host = {values.data(), 16, 4, 3};
  const auto copy = [](cudaMemcpy3DParms parameters) { return cudaMemcpy3D(&parameters); };
  MUST(copy({nullptr, {}, host, a, {}, {}, {4, 3, 2}, cudaMemcpyHostToDevice}));
  MUST(copy({a, {1, 1, 0}, {}, b, {}, {}, {2, 2, 2}, cudaMemcpyDeviceToDevice}));
  std::vector<int> back(12);
  for (size_t x : {0, 1, 4}) {
    const cudaError_t status = copy({b, {}, {}, nullptr, {x, 0, 0}, {back.data(), 12, 3, 2}, {2, 2, 2}, cudaMemcpyDeviceToHost});
    show("box to column " + as_text(x), status, back);
  }
  show("box of the default kind", copy({b, {}, {}, nullptr, {}, {back.data(), 12, 3, 2}, {2, 2, 2}, cudaMemcpyDefault}));
  show("box too deep", copy({nullptr, {}, host, a, {0, 0, 1}, {}, {4, 3, 2}, cudaMemcpyHostToDevice}));
  show("box wider than the pitch", copy({nullptr, {}, {values.data(), 8, 2, 3}, a, {}, {}, {4, 3, 2}, cudaMemcpyHostToDevice}));
  show("box between element sizes", copy({a, {}, {}, bytes, {}, {}, {4, 3, 2}, cudaMemcpyDeviceToDevice}));
  show("box to an array called host", copy({nullptr, {}, host, a, {}, {}, {4, 3, 2}, cudaMemcpyHostToHost}));
  show("box from an array called host", copy({a, {}, {}, b, {}, {}, {2, 2, 2}, cudaMemcpyHostToDevice}));
  show("box from an array and a pointer", copy({a, {}, host, b, {}, {}, {2, 2, 2}, cudaMemcpyDefault}));
  show("rectangle of a 3D array", cudaMemcpy2DFromArray(back.data(), 16, a, 0, 0, 16, 3, cudaMemcpyDeviceToHost));
  show("which gives", back);
}

int main() {
  std::iota(values.begin(), values.end(), 1);
  shapes();
  formats();
  flat_copies();
  boxes();
  mipmaps();
}
