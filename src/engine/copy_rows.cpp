#include "engine/copy_rows.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "engine/fault_guard.h"

namespace hostwarp::engine {
namespace {

using abi::BulkCopy;
using abi::BulkForm;
using abi::BulkReduction;
using abi::ElementType;
using abi::Fault;
using abi::kBulkUnit;
using abi::TensorMap;

constexpr unsigned kBoxAlignment = 128;
constexpr int64_t kLargestSize = int64_t{1} << 31;  // The driver encodes sizes of up to 2^32.
constexpr uint32_t kMoreThanSharedMemory = 1 << 18;

void require(bool condition, const char* cause, Fault fault = Fault::IllegalInstruction) {
  if (!condition) raiseFaultBecause(fault, cause);
}

void requireRoom(uint32_t bytes) {
  require(bytes < kMoreThanSharedMemory, "a bulk copy is larger than shared memory",
          Fault::IllegalAddress);
}

bool canReduce(BulkReduction reduction, ElementType type) {
  using enum ElementType;
  const bool isWordOrWider = type >= U32 && type <= S64;
  switch (reduction) {
    case BulkReduction::None:
      return true;
    case BulkReduction::Add:
      return type >= U32 && type != S64;
    case BulkReduction::Min:
    case BulkReduction::Max:
      return isWordOrWider || type == F16 || type == BF16;
    case BulkReduction::Inc:
    case BulkReduction::Dec:
      return type == U32;
    default:
      return isWordOrWider && type != S64;
  }
}

// Goes through the box of one tensor copy, in the order of shared memory.
class BoxWalk {
 public:
  BoxWalk(const BulkCopy& copy, const TensorMap& map, CopyRows& rows)
      : copy_(copy),
        map_(map),
        rows_(rows),
        rank_(copy.form.rank),
        isStore_(copy.form.direction == BulkForm::Store),
        elementBytes_(map.interleave ? map.interleave * kBulkUnit : bytesOf(map.type)) {
    std::ranges::copy(copy.box.coordinates, start_.begin());
  }

  void run() {
    checkMap();
    checkAddresses();
    require(!isStore_ || std::ranges::min(start_) >= 0, "a tensor store has a negative coordinate");
    if (copy_.form.layout == BulkForm::Im2col) return walkPixels();
    if (copy_.form.layout == BulkForm::Tile) return walkTile();
    require(!map_.interleave && boxOf(1) == 1, "a gather needs a tensor map with a box of one row");
    for (unsigned row = 1; row < start_.size(); ++row) addRows({start_[0], start_[row]}, boxOf(0));
  }

 private:
  using Place = std::array<int64_t, TensorMap::kMostDimensions>;

  // tensormap.replace can store any value, and the GPU uses only some bits, so these mask the
  // fields.
  int64_t sizeOf(unsigned axis) const { return int64_t{map_.sizesLessOne[axis]} + 1; }
  unsigned boxOf(unsigned axis) const { return map_.boxLessOne[axis] + 1; }
  unsigned stepOf(unsigned axis) const {
    return map_.stepsLessOne[axis] % TensorMap::kLargestStep + 1;
  }
  uint64_t strideOf(unsigned axis) const {
    return map_.strides[axis - 1] & ((uint64_t{1} << TensorMap::kStrideBits) - kBulkUnit);
  }

  // In three dimensions the offsets are packed, so one that is too large carries into the next.
  unsigned pixelOffsetOf(unsigned i) const {
    const unsigned bits = abi::pixelOffsetBits(rank_);
    const auto& [x, y, z] = copy_.box.pixelOffsets;
    const unsigned offset = rank_ == 5 ? (x + (y << bits) + (z << 2 * bits)) >> i * bits
                            : i        ? y
                                       : x;
    return offset % (1U << bits);
  }

  // An interleaved copy takes one group of channels, whatever its box says.
  bool staysPut(unsigned axis) const { return map_.interleave && axis == rank_ - 2; }

  void checkMap() const {
    using abi::TensorMode;
    const bool isIm2col = copy_.form.layout == BulkForm::Im2col;
    require(map_.rankLessOne % 8U + 1 == rank_, "a tensor copy and its map differ in rank");
    require(map_.mode == (isIm2col ? TensorMode::Im2col : TensorMode::Tiled),
            "only one of a tensor copy and its map is for im2col");
    require(map_.type < ElementType::Count && map_.interleave <= TensorMap::kWidestInterleave &&
                map_.swizzle <= TensorMap::kWidestSwizzle,
            "a tensor map holds garbage");
    require(canReduce(copy_.form.reduction, map_.type),
            "a tensor map's type has no such reduction");
    require(!map_.fillsWithNaN || isFloat(map_.type), "a tensor map fills integers with NaN");
    for (unsigned axis = 0; axis < rank_; ++axis)
      require(sizeOf(axis) <= kLargestSize, "a size in a tensor map is 0, or above 2^31");
    if (map_.interleave) return require(rank_ >= 3, "an interleaved tensor needs 3 dimensions");
    const unsigned rowBytes = boxOf(0) * elementBytes_;
    require(rowBytes % kBulkUnit == 0,
            "the rows of a tensor map's box are no multiple of 16 bytes");
    require(!map_.swizzle || rowBytes <= map_.swizzleBytes(),
            "the rows of a tensor map's box are wider than its swizzle");
  }

  void checkAddresses() const {
    const unsigned alignment = std::max(elementBytes_, kBulkUnit);
    require(map_.address % alignment == 0, "the address in a tensor map is misaligned",
            Fault::MisalignedAddress);
    for (unsigned axis = 1; axis < rank_; ++axis)
      require(strideOf(axis) % alignment == 0, "a stride in a tensor map is misaligned");
    require(start_[0] * elementBytes_ % kBulkUnit == 0,
            "the first coordinate of a tensor copy is not at a multiple of 16 bytes");
    // Even where the whole box is outside the tensor.
    require(map_.address || copy_.form.direction != BulkForm::Load,
            "the address in a tensor map is null", Fault::IllegalAddress);
    require(map_.strides[TensorMap::kMostDimensions - 1] == 0,
            "a tensor map has been given a fifth stride", Fault::IllegalAddress);
  }

  void walkTile() {
    const bool skipsInRows = map_.interleave && stepOf(0) > 1;
    // Rows that differ only in the second dimension are added together.
    const unsigned firstAxis = skipsInRows || rank_ == 1 || staysPut(1) ? 1 : 2;
    const unsigned rows = firstAxis == 2 ? (boxOf(1) - 1) / stepOf(1) + 1 : 1;
    for (Place place = start_;;) {
      if (skipsInRows) {
        for (Place one = place; one[0] < start_[0] + boxOf(0); one[0] += stepOf(0)) addRows(one, 1);
      } else {
        addRows(place, boxOf(0), rows);
      }
      unsigned axis = firstAxis;
      for (; axis < rank_; ++axis) {
        place[axis] += stepOf(axis);
        if (!staysPut(axis) && place[axis] < start_[axis] + boxOf(axis)) break;
        place[axis] = start_[axis];
      }
      if (axis == rank_) return;
    }
  }

  // The filter's corner moves along rows, then down the image, and then on to the next image.
  void walkPixels() {
    const unsigned first = map_.firstPixelDimension(), count = rank_ - 2, images = rank_ - 1;
    const auto endOf = [&](unsigned i) { return sizeOf(first + i) + map_.upperCorner[i]; };
    for (unsigned i = 0; i < count; ++i) {
      require(start_[first + i] >= map_.lowerCorner[i] && start_[first + i] < endOf(i),
              "an im2col copy starts outside the corners of its map");
      require(!isStore_ || (map_.lowerCorner[i] >= 0 && map_.upperCorner[i] <= 0),
              "the map of an im2col store has corners outside the image");
    }
    Place corner = start_;
    for (unsigned pixel = 0; pixel < map_.pixels; ++pixel) {
      Place place = corner;
      for (unsigned i = 0; i < count; ++i) place[first + i] += pixelOffsetOf(i);
      addRows(place, map_.interleave ? 1 : boxOf(0));
      unsigned i = 0;
      for (; i < count && (corner[first + i] += stepOf(first + i)) >= endOf(i); ++i)
        corner[first + i] = map_.lowerCorner[i];
      if (i == count) corner[images] += stepOf(images);
    }
  }

  // Adds `count` rows from `place` on, one step apart in the second dimension.
  void addRows(const Place& place, unsigned elements, unsigned count = 1) {
    const uint32_t bytes = elements * elementBytes_;
    // A row that is narrower than its swizzle leaves a gap.
    const uint32_t pitch = map_.swizzle && !map_.interleave ? map_.swizzleBytes() : bytes;
    uint32_t offset = std::exchange(offset_, offset_ + count * pitch);
    requireRoom(offset_);
    rows_.countedBytes += count * bytes;

    const int64_t begin = place[0] * elementBytes_;
    uint64_t address = map_.address + begin;
    bool isInside = true;
    for (unsigned axis = 1; axis < rank_; ++axis) {
      isInside &= axis == 1 || (place[axis] >= 0 && place[axis] < sizeOf(axis));
      address += place[axis] * strideOf(axis);
    }
    // A store writes the whole unit that a row of the tensor ends in.
    int64_t tensorBytes = sizeOf(0) * elementBytes_;
    if (isStore_) tensorBytes += -tensorBytes & (kBulkUnit - 1);
    const auto from =
        static_cast<uint32_t>(isInside ? std::clamp<int64_t>(-begin, 0, bytes) : bytes);
    const auto to = static_cast<uint32_t>(std::clamp<int64_t>(tensorBytes - begin, from, bytes));

    const bool fills = !isStore_;
    const uint64_t step = stepOf(1), stride = step * strideOf(1);
    const uint64_t height = rank_ > 1 ? sizeOf(1) : 1;
    std::vector<CopyRow>& list = rows_.list;
    for (uint64_t y = place[1]; count--; y += step, address += stride, offset += pitch) {
      const uint32_t first = y < height ? from : bytes, end = y < height ? to : bytes;
      if (fills && first > 0) list.push_back({0, offset, first, true});
      if (first < end) list.push_back({address + first, offset + first, end - first, false});
      if (fills && end < bytes) list.push_back({0, offset + end, bytes - end, true});
    }
  }

  const BulkCopy& copy_;
  const TensorMap& map_;
  CopyRows& rows_;
  const unsigned rank_;
  const bool isStore_;
  const unsigned elementBytes_;
  Place start_;
  uint32_t offset_ = 0;
};

}  // namespace

void CopyRows::listLinear(const BulkCopy& copy) {
  require((copy.address | copy.shared) % kBulkUnit == 0,
          "both ends of a bulk copy must be aligned to 16 bytes", Fault::MisalignedAddress);
  const BulkCopy::Linear& linear = copy.linear;
  const uint32_t bytes = linear.bytes & -kBulkUnit;
  requireRoom(bytes);
  list.clear();
  treatment = {copy.form.reduction, copy.form.type};
  swizzle = {};
  countedBytes = bytes;
  origin = copy.address;
  if (bytes && (linear.ofEachUnit & linear.ofFirstUnit & linear.ofLastUnit) == BulkCopy::kWholeUnit)
    return list.push_back({origin, 0, bytes, false});
  for (uint32_t unit = 0; unit < bytes; unit += kBulkUnit) {
    uint32_t wanted = linear.ofEachUnit;
    if (unit == 0) wanted &= linear.ofFirstUnit;
    if (unit + kBulkUnit == bytes) wanted &= linear.ofLastUnit;
    while (wanted) {
      const uint32_t first = std::countr_zero(wanted), count = std::countr_one(wanted >> first);
      list.push_back({origin + unit + first, unit + first, count, false});
      wanted &= ~0U << (first + count);
    }
  }
}

void CopyRows::listBox(const BulkCopy& copy, const TensorMap& map) {
  require(copy.shared % kBoxAlignment == 0,
          "the shared memory of a tensor copy must be aligned to 128 bytes",
          Fault::MisalignedAddress);
  const bool isTf32 = map.type == ElementType::TF32 || map.type == ElementType::TF32Ftz;
  list.clear();
  treatment = {copy.form.reduction, map.type, isTf32 && copy.form.direction == BulkForm::Load,
               map.fillsWithNaN != 0};
  countedBytes = 0;
  origin = map.address;
  BoxWalk(copy, map, *this).run();
  swizzle = {map.swizzleBytes() - kBulkUnit};
}

}  // namespace hostwarp::engine
