#include "core/textures/texture_object.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/contexts/context.h"
#include "core/contexts/device_limits.h"
#include "core/textures/array.h"
#include "core/textures/sampling.h"

namespace hostwarp::core {
namespace {

using abi::Texture;
using abi::TextureShape;
using Levels = std::vector<std::shared_ptr<Array>>;

size_t limit(CUdevice_attribute which) { return deviceAttribute(which, 0); }

// Empty for linear and pitched memory.
Levels levelsOf(const CUDA_RESOURCE_DESC& resource) {
  if (resource.resType == CU_RESOURCE_TYPE_ARRAY) return {Array::get(resource.res.array.hArray)};
  if (resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY)
    return MipmappedArray::get(resource.res.mipmap.hMipmappedArray)->levels();
  require(resource.resType == CU_RESOURCE_TYPE_LINEAR ||
          resource.resType == CU_RESOURCE_TYPE_PITCH2D);
  return {};
}

// The GPU does not ask whether the memory exists until a kernel reads it.
Texture describeMemory(const CUDA_RESOURCE_DESC& resource, const TexelFormat& format) {
  Texture texture{.axes = {{1}, {1}, {1}}, .layers = 1, .levels = 1};
  if (resource.resType == CU_RESOURCE_TYPE_LINEAR) {
    const size_t texels = resource.res.linear.sizeInBytes / format.texelBytes();
    require(texels <= longestBuffer(format));
    texture.texels = resource.res.linear.devPtr;
    texture.shape = TextureShape::Buffer;
    texture.dimensions = 1;
    texture.axes[0].size = texels;
  } else {
    const auto& rows = resource.res.pitch2D;
    require(rows.width <= limit(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH) &&
            rows.height <= limit(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT) &&
            rows.pitchInBytes <= limit(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH) &&
            rows.pitchInBytes % limit(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT) == 0);
    checkTextureSize(rows.height * rows.pitchInBytes, format);
    texture.texels = rows.devPtr;
    texture.shape = TextureShape::Plane;
    texture.dimensions = 2;
    texture.axes[0].size = rows.width;
    texture.axes[1].size = rows.height;
    texture.rowTexels = rows.pitchInBytes / format.texelBytes();
  }
  require(texture.texels != 0 &&
          texture.texels % limit(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT) == 0);
  return texture;
}

// The program's view, validated, or else a view of the whole array.
CUDA_RESOURCE_VIEW_DESC viewOf(const Levels& levels, const TextureSettings& settings) {
  const ArrayShape& shape = levels.front()->shape();
  const unsigned lastLevel = levels.size() - 1;
  const unsigned lastLayer = shape.isVolume() ? 0 : shape.extent().slices - 1;
  if (!settings.view) return {.lastMipmapLevel = lastLevel, .lastLayer = lastLayer};

  CUDA_RESOURCE_VIEW_DESC view = *settings.view;
  require(view.width == shape.Width && view.height == shape.Height && view.depth == shape.Depth);
  view.lastMipmapLevel = std::min(view.lastMipmapLevel, lastLevel);
  view.lastLayer =
      shape.has(CUDA_ARRAY3D_LAYERED) ? std::min(view.lastLayer, lastLayer) : lastLayer;
  require(view.firstMipmapLevel <= view.lastMipmapLevel && view.firstLayer <= view.lastLayer);
  require(settings.format().texelBytes() == shape.format().texelBytes());
  return view;
}

Texture describeArray(const Levels& levels, const TextureSettings& settings) {
  const CUDA_RESOURCE_VIEW_DESC view = viewOf(levels, settings);
  const Array& top = *levels[view.firstMipmapLevel];
  const ArrayShape& shape = top.shape();
  const bool isCube = shape.has(CUDA_ARRAY3D_CUBEMAP) && !settings.isSurface();

  Texture texture{.texels = top.memory().range.begin};
  texture.shape = isCube             ? TextureShape::Cube
                  : shape.isVolume() ? TextureShape::Volume
                                     : TextureShape::Plane;
  texture.isLayered = shape.has(CUDA_ARRAY3D_LAYERED);
  const bool isLine = shape.Height == 0 && (texture.isLayered || settings.isSurface());
  texture.dimensions = shape.isVolume() ? 3 : isLine ? 1 : 2;
  texture.rowTexels = texture.axes[0].size = shape.Width;
  texture.axes[1].size = shape.extent().rows;
  texture.axes[2].size = shape.isVolume() ? shape.Depth : 1;
  texture.layers = (view.lastLayer - view.firstLayer + 1) / (isCube ? 6 : 1);
  require(texture.layers > 0);
  for (unsigned i = view.firstMipmapLevel; i <= view.lastMipmapLevel; ++i) {
    const Address first = levels[i]->locate(0, 0, view.firstLayer, {}).address;
    texture.firstTexel[texture.levels++] = (first - texture.texels) / shape.format().texelBytes();
  }
  return texture;
}

Texture describe(const TextureSettings& settings) {
  const TexelFormat& format = settings.format();
  const Levels levels = levelsOf(settings.resource);
  require(settings.resource.flags == 0);
  require(!settings.isSurface() || settings.resource.resType == CU_RESOURCE_TYPE_ARRAY);

  Texture texture =
      levels.empty() ? describeMemory(settings.resource, format) : describeArray(levels, settings);
  texture.texelBytesLog2 = std::countr_zero(format.texelBytes());
  if (settings.sampling) {
    const bool isMipmapped = settings.resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
    describeSampling(texture, *settings.sampling, format, isMipmapped);
  }
  // Empty pitched memory has no texel to clamp to, so describe it as an empty buffer.
  if (texture.shape == TextureShape::Plane && (!texture.axes[0].size || !texture.axes[1].size))
    texture = {.shape = TextureShape::Buffer, .levels = 1};
  return texture;
}

}  // namespace

const TexelFormat& TextureSettings::format() const {
  if (resource.resType == CU_RESOURCE_TYPE_LINEAR)
    return TexelFormat::of(resource.res.linear.format, resource.res.linear.numChannels);
  if (resource.resType == CU_RESOURCE_TYPE_PITCH2D)
    return TexelFormat::of(resource.res.pitch2D.format, resource.res.pitch2D.numChannels);
  const Levels levels = levelsOf(resource);
  if (!view) return levels.front()->shape().format();
  require(view->format >= CU_RES_VIEW_FORMAT_UINT_1X8 &&
          view->format <= CU_RES_VIEW_FORMAT_UNSIGNED_BC7);
  if (view->format >= CU_RES_VIEW_FORMAT_UNSIGNED_BC1) refusePackedFormat();
  return TexelFormat::all()[view->format - CU_RES_VIEW_FORMAT_UINT_1X8];
}

TextureObject::TextureObject(Context& context, const TextureSettings& settings,
                             HeapBlock descriptor)
    : Published(descriptor->begin),
      context_(context),
      settings_(settings),
      format_(settings.format()),
      descriptor_(std::move(descriptor)) {
  context.withdrawOnDestroy<TextureObject>();
}

CUtexObject TextureObject::create(Context& context, const TextureSettings& settings) {
  Texture texture = describe(settings);
  const std::span<const std::byte> table = texture.encodings[0] == abi::Encoding::Srgb
                                               ? std::as_bytes(srgbTable())
                                               : std::span<const std::byte>();
  HeapBlock descriptor = context.deviceMemory().allocate(sizeof texture + table.size());
  texture.srgbTable = descriptor->begin + sizeof texture;
  std::memcpy(window().bytesAt(descriptor->begin), &texture, sizeof texture);
  std::ranges::copy(table, window().bytesAt(texture.srgbTable));
  return publish(std::make_shared<TextureObject>(context.home(), settings, std::move(descriptor)));
}

void TextureObject::destroy() {
  for (const scheduler::Point& point : context_.pendingWork()) keepUntil(point, descriptor_);
  withdraw(handle());
}

size_t longestBuffer(const TexelFormat& format) {
  constexpr size_t kMostTexels = size_t{1} << 30, kMostBytes = size_t{1} << 32;
  return std::min(kMostTexels, kMostBytes / format.texelBytes());
}

}  // namespace hostwarp::core
