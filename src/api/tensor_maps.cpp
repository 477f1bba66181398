// Encoding tensor maps. Where the driver's checks differ from its manual, these follow the driver.
#include <cstring>

#include "abi/tensor_map.h"
#include "api/current.h"
#include "api/entry.h"
#include "core/device_profile.h"

namespace hostwarp::api {
namespace {

using abi::ElementType;
using abi::kBulkUnit;
using abi::TensorMap;
using abi::TensorMode;

static_assert(sizeof(CUtensorMap) == sizeof(TensorMap));

constexpr unsigned kAddressBits = 57;
constexpr uint64_t kLargestSize = uint64_t{1} << 32;
constexpr unsigned kMostPixels = 1024;

// What all kinds of map are made from.
struct Tensor {
  CUtensorMapDataType type;
  cuuint32_t rank;
  void* address;
  const cuuint64_t *sizes, *strides;
  const cuuint32_t* steps;
  CUtensorMapInterleave interleave;
  CUtensorMapSwizzle swizzle;
  CUtensorMapL2promotion promotion;
  CUtensorMapFloatOOBfill fill;
};

bool isFromOneTo(uint64_t value, uint64_t most) { return value >= 1 && value <= most; }

void requireTensorMaps() {
  context();
  require(core::profile().hasTensorMaps(), CUDA_ERROR_NOT_SUPPORTED);
}

ElementType elementTypeOf(CUtensorMapDataType type) {
  if (type == CU_TENSOR_MAP_DATA_TYPE_FLOAT64) return ElementType::F64;
  if (type == CU_TENSOR_MAP_DATA_TYPE_BFLOAT16) return ElementType::BF16;
  if (type == CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ) return ElementType::F32Ftz;
  return static_cast<ElementType>(type);
}

void checkChoices(const Tensor& tensor) {
  using core::isAtMost;
  require(isAtMost(tensor.type, CU_TENSOR_MAP_DATA_TYPE_16U6_ALIGN16B) &&
          isAtMost(tensor.interleave, CU_TENSOR_MAP_INTERLEAVE_32B) &&
          isAtMost(tensor.swizzle, CU_TENSOR_MAP_SWIZZLE_128B_ATOM_64B) &&
          isAtMost(tensor.promotion, CU_TENSOR_MAP_L2_PROMOTION_L2_256B) &&
          isAtMost(tensor.fill, CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA));
  if (tensor.type <= CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ &&
      tensor.swizzle <= CU_TENSOR_MAP_SWIZZLE_128B)
    return;
  require(core::profile().capability >= 100);
  fail(
      CUDA_ERROR_NOT_SUPPORTED,
      "tensor maps of packed 4-bit and 6-bit values, and swizzles of more than 16 bytes at a time, "
      "are not supported");
}

uint64_t checkedAddress(const void* pointer, unsigned alignment) {
  const uint64_t address = addressOf(pointer);
  require(address % alignment == 0 && address >> kAddressBits == 0);
  return address;
}

TensorMap describe(const Tensor& tensor, TensorMode mode) {
  requireTensorMaps();
  checkChoices(tensor);
  const unsigned leastRank = tensor.interleave || mode != TensorMode::Tiled ? 3 : 1;
  require(tensor.rank >= leastRank && tensor.rank <= TensorMap::kMostDimensions);
  require(tensor.sizes && tensor.strides && tensor.steps);
  const unsigned alignment = std::max<unsigned>(tensor.interleave, 1) * kBulkUnit;

  TensorMap map{};
  map.address = checkedAddress(tensor.address, alignment);
  map.rankLessOne = tensor.rank - 1;
  map.type = elementTypeOf(tensor.type);
  map.interleave = tensor.interleave;
  map.swizzle = tensor.swizzle;
  map.fillsWithNaN = tensor.fill;
  map.mode = mode;
  require(!map.fillsWithNaN || isFloat(map.type));
  for (unsigned axis = 0; axis < tensor.rank; ++axis) {
    require(isFromOneTo(tensor.sizes[axis], kLargestSize) &&
            isFromOneTo(tensor.steps[axis], TensorMap::kLargestStep));
    map.sizesLessOne[axis] = tensor.sizes[axis] - 1;
    map.stepsLessOne[axis] = tensor.steps[axis] - 1;
    if (axis == 0) continue;
    const uint64_t stride = map.strides[axis - 1] = tensor.strides[axis - 1];
    require(stride % alignment == 0 && stride >> TensorMap::kStrideBits == 0);
  }
  return map;
}

void setBox(TensorMap& map, unsigned axis, cuuint32_t elements) {
  require(isFromOneTo(elements, TensorMap::kLargestBox));
  map.boxLessOne[axis] = elements - 1;
}

void setPixels(TensorMap& map, const int* lower, const int* upper, cuuint32_t channels,
               cuuint32_t pixels) {
  require(lower && upper && isFromOneTo(pixels, kMostPixels));
  setBox(map, 0, channels);
  map.pixels = pixels;
  const int limit = 1 << (abi::pixelOffsetBits(map.rankLessOne + 1) - 1);
  for (unsigned i = 0; i + 1 < map.rankLessOne; ++i) {
    require(std::min(lower[i], upper[i]) >= -limit && std::max(lower[i], upper[i]) < limit);
    const uint32_t size = map.sizesLessOne[map.firstPixelDimension() + i] + 1;
    require(static_cast<int32_t>(size + upper[i]) > lower[i]);
    map.lowerCorner[i] = static_cast<int16_t>(lower[i]);
    map.upperCorner[i] = static_cast<int16_t>(upper[i]);
  }
}

// The driver lets the result lie at any address.
void finish(CUtensorMap* result, const TensorMap& map, uint64_t elementsInBox) {
  const unsigned rowBytes = (map.boxLessOne[0] + 1) * bytesOf(map.type);
  require(result && rowBytes % kBulkUnit == 0);
  require(map.interleave || !map.swizzle || rowBytes <= map.swizzleBytes());
  require(std::cmp_less_equal(elementsInBox * bytesOf(map.type), core::profile().sharedBytes()));
  std::memcpy(static_cast<void*>(result), &map, sizeof map);
}

}  // namespace

HOSTWARP_API(cuTensorMapEncodeTiled, CUtensorMap* result, CUtensorMapDataType type, cuuint32_t rank,
             void* address, const cuuint64_t* sizes, const cuuint64_t* strides,
             const cuuint32_t* box, const cuuint32_t* steps, CUtensorMapInterleave interleave,
             CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
             CUtensorMapFloatOOBfill fill) {
  TensorMap map =
      describe({type, rank, address, sizes, strides, steps, interleave, swizzle, promotion, fill},
               TensorMode::Tiled);
  require(box != nullptr);
  uint64_t elements = 1;
  for (unsigned axis = 0; axis < rank; ++axis) {
    setBox(map, axis, box[axis]);
    elements *= box[axis] / steps[axis];
  }
  finish(result, map, elements);
}

HOSTWARP_API(cuTensorMapEncodeIm2col, CUtensorMap* result, CUtensorMapDataType type,
             cuuint32_t rank, void* address, const cuuint64_t* sizes, const cuuint64_t* strides,
             const int* lowerCorner, const int* upperCorner, cuuint32_t channels, cuuint32_t pixels,
             const cuuint32_t* steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
             CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  TensorMap map =
      describe({type, rank, address, sizes, strides, steps, interleave, swizzle, promotion, fill},
               TensorMode::Im2col);
  setPixels(map, lowerCorner, upperCorner, channels, pixels);
  finish(result, map, uint64_t{channels} * pixels);
}

// The manual requires capability 10.0, but on 9.0 the driver makes an ordinary im2col map.
HOSTWARP_API(cuTensorMapEncodeIm2colWide, CUtensorMap* result, CUtensorMapDataType type,
             cuuint32_t rank, void* address, const cuuint64_t* sizes, const cuuint64_t* strides,
             int lowerCorner, int upperCorner, cuuint32_t channels, cuuint32_t pixels,
             const cuuint32_t* steps, CUtensorMapInterleave interleave,
             CUtensorMapIm2ColWideMode mode, CUtensorMapSwizzle swizzle,
             CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  TensorMap map =
      describe({type, rank, address, sizes, strides, steps, interleave, swizzle, promotion, fill},
               TensorMode::Im2col);
  require(core::isAtMost(mode, CU_TENSOR_MAP_IM2COL_WIDE_MODE_W128));
  using Corner = std::array<int, TensorMap::kMostPixelDimensions>;
  setPixels(map, Corner{lowerCorner}.data(), Corner{upperCorner}.data(), channels, pixels);
  finish(result, map, uint64_t{channels} * pixels);
}

HOSTWARP_API(cuTensorMapReplaceAddress, CUtensorMap* map, void* address) {
  requireTensorMaps();
  require(map && address);
  const uint64_t checked = checkedAddress(address, kBulkUnit);
  std::memcpy(reinterpret_cast<char*>(map) + offsetof(TensorMap, address), &checked,
              sizeof checked);
}

}  // namespace hostwarp::api
