// Texture objects. The error codes and sizes are an H200's, but for what we refuse and for stale
// arrays.
#include <array>
#include <bit>
#include <numeric>

#include "support.h"

namespace {

constexpr cudaChannelFormatDesc kFloat{32, 0, 0, 0, cudaChannelFormatKindFloat};
constexpr cudaChannelFormatDesc kByte{8, 0, 0, 0, cudaChannelFormatKindUnsigned};

using Words = std::array<unsigned, 4>;

// Queues a kernel whose instructions read the object in %t and leave their results in %r0 to %r3.
Words* start(const std::string& instructions, cudaTextureObject_t object,
             CUstream stream = nullptr) {
  const std::string text = R"(.version 8.0 .target sm_90 .address_size 64
    .entry run(.param .u64 object, .param .u64 out) {
      .reg .b32 %r<4>; .reg .b64 %t, %out; .reg .pred %p;
      ld.param.u64 %t, [object]; ld.param.u64 %out, [out];
      mov.b32 %r0, 0; mov.b32 %r1, 0; mov.b32 %r2, 0; mov.b32 %r3, 0;)" +
                           instructions + "st.global.v4.b32 [%out], {%r0, %r1, %r2, %r3}; }";
  Words* out = nullptr;
  EXPECT_OK(cudaMallocHost(reinterpret_cast<void**>(&out), sizeof *out));
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  EXPECT_OK(cuModuleLoadData(&module, text.c_str()));
  EXPECT_OK(cuModuleGetFunction(&function, module, "run"));
  void* arguments[] = {&object, static_cast<void*>(&out)};
  EXPECT_OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr));
  return out;
}

Words run(const std::string& instructions, cudaTextureObject_t object) {
  const Words* out = start(instructions, object);
  EXPECT_OK(cudaDeviceSynchronize());
  return *out;
}

Words sizeOf(cudaTextureObject_t texture) {
  return run(
      "txq.width.b32 %r0, [%t]; txq.height.b32 %r1, [%t]; txq.depth.b32 %r2, [%t];"
      "txq.level.width.b32 %r3, [%t], 1;",
      texture);
}

cudaResourceDesc newArray(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
  cudaResourceDesc resource{cudaResourceTypeArray};
  EXPECT_OK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
  return resource;
}

cudaResourceDesc linear(void* memory, size_t bytes) {
  return {cudaResourceTypeLinear, {.linear = {memory, kFloat, bytes}}};
}

cudaResourceDesc pitched(void* memory, size_t pitch) {
  return {cudaResourceTypePitch2D, {.pitch2D = {memory, kFloat, 5, 3, pitch}}};
}

cudaError_t tryTexture(cudaResourceDesc resource, cudaTextureDesc sampling = {},
                       const cudaResourceViewDesc* view = nullptr) {
  cudaTextureObject_t texture = 0;
  return cudaCreateTextureObject(&texture, &resource, &sampling, view);
}

cudaTextureObject_t newTexture(cudaResourceDesc resource, cudaTextureDesc sampling = {},
                               const cudaResourceViewDesc* view = nullptr) {
  cudaTextureObject_t texture = 0;
  EXPECT_OK(cudaCreateTextureObject(&texture, &resource, &sampling, view));
  return texture;
}

TEST(Textures, NeedAlignedMemory) {
  auto* memory = static_cast<char*>(deviceZeros(4096));
  EXPECT_OK(tryTexture(linear(memory + 512, 64)));
  EXPECT_EQ(tryTexture(linear(memory + 256, 64)), cudaErrorInvalidValue);
  EXPECT_EQ(tryTexture(linear(nullptr, 64)), cudaErrorInvalidValue);
  EXPECT_EQ(tryTexture(linear(memory, size_t{1} << 33)), cudaErrorInvalidValue);
  EXPECT_OK(tryTexture(pitched(memory, 32)));
  EXPECT_EQ(tryTexture(pitched(memory, 48)), cudaErrorInvalidValue);
}

TEST(Textures, RefuseSettingsThatDoNotFit) {
  const cudaResourceDesc floats = newArray(kFloat, {6, 5, 0});
  EXPECT_EQ(tryTexture(floats, {.readMode = cudaReadModeNormalizedFloat}),
            cudaErrorInvalidNormSetting);
  EXPECT_EQ(
      tryTexture(newArray({8, 0, 0, 0, cudaChannelFormatKindUnsignedNormalized8X1}, {4, 0, 0})),
      cudaErrorInvalidNormSetting);
  EXPECT_EQ(tryTexture(floats, {.seamlessCubemap = 1}), cudaErrorInvalidValue);
  EXPECT_EQ(tryTexture({cudaResourceTypeArray}), cudaErrorInvalidResourceHandle);
}

TEST(Textures, ReportWhatTheyWereMadeWith) {
  void* memory = deviceZeros(512);
  cudaResourceDesc resource;
  EXPECT_OK(cudaGetTextureObjectResourceDesc(&resource, newTexture(linear(memory, 402))));
  EXPECT_EQ(resource.res.linear.devPtr, memory);
  EXPECT_EQ(resource.res.linear.desc.f, cudaChannelFormatKindFloat);
  EXPECT_EQ(resource.res.linear.sizeInBytes, 402U);

  const cudaTextureDesc given{.addressMode = {cudaAddressModeMirror},
                              .filterMode = cudaFilterModeLinear,
                              .readMode = cudaReadModeNormalizedFloat,
                              .sRGB = 1,
                              .maxAnisotropy = 40,
                              .mipmapLevelBias = 0.3f};
  const cudaTextureObject_t texture = newTexture(newArray(kByte, {6, 5, 0}), given);
  cudaTextureDesc kept;
  EXPECT_OK(cudaGetTextureObjectTextureDesc(&kept, texture));
  using Bytes = std::array<char, sizeof kept>;
  EXPECT_EQ(std::bit_cast<Bytes>(kept), std::bit_cast<Bytes>(given));
  EXPECT_OK(cudaDestroyTextureObject(texture));
  EXPECT_EQ(cudaGetTextureObjectTextureDesc(&kept, texture), cudaErrorInvalidValue);
  EXPECT_OK(cudaDestroyTextureObject(texture));
}

TEST(Textures, TellKernelsTheirSize) {
  const auto sizeOfArray = [](cudaExtent extent, unsigned flags) {
    return sizeOf(newTexture(newArray(kFloat, extent, flags)));
  };
  EXPECT_EQ(sizeOf(newTexture(linear(deviceZeros(512), 402))), (Words{100}));
  EXPECT_EQ(sizeOf(newTexture(pitched(deviceZeros(512), 32))), (Words{5, 3}));
  EXPECT_EQ(sizeOfArray({6, 0, 0}, 0), (Words{6, 1}));
  EXPECT_EQ(sizeOfArray({6, 5, 4}, 0), (Words{6, 5, 4}));
  EXPECT_EQ(sizeOfArray({6, 0, 4}, cudaArrayLayered), (Words{6, 4}));
  EXPECT_EQ(sizeOfArray({4, 4, 6}, cudaArrayCubemap), (Words{4, 4}));
  EXPECT_EQ(sizeOfArray({4, 4, 12}, cudaArrayCubemap | cudaArrayLayered), (Words{4, 4, 2}));
}

TEST(Textures, ViewsChooseLevelsLayersAndFormat) {
  cudaResourceDesc resource{cudaResourceTypeMipmappedArray};
  EXPECT_OK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &kFloat, {8, 4, 3}, 3,
                                     cudaArrayLayered));
  unsigned marks[] = {1, 0x04030201, 3};
  cudaMemcpy3DParms copy{
      .srcPtr = {marks, 4, 1, 1}, .extent = {1, 1, 3}, .kind = cudaMemcpyDefault};
  EXPECT_OK(cudaGetMipmappedArrayLevel(&copy.dstArray, resource.res.mipmap.mipmap, 1));
  EXPECT_OK(cudaMemcpy3D(&copy));

  cudaResourceViewDesc view{cudaResViewFormatUnsignedChar4, 8, 4, 3, 1, 2, 1, 2};
  const cudaTextureObject_t texture = newTexture(resource, {}, &view);
  EXPECT_EQ(sizeOf(texture), (Words{4, 2, 2, 2}));
  EXPECT_EQ(run("tex.a2d.v4.u32.s32 {%r0, %r1, %r2, %r3}|%p, [%t, {0, 0, 0, 0}];", texture),
            (Words{1, 2, 3, 4}));
  view.format = cudaResViewFormatUnsignedChar1;
  EXPECT_EQ(tryTexture(resource, {}, &view), cudaErrorInvalidValue);
}

TEST(Textures, OutliveTheirHandlesWhileKernelsAreQueued) {
  const cudaResourceDesc narrow = newArray(kFloat, {6, 0, 0}), wide = newArray(kFloat, {9, 0, 0});
  const cudaTextureObject_t texture = newTexture(narrow);
  cudaStream_t stream = newStream();
  Gate gate(stream);
  const Words* out = start("txq.width.b32 %r0, [%t];", texture, stream);
  EXPECT_OK(cudaDestroyTextureObject(texture));
  newTexture(wide);
  gate.open();
  EXPECT_OK(cudaStreamSynchronize(stream));
  EXPECT_EQ(*out, (Words{6}));
}

// Its bytes count up from 1.
cudaSurfaceObject_t newSurface(cudaExtent extent, unsigned flags = 0) {
  const cudaResourceDesc resource = newArray(kFloat, extent, flags | cudaArraySurfaceLoadStore);
  std::array<unsigned char, 64> bytes{};
  std::iota(bytes.begin(), bytes.end(), 1);
  extent.depth = std::max<size_t>(extent.depth, 1);
  const cudaMemcpy3DParms copy{
      .srcPtr = {bytes.data(), 4 * extent.width, extent.width, extent.height},
      .dstArray = resource.res.array.array,
      .extent = extent,
      .kind = cudaMemcpyDefault};
  EXPECT_OK(cudaMemcpy3D(&copy));
  cudaSurfaceObject_t surface = 0;
  EXPECT_OK(cudaCreateSurfaceObject(&surface, &resource));
  return surface;
}

TEST(Surfaces, ClampDepthsToTheNearestAndLayersToTheLast) {
  EXPECT_EQ(run("suld.b.3d.b32.clamp {%r0}, [%t, {4, 1, -1, 0}];"
                "suld.b.3d.b32.zero {%r1}, [%t, {4, 1, 3, 0}];"
                "suld.b.3d.b32.trap {%r2}, [%t, {4, 1, 1, 0}]; suq.depth.b32 %r3, [%t];",
                newSurface({2, 2, 3})),
            (Words{0x100f0e0d, 0, 0x201f1e1d, 3}));
  EXPECT_EQ(run("suld.b.a2d.b32.clamp {%r0}, [%t, {-1, 4, 1, 0}];",
                newSurface({2, 2, 3}, cudaArrayLayered)),
            (Words{0x302f2e2d}));
}

TEST(Surfaces, AreWrittenAndReducedByTheByte) {
  EXPECT_EQ(
      run(".reg .b16 %h; mov.b16 %h, 0xaa; sust.b.2d.b8.trap [%t, {1, 0}], {%h};"
          "sured.b.add.2d.u32.trap [%t, {4, 0}], 16; sured.b.min.2d.s32.clamp [%t, {400, 0}], -1;"
          "sust.b.2d.b32.zero [%t, {16, 0}], {%r0};"
          "suld.b.2d.v4.b32.trap {%r0, %r1, %r2, %r3}, [%t, {0, 0}];",
          newSurface({4, 1, 0})),
      (Words{0x0403aa01, 0x08070615, 0x0c0b0a09, 0xffffffff}));
}

TEST(Surfaces, FaultOutsideAndWhenMisaligned) {
  EXPECT_IN_NEW_PROCESS(Environment(), "outside a surface", {
    start("suld.b.2d.b32.trap {%r0}, [%t, {12, 0}];", newSurface({3, 2, 0}));
    EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  });
  EXPECT_IN_NEW_PROCESS(Environment(), "misaligned", {
    start("suld.b.2d.b32.zero {%r0}, [%t, {2, 0}];", newSurface({3, 2, 0}));
    EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorMisalignedAddress);
  });
}

TEST(Arrays, AreRefusedOnceFreed) {
  const cudaResourceDesc resource = newArray(kFloat, {6, 5, 0});
  EXPECT_OK(cudaFreeArray(resource.res.array.array));
  EXPECT_EQ(cudaFreeArray(resource.res.array.array), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(tryTexture(resource), cudaErrorInvalidResourceHandle);
}

TEST(Textures, NameWhatIsNotSupported) {
  EXPECT_IN_NEW_PROCESS(Environment(), "block-compressed.*anisotropic", {
    const cudaChannelFormatDesc blocks{8, 8, 8, 8, cudaChannelFormatKindUnsignedBlockCompressed1};
    cudaArray_t array = nullptr;
    EXPECT_EQ(cudaMallocArray(&array, &blocks, 8, 8), cudaErrorNotSupported);
    start("tex.grad.1d.v4.f32.f32 {%r0, %r1, %r2, %r3}, [%t, {%r0}], {%r1}, {%r2};",
          newTexture(newArray(kFloat, {6, 0, 0}), {.maxAnisotropy = 8}));
    EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorNotSupported);
  });
}

}  // namespace
