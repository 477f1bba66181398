// Texture and surface objects.
#include <algorithm>
#include <cstring>

#include "api/channel_formats.h"
#include "api/current.h"
#include "api/entry.h"
#include "core/contexts/device.h"
#include "core/textures/texture_object.h"

namespace hostwarp::api {
namespace {

using core::TexelFormat;
using core::TextureObject;
using core::TextureSettings;

enum class ObjectKind { Texture, Surface };

ObjectKind kindOf(const TextureObject& object) {
  return object.settings().isSurface() ? ObjectKind::Surface : ObjectKind::Texture;
}

std::shared_ptr<TextureObject> object(CUtexObject handle, ObjectKind kind = ObjectKind::Texture) {
  std::shared_ptr<TextureObject> found = TextureObject::get(handle, CUDA_ERROR_INVALID_VALUE);
  require(kindOf(*found) == kind);
  return found;
}

void create(CUtexObject* result, const TextureSettings& settings) {
  require(result != nullptr);
  *result = TextureObject::create(context(), settings);
}

// NVIDIA's driver accepts any handle here.
void destroy(CUtexObject handle, ObjectKind kind) {
  context();
  const std::shared_ptr<TextureObject> found = TextureObject::find(handle);
  if (found && kindOf(*found) == kind) found->destroy();
}

// CUDA 12's struct ends after the members of the union, so these touch nothing else.

CUDA_RESOURCE_DESC toDriver(const cudaResourceDesc& resource) {
  CUDA_RESOURCE_DESC result{static_cast<CUresourcetype>(resource.resType)};
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& line = resource.res.linear;
    const TexelFormat& format = formatOf(line.desc);
    result.res.linear = {addressOf(line.devPtr), format.code, format.channels, line.sizeInBytes};
  } else if (resource.resType == cudaResourceTypePitch2D) {
    const auto& rows = resource.res.pitch2D;
    const TexelFormat& format = formatOf(rows.desc);
    result.res.pitch2D = {
        addressOf(rows.devPtr), format.code, format.channels, rows.width, rows.height,
        rows.pitchInBytes};
  } else {
    result.res.array.hArray = api::toDriver(resource.res.array.array);  // Or a mipmapped one.
  }
  return result;
}

void describeResource(const TextureObject& object, cudaResourceDesc& result) {
  const CUDA_RESOURCE_DESC& resource = object.settings().resource;
  if (caller().api != Api::Runtime12) result = {};
  result.resType = static_cast<cudaResourceType>(resource.resType);
  if (resource.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto& line = resource.res.linear;
    result.res.linear = {pointerTo(line.devPtr), toRuntime(object.format()), line.sizeInBytes};
  } else if (resource.resType == CU_RESOURCE_TYPE_PITCH2D) {
    const auto& rows = resource.res.pitch2D;
    result.res.pitch2D = {pointerTo(rows.devPtr), toRuntime(object.format()), rows.width,
                          rows.height, rows.pitchInBytes};
  } else {
    result.res.array.array = reinterpret_cast<cudaArray_t>(resource.res.array.hArray);
  }
}

constexpr std::pair<int cudaTextureDesc::*, unsigned> kSamplingFlags[] = {
    {&cudaTextureDesc::normalizedCoords, CU_TRSF_NORMALIZED_COORDINATES},
    {&cudaTextureDesc::sRGB, CU_TRSF_SRGB},
    {&cudaTextureDesc::disableTrilinearOptimization, CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION},
    {&cudaTextureDesc::seamlessCubemap, CU_TRSF_SEAMLESS_CUBEMAP},
};

// The fields that both APIs' descriptions have, in either direction.
template <class To, class From>
To withCommonFields(const From& from) {
  To to{};
  using Filter = decltype(to.filterMode);
  using Mode = std::remove_extent_t<decltype(to.addressMode)>;
  for (int i = 0; i < 3; ++i) to.addressMode[i] = static_cast<Mode>(from.addressMode[i]);
  std::ranges::copy(from.borderColor, to.borderColor);
  to.filterMode = static_cast<Filter>(from.filterMode);
  to.mipmapFilterMode = static_cast<Filter>(from.mipmapFilterMode);
  to.maxAnisotropy = from.maxAnisotropy;
  to.mipmapLevelBias = from.mipmapLevelBias;
  to.minMipmapLevelClamp = from.minMipmapLevelClamp;
  to.maxMipmapLevelClamp = from.maxMipmapLevelClamp;
  return to;
}

// The runtime is stricter than the driver about integers.
CUDA_TEXTURE_DESC toDriver(const cudaTextureDesc& sampling, const TexelFormat& format) {
  auto result = withCommonFields<CUDA_TEXTURE_DESC>(sampling);
  for (const auto& [field, flag] : kSamplingFlags) result.flags |= sampling.*field ? flag : 0;
  if (sampling.readMode == cudaReadModeNormalizedFloat) {
    require(format.isNarrowInteger(), cudaErrorInvalidNormSetting);
  } else if (format.isInteger()) {
    require(!format.isAlwaysNormalized, cudaErrorInvalidNormSetting);
    require(sampling.filterMode != cudaFilterModeLinear, cudaErrorInvalidFilterSetting);
    result.flags |= CU_TRSF_READ_AS_INTEGER;
  }
  return result;
}

}  // namespace

HOSTWARP_API(cuTexObjectCreate, CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
             const CUDA_TEXTURE_DESC* sampling, const CUDA_RESOURCE_VIEW_DESC* view) {
  create(texture, {in(resource), in(sampling), view ? std::optional(*view) : std::nullopt});
}

HOSTWARP_API(cudaCreateTextureObject, cudaTextureObject_t* texture,
             const cudaResourceDesc* resource, const cudaTextureDesc* sampling,
             const cudaResourceViewDesc* view) {
  TextureSettings settings{toDriver(in(resource))};
  if (view) {
    // CUDA 12's struct has no reserved fields.
    settings.view = {static_cast<CUresourceViewFormat>(view->format),
                     view->width,
                     view->height,
                     view->depth,
                     view->firstMipmapLevel,
                     view->lastMipmapLevel,
                     view->firstLayer,
                     view->lastLayer};
  }
  require(sampling != nullptr, CUDA_ERROR_INVALID_HANDLE);
  settings.sampling = toDriver(*sampling, settings.format());
  create(texture, settings);
}

HOSTWARP_API(cuTexObjectDestroy, CUtexObject texture) { destroy(texture, ObjectKind::Texture); }
HOSTWARP_ALIAS(cudaDestroyTextureObject, cuTexObjectDestroy);

HOSTWARP_API(cuTexObjectGetResourceDesc, CUDA_RESOURCE_DESC* resource, CUtexObject texture) {
  out(resource) = object(texture)->settings().resource;
}

HOSTWARP_API(cudaGetTextureObjectResourceDesc, cudaResourceDesc* resource,
             cudaTextureObject_t texture) {
  describeResource(*object(texture), out(resource));
}

HOSTWARP_API(cuTexObjectGetTextureDesc, CUDA_TEXTURE_DESC* sampling, CUtexObject texture) {
  out(sampling) = *object(texture)->settings().sampling;
}

HOSTWARP_API(cudaGetTextureObjectTextureDesc, cudaTextureDesc* result,
             cudaTextureObject_t texture) {
  const std::shared_ptr<TextureObject> found = object(texture);
  const CUDA_TEXTURE_DESC& sampling = *found->settings().sampling;
  out(result) = withCommonFields<cudaTextureDesc>(sampling);
  for (const auto& [field, flag] : kSamplingFlags) result->*field = (sampling.flags & flag) != 0;
  if (found->format().isNarrowInteger() && !(sampling.flags & CU_TRSF_READ_AS_INTEGER))
    result->readMode = cudaReadModeNormalizedFloat;
}

HOSTWARP_API(cuTexObjectGetResourceViewDesc, CUDA_RESOURCE_VIEW_DESC* view, CUtexObject texture) {
  out(view) = object(texture)->settings().view.value_or(CUDA_RESOURCE_VIEW_DESC{});
}

HOSTWARP_API(cudaGetTextureObjectResourceViewDesc, cudaResourceViewDesc* view,
             cudaTextureObject_t texture) {
  CUDA_RESOURCE_VIEW_DESC kept;
  body::cuTexObjectGetResourceViewDesc(&kept, texture);
  std::memcpy(
      &out(view), &kept,
      caller().api == Api::Runtime12 ? offsetof(cudaResourceViewDesc, reserved) : sizeof kept);
}

HOSTWARP_API(cuDeviceGetTexture1DLinearMaxWidth, size_t* texels, CUarray_format format,
             unsigned channels, CUdevice device) {
  core::Device::get(device);
  out(texels) = core::longestBuffer(TexelFormat::of(format, channels));
}

HOSTWARP_API(cudaDeviceGetTexture1DLinearMaxWidth, size_t* texels,
             const cudaChannelFormatDesc* channels, int device) {
  const TexelFormat& format = formatOf(in(channels));
  body::cuDeviceGetTexture1DLinearMaxWidth(texels, format.code, format.channels, device);
}

// Surfaces.

HOSTWARP_API(cuSurfObjectCreate, CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource) {
  create(surface, {in(resource)});
}

HOSTWARP_API(cudaCreateSurfaceObject, cudaSurfaceObject_t* surface,
             const cudaResourceDesc* resource) {
  create(surface, {toDriver(in(resource))});
}

HOSTWARP_API(cuSurfObjectDestroy, CUsurfObject surface) { destroy(surface, ObjectKind::Surface); }
HOSTWARP_ALIAS(cudaDestroySurfaceObject, cuSurfObjectDestroy);

HOSTWARP_API(cuSurfObjectGetResourceDesc, CUDA_RESOURCE_DESC* resource, CUsurfObject surface) {
  out(resource) = object(surface, ObjectKind::Surface)->settings().resource;
}

HOSTWARP_API(cudaGetSurfaceObjectResourceDesc, cudaResourceDesc* resource,
             cudaSurfaceObject_t surface) {
  describeResource(*object(surface, ObjectKind::Surface), out(resource));
}

}  // namespace hostwarp::api
