// tex and tld4 on random texels at random places: every format, shape, filter and address mode, to the bit.
#include <random>

#include "api_check.h"

constexpr int kSamples = 512;
static std::mt19937 generator(1);

struct Sample {
  float x, y, z, level;
  int layer;
};

enum Fetch { k1D, k2D, k3D, kLayered, kCube, kLevel2D, kLevel3D, kGradient, kGather, kOffset, kIntegers, kHalves };

template <Fetch fetch>
__global__ void sample(cudaTextureObject_t t, const Sample* samples, float4* out) {
  const Sample s = samples[threadIdx.x];
  float4 v = {};
  if (fetch == k1D) v = tex1D<float4>(t, s.x);
  if (fetch == k2D) v = tex2D<float4>(t, s.x, s.y);
  if (fetch == k3D) v = tex3D<float4>(t, s.x, s.y, s.z);
  if (fetch == kLayered) v.x = tex2DLayered<float>(t, s.x, s.y, s.layer);
  if (fetch == kCube) v.x = texCubemapLayered<float>(t, s.x - 0.5f, s.y - 0.5f, s.layer & 4 ? -2 : 2, s.layer & 3) +
                            texCubemapLayered<float>(t, s.layer & 2 ? -2 : 2, s.x - 0.5f, s.y - 0.5f, 0);
  if (fetch == kLevel2D) v.x = tex2DLod<float>(t, s.x, s.y, s.level);
  if (fetch == kLevel3D) v.x = tex3DLod<float>(t, s.x, s.y, s.z, s.level);
  if (fetch == kGradient) v.x = tex2DGrad<float>(t, s.x, s.y, {(1 << (s.layer & 7)) / 64.f, 0}, {0, 1 / 32.f});
  if (fetch == kGather) v = tex2Dgather<float4>(t, s.x, s.y, 1);
  if (fetch == kOffset)
    asm("tex.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}], {%7, %8};"
        : "=f"(v.x), "=f"(v.y), "=f"(v.z), "=f"(v.w) : "l"(t), "f"(s.x), "f"(s.y), "r"(s.layer), "r"(-3));
  if (fetch == kIntegers)
    asm("tex.2d.v4.f32.s32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
        : "=f"(v.x), "=f"(v.y), "=f"(v.z), "=f"(v.w) : "l"(t), "r"(int(s.x)), "r"(s.layer));
  if (fetch == kHalves) {
    unsigned low, high;
    asm("tex.2d.v2.f16x2.f32 {%0, %1}, [%2, {%3, %4}];" : "=r"(low), "=r"(high) : "l"(t), "f"(s.x), "f"(s.y));
    v = {__uint_as_float(low), __uint_as_float(high)};
  }
  out[threadIdx.x] = v;
}

struct Format {
  const char* name;
  cudaChannelFormatDesc channels;
  int srgb;
};

static void fill(cudaArray_t array) {
  cudaChannelFormatDesc f;
  cudaExtent e;
  MUST(cudaArrayGetInfo(&f, &e, nullptr, array));
  e = {e.width, e.height ? e.height : 1, e.depth ? e.depth : 1};
  const size_t row = e.width * (f.x + f.y + f.z + f.w) / 8;
  std::vector<unsigned> words(row * e.height * e.depth / 4 + 1);
  for (unsigned& word : words) {
    word = generator();
    if (f.f == cudaChannelFormatKindFloat) word = f.x == 32 ? (word & 0x83ffffff) | 0x3c000000 : (word & 0x9fff9fff) | 0x20002000;
  }
  const cudaMemcpy3DParms copy = {nullptr, {}, {words.data(), row, e.width, e.height}, array, {}, {}, e, cudaMemcpyHostToDevice};
  MUST(cudaMemcpy3D(&copy));
}

static cudaResourceDesc random_array(const Format& format, cudaExtent extent, unsigned flags = 0, unsigned levels = 0) {
  cudaResourceDesc resource = {levels ? cudaResourceTypeMipmappedArray : cudaResourceTypeArray};
  if (levels == 0) {
    MUST(cudaMalloc3DArray(&resource.res.array.array, &format.channels, extent, flags));
    fill(resource.res.array.array);
    return resource;
  }
  MUST(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format.channels, extent, levels, flags));
  for (unsigned i = 0; i < levels; ++i) {
    cudaArray_t level;
    MUST(cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, i));
    fill(level);
  }
  return resource;
}

static cudaTextureDesc settings(const Format& format, int mode, int filter) {
  cudaTextureDesc how = {};
  for (auto& axis : how.addressMode) axis = cudaTextureAddressMode(mode);
  how.filterMode = cudaTextureFilterMode(filter);
  how.readMode = cudaTextureReadMode(format.channels.f != cudaChannelFormatKindFloat);
  how.sRGB = format.srgb;
  how.normalizedCoords = 1;
  for (int i = 0; i < 4; ++i) how.borderColor[i] = 0.37f * i - 0.2f;
  how.maxMipmapLevelClamp = 99;
  return how;
}

// Coordinates run from -0.5 to 1.5, times `scale`.
template <Fetch fetch>
static void digest(const cudaResourceDesc& resource, const cudaTextureDesc& how, float scale = 1) {
  static Sample* samples = pinned_zeros<Sample>(kSamples);
  static float4* out = device_zeros<float4>(kSamples);
  const auto next = [] { return (generator() >> 8) * 0x1p-23f - 0.5f; };
  for (int i = 0; i < kSamples; ++i) samples[i] = {next() * scale, next() * scale, next() * scale, next() * 3, int(generator() % 9) - 1};
  cudaTextureObject_t texture;
  MUST(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
  sample<fetch><<<1, kSamples>>>(texture, samples, out);
  unsigned hash = 0;
  for (unsigned word : download(reinterpret_cast<unsigned*>(out), 4 * kSamples)) hash = (hash ^ word ^ hash >> 15) * 0x01000193;
  std::printf(" %08x", hash);
  MUST(cudaDestroyTextureObject(texture));
}

// One digest for each address mode, with the point filter and then the linear one.
template <Fetch fetch, class Adjust>
static void line(const char* label, const Format& format, const cudaResourceDesc& resource, Adjust adjust, float scale = 1) {
  std::printf("%s, %s:", label, format.name);
  for (int i = 0; i < 8; ++i) {
    cudaTextureDesc how = settings(format, i % 4, i / 4);
    adjust(how);
    digest<fetch>(resource, how, scale);
  }
  std::puts("");
}

int main() {
  const auto plain = [](cudaTextureDesc&) {};
  const auto in_texels = [](cudaTextureDesc& how) { how.normalizedCoords = 0; };
  const auto trilinear = [](cudaTextureDesc& how) { how.mipmapFilterMode = cudaFilterModeLinear; };
  const auto biased = [](cudaTextureDesc& how) { how.mipmapLevelBias = -0.3f, how.minMipmapLevelClamp = 0.6f, how.maxMipmapLevelClamp = 2.2f; };
  const Format formats[] = {{"uchar", cudaCreateChannelDesc<unsigned char>()}, {"char4", cudaCreateChannelDesc<char4>()},
                            {"ushort4", cudaCreateChannelDesc<ushort4>()},     {"short", cudaCreateChannelDesc<short>()},
                            {"half2", cudaCreateChannelDescHalf2()},           {"float4", cudaCreateChannelDesc<float4>()},
                            {"sRGB", cudaCreateChannelDesc<uchar4>(), 1}};
  for (const Format& format : formats) {
    const cudaResourceDesc plane = random_array(format, {13, 7, 0});
    line<k1D>("1D", format, random_array(format, {1000, 0, 0}), plain);
    line<k2D>("2D", format, plane, plain);
    line<k2D>("2D, in texels", format, plane, in_texels, 13);
    line<kGather>("gather", format, plane, plain);
  }
  const Format &bytes = formats[0], &floats = formats[5], &shorts = formats[2];
  for (size_t width : {8192, 8193, 32768, 131072}) line<k1D>("wide", bytes, random_array(bytes, {width, 0, 0}), plain);
  line<k3D>("3D", shorts, random_array(shorts, {5, 6, 7}), plain);
  line<kLayered>("layered", floats, random_array(floats, {5, 6, 4}, cudaArrayLayered), plain);
  const cudaResourceDesc cubes = random_array(shorts, {4, 4, 18}, cudaArrayCubemap | cudaArrayLayered);
  line<kCube>("cubemap", shorts, cubes, plain);
  line<kCube>("seamless cubemap", shorts, cubes, [](cudaTextureDesc& how) { how.seamlessCubemap = 1; });
  const cudaResourceDesc mipmap = random_array(shorts, {32, 20, 0}, 0, 5), volume = random_array(shorts, {9, 8, 12}, 0, 4);
  line<kLevel2D>("nearest level", shorts, mipmap, plain);
  line<kLevel2D>("between levels", shorts, mipmap, trilinear);
  line<kLevel2D>("biased level", shorts, mipmap, biased);
  line<kLevel3D>("between levels of a volume", shorts, volume, trilinear);
  line<kGradient>("gradients", shorts, mipmap, plain);
  const cudaResourceDesc plane = random_array(floats, {5, 6, 0});
  line<kOffset>("offsets", floats, plane, plain);
  line<kIntegers>("integer coordinates", floats, plane, in_texels, 7);
  line<kHalves>("read as halves", formats[4], random_array(formats[4], {5, 6, 0}), plain);
}
