// Texture and surface objects. A handle is the device address of a descriptor, which kernels read.
#pragma once

#include <optional>

#include "core/handles.h"
#include "core/memory/heap.h"
#include "core/textures/format.h"

namespace hostwarp::core {

class Context;

// All that a program says when it makes an object. A surface has only the resource.
struct TextureSettings {
  // What kernels read: the format of an array's view, or else the resource's.
  const TexelFormat& format() const;
  bool isSurface() const { return !sampling; }

  CUDA_RESOURCE_DESC resource;
  std::optional<CUDA_TEXTURE_DESC> sampling;
  std::optional<CUDA_RESOURCE_VIEW_DESC> view;
};

// As on the GPU, it does not keep its resource alive.
class TextureObject : public Published<TextureObject, CUtexObject> {
 public:
  static CUtexObject create(Context& context, const TextureSettings& settings);
  // Does not wait. Work that is already queued can still use it.
  void destroy();

  TextureObject(Context& context, const TextureSettings& settings, HeapBlock descriptor);

  Context& context() const { return context_; }
  const TextureSettings& settings() const { return settings_; }
  const TexelFormat& format() const { return format_; }

 private:
  Context& context_;
  const TextureSettings settings_;
  const TexelFormat& format_;
  const HeapBlock descriptor_;
};

// The most texels in a texture over linear memory.
size_t longestBuffer(const TexelFormat& format);

}  // namespace hostwarp::core
