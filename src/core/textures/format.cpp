#include "core/textures/format.h"

#include <algorithm>

#include "core/status.h"

namespace hostwarp::core {
namespace {

using enum abi::Encoding;

// clang-format off
#define PLAIN(name, bits, encoding)                                                   \
  {CU_AD_FORMAT_##name, 1, bits, encoding}, {CU_AD_FORMAT_##name, 2, bits, encoding}, \
  {CU_AD_FORMAT_##name, 4, bits, encoding}
#define NORMALIZED(name, bits, encoding)                                                              \
  {CU_AD_FORMAT_##name##X1, 1, bits, encoding, true}, {CU_AD_FORMAT_##name##X2, 2, bits, encoding, true}, \
  {CU_AD_FORMAT_##name##X4, 4, bits, encoding, true}

// In the order of CUresourceViewFormat, and then of the runtime's normalized channel kinds.
constexpr TexelFormat kFormats[] = {
    PLAIN(UNSIGNED_INT8, 8, Unsigned),     PLAIN(SIGNED_INT8, 8, Signed),
    PLAIN(UNSIGNED_INT16, 16, Unsigned),   PLAIN(SIGNED_INT16, 16, Signed),
    PLAIN(UNSIGNED_INT32, 32, Unsigned),   PLAIN(SIGNED_INT32, 32, Signed),
    PLAIN(HALF, 16, Half),                 PLAIN(FLOAT, 32, Float),
    NORMALIZED(UNORM_INT8, 8, Unsigned),   NORMALIZED(UNORM_INT16, 16, Unsigned),
    NORMALIZED(SNORM_INT8, 8, Signed),     NORMALIZED(SNORM_INT16, 16, Signed),
};
// clang-format on

}  // namespace

const TexelFormat& TexelFormat::of(CUarray_format code, unsigned channels) {
  for (const TexelFormat& format : kFormats)
    if (format.code == code && format.channels == channels) return format;
  if (code == CU_AD_FORMAT_UNORM_INT_101010_2 ||
      (code >= CU_AD_FORMAT_BC1_UNORM && code <= CU_AD_FORMAT_YUV444_16bit_SemiPlanar))
    refusePackedFormat();
  fail(CUDA_ERROR_INVALID_VALUE);
}

std::span<const TexelFormat> TexelFormat::all() { return kFormats; }

void checkTextureSize(size_t bytes, const TexelFormat& format) {
  if (bytes / std::min(format.texelBytes(), 4U) > size_t{1} << 32)
    fail(CUDA_ERROR_OUT_OF_MEMORY, "an array or texture can hold 16 GiB and 2^32 texels at most");
}

void refusePackedFormat() {
  fail(CUDA_ERROR_NOT_SUPPORTED,
       "block-compressed, video and 10-bit texel formats are not supported: use channels of 8, 16 "
       "or 32 bits");
}

}  // namespace hostwarp::core
