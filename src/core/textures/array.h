// Arrays. Programs cannot see their layout, so here they are device memory with packed rows, and
// copies treat them as any other.
#pragma once

#include <memory>
#include <vector>

#include "core/handles.h"
#include "core/textures/format.h"
#include "core/work/transfer.h"

namespace hostwarp::core {

class Context;

// The size and format of an array, or of one level of a mipmapped array.
struct ArrayShape : CUDA_ARRAY3D_DESCRIPTOR {
  bool has(unsigned flag) const { return (Flags & flag) != 0; }
  bool isVolume() const { return Depth != 0 && !has(CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP); }
  const TexelFormat& format() const { return TexelFormat::of(Format, NumChannels); }
  Extent extent() const;
  ArrayShape atLevel(unsigned level) const;
};

class Array : public Published<Array, CUarray> {
 public:
  static CUarray create(Context& context, const ArrayShape& shape);
  // Waits for the work that may use the array. Does nothing for a level of a mipmapped array.
  void destroy();

  Array(Context& context, const ArrayShape& shape, std::shared_ptr<const Allocation> memory,
        uint64_t offset, bool isLevel);

  Context& context() const { return context_; }
  const ArrayShape& shape() const { return shape_; }
  const Allocation& memory() const { return *memory_; }
  uint64_t offset() const { return offset_; }  // In memory().

  // Fails unless the box at that place lies within the array. `x` counts bytes.
  BoxLayout locate(uint64_t x, uint64_t y, uint64_t z, const Extent& box) const;

 private:
  Context& context_;
  const ArrayShape shape_;
  const std::shared_ptr<const Allocation> memory_;
  const uint64_t offset_;
  const bool isLevel_;
};

// Its levels follow each other in one allocation.
class MipmappedArray : public Published<MipmappedArray, CUmipmappedArray> {
 public:
  // `levels` is clamped to the number that it takes to reach one texel.
  static CUmipmappedArray create(Context& context, const ArrayShape& shape, unsigned levels);
  void destroy();

  explicit MipmappedArray(std::vector<std::shared_ptr<Array>> levels);

  Context& context() const { return levels_.front()->context(); }
  const std::vector<std::shared_ptr<Array>>& levels() const { return levels_; }

 private:
  const std::vector<std::shared_ptr<Array>> levels_;
};

}  // namespace hostwarp::core
