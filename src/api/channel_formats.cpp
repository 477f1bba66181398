#include "api/channel_formats.h"

#include <cstring>

#include "api/entry.h"

namespace hostwarp::api {
namespace {

using core::TexelFormat;

cudaChannelFormatKind kindOf(const TexelFormat& format) {
  if (format.isAlwaysNormalized) {
    const auto before = &format - &TexelFormat::of(CU_AD_FORMAT_UNORM_INT8X1, 1);
    return static_cast<cudaChannelFormatKind>(cudaChannelFormatKindUnsignedNormalized8X1 + before);
  }
  if (!format.isInteger()) return cudaChannelFormatKindFloat;
  return format.encoding == abi::Encoding::Signed ? cudaChannelFormatKindSigned
                                                  : cudaChannelFormatKindUnsigned;
}

}  // namespace

cudaChannelFormatDesc toRuntime(const TexelFormat& format) {
  const auto bits = [&](unsigned channel) -> int {
    return channel < format.channels ? format.channelBits : 0;
  };
  return {bits(0), bits(1), bits(2), bits(3), kindOf(format)};
}

const TexelFormat& formatOf(const cudaChannelFormatDesc& description) {
  for (const TexelFormat& format : TexelFormat::all()) {
    const cudaChannelFormatDesc known = toRuntime(format);
    if (std::memcmp(&known, &description, sizeof known) == 0) return format;
  }
  if (description.f == cudaChannelFormatKindNV12 ||
      (description.f >= cudaChannelFormatKindUnsignedBlockCompressed1 &&
       description.f <= cudaChannelFormatKindUnsignedNormalized1010102))
    core::refusePackedFormat();
  fail(cudaErrorInvalidChannelDescriptor);
}

HOSTWARP_API_RETURNING(cudaChannelFormatDesc, Always, cudaCreateChannelDesc, int x, int y, int z,
                       int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

}  // namespace hostwarp::api
