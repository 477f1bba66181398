#include "core/textures/array.h"

#include <algorithm>
#include <bit>

#include "core/contexts/context.h"
#include "core/contexts/device_limits.h"
#include "core/streams/capture.h"

namespace hostwarp::core {
namespace {

bool fitsDevice(const ArrayShape& shape, bool isMipmapped) {
#define LIMIT(name) static_cast<size_t>(deviceAttribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_##name, 0))
  const auto within = [&](size_t width, size_t height, size_t depth) {
    return shape.Width <= width && shape.Height <= height && shape.Depth <= depth;
  };
  const bool isSurface = shape.has(CUDA_ARRAY3D_SURFACE_LDST);
  if (shape.has(CUDA_ARRAY3D_TEXTURE_GATHER))
    return shape.Height != 0 && !shape.has(CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP) &&
           within(LIMIT(TEXTURE2D_GATHER_WIDTH), LIMIT(TEXTURE2D_GATHER_HEIGHT), 0);
  if (shape.has(CUDA_ARRAY3D_CUBEMAP))
    return shape.Width == shape.Height && shape.Depth != 0 && shape.Depth % 6 == 0 &&
           within(LIMIT(TEXTURECUBEMAP_WIDTH), LIMIT(TEXTURECUBEMAP_WIDTH),
                  shape.has(CUDA_ARRAY3D_LAYERED) ? LIMIT(TEXTURECUBEMAP_LAYERED_LAYERS) : 6);
  if (shape.has(CUDA_ARRAY3D_LAYERED))
    return shape.Depth != 0 &&
           within(LIMIT(TEXTURE2D_LAYERED_WIDTH), LIMIT(TEXTURE2D_LAYERED_HEIGHT),
                  LIMIT(TEXTURE2D_LAYERED_LAYERS));
  if (shape.Depth != 0)
    return shape.Height != 0 &&
           (within(LIMIT(TEXTURE3D_WIDTH), LIMIT(TEXTURE3D_HEIGHT), LIMIT(TEXTURE3D_DEPTH)) ||
            (!isSurface &&
             within(LIMIT(TEXTURE3D_WIDTH_ALTERNATE), LIMIT(TEXTURE3D_HEIGHT_ALTERNATE),
                    LIMIT(TEXTURE3D_DEPTH_ALTERNATE))));
  if (isMipmapped)
    return within(LIMIT(TEXTURE2D_MIPMAPPED_WIDTH), LIMIT(TEXTURE2D_MIPMAPPED_HEIGHT), 0);
  if (isSurface && shape.Height == 0) return within(LIMIT(SURFACE1D_WIDTH), 0, 0);
  return within(LIMIT(TEXTURE2D_WIDTH), LIMIT(TEXTURE2D_HEIGHT), 0);
#undef LIMIT
}

void check(const ArrayShape& shape, bool isMipmapped) {
  if (shape.has(CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING))
    fail(CUDA_ERROR_NOT_SUPPORTED,
         "sparse arrays and deferred mapping are not supported: create the array without them");
  constexpr unsigned kFlags = CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_SURFACE_LDST |
                              CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_TEXTURE_GATHER;
  require(!shape.has(~kFlags) && shape.Width != 0 && fitsDevice(shape, isMipmapped));
}

std::vector<std::shared_ptr<Array>> allocateLevels(Context& context, const ArrayShape& shape,
                                                   unsigned count, bool isMipmapped) {
  std::vector<uint64_t> offsets{0};
  for (unsigned level = 0; level < count; ++level)
    offsets.push_back(offsets.back() +
                      roundUp(shape.atLevel(level).extent().bytes(), kAllocationAlignment));
  checkTextureSize(offsets.back(), shape.format());

  captures().requireUnsafeCallAllowed();
  const std::shared_ptr<const Allocation> memory =
      allocations().find(context.allocate(MemoryKind::Device, offsets.back()));
  std::vector<std::shared_ptr<Array>> levels;
  for (unsigned level = 0; level < count; ++level) {
    levels.push_back(std::make_shared<Array>(context.home(), shape.atLevel(level), memory,
                                             offsets[level], isMipmapped));
    Array::publish(levels.back());
  }
  return levels;
}

}  // namespace

Extent ArrayShape::extent() const {
  return {Width * format().texelBytes(), std::max<size_t>(Height, 1), std::max<size_t>(Depth, 1)};
}

ArrayShape ArrayShape::atLevel(unsigned level) const {
  const auto halved = [&](size_t size) { return size ? std::max<size_t>(size >> level, 1) : 0; };
  return {{halved(Width), halved(Height), isVolume() ? halved(Depth) : Depth, Format, NumChannels,
           Flags}};
}

Array::Array(Context& context, const ArrayShape& shape, std::shared_ptr<const Allocation> memory,
             uint64_t offset, bool isLevel)
    : context_(context),
      shape_(shape),
      memory_(std::move(memory)),
      offset_(offset),
      isLevel_(isLevel) {
  if (isLevel) context.withdrawOnDestroy<MipmappedArray>();
  context.withdrawOnDestroy<Array>();
}

CUarray Array::create(Context& context, const ArrayShape& shape) {
  check(shape, /*isMipmapped=*/false);
  return allocateLevels(context, shape, 1, /*isMipmapped=*/false).front()->handle();
}

void Array::destroy() {
  if (isLevel_) return;
  context_.free(*memory_);
  withdraw(handle());
}

BoxLayout Array::locate(uint64_t x, uint64_t y, uint64_t z, const Extent& box) const {
  const Extent whole = shape_.extent();
  const auto fits = [](uint64_t start, uint64_t size, uint64_t limit) {
    return start <= limit && size <= limit - start;
  };
  require(fits(x, box.rowBytes, whole.rowBytes) && fits(y, box.rows, whole.rows) &&
          fits(z, box.slices, whole.slices));
  return {memory_->range.begin + offset_ + (z * whole.rows + y) * whole.rowBytes + x,
          whole.rowBytes, whole.rowBytes * whole.rows};
}

MipmappedArray::MipmappedArray(std::vector<std::shared_ptr<Array>> levels)
    : levels_(std::move(levels)) {}

CUmipmappedArray MipmappedArray::create(Context& context, const ArrayShape& shape,
                                        unsigned levels) {
  check(shape, /*isMipmapped=*/true);
  const size_t longest = std::max({shape.Width, shape.Height, shape.isVolume() ? shape.Depth : 0});
  levels = std::clamp<unsigned>(levels, 1, std::bit_width(longest));
  return publish(std::make_shared<MipmappedArray>(
      allocateLevels(context, shape, levels, /*isMipmapped=*/true)));
}

void MipmappedArray::destroy() {
  context().free(levels_.front()->memory());
  for (const std::shared_ptr<Array>& level : levels_) Array::withdraw(level->handle());
  withdraw(handle());
}

}  // namespace hostwarp::core
