/* The channel format of a C++ type. */
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus
#include "hostwarp/texel.h"

namespace __hostwarp {

inline cudaChannelFormatDesc channelFormat(int channels, int bits, cudaChannelFormatKind kind) {
  return {channels > 0 ? bits : 0, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
          channels > 3 ? bits : 0, kind};
}

}  // namespace __hostwarp

template <class Texel>
inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  using Traits = __hostwarp::TexelTraits<Texel>;
  if (!Traits::kValid) return __hostwarp::channelFormat(0, 0, cudaChannelFormatKindNone);
  return __hostwarp::channelFormat(Traits::kChannels, 8 * sizeof(typename Traits::Channel),
                                   Traits::kFloat    ? cudaChannelFormatKindFloat
                                   : Traits::kSigned ? cudaChannelFormatKindSigned
                                                     : cudaChannelFormatKindUnsigned);
}

// The normalized kinds come in threes, for 1, 2 and 4 channels, of 8 and 16 bits in turn.
template <cudaChannelFormatKind kind>
inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  const int position = kind - cudaChannelFormatKindUnsignedNormalized8X1;
  if (position < 0 || kind > cudaChannelFormatKindSignedNormalized16X4)
    return __hostwarp::channelFormat(0, 0, kind);
  return __hostwarp::channelFormat(1 << position % 3, 8 << position / 3 % 2, kind);
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() {
  return __hostwarp::channelFormat(1, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return __hostwarp::channelFormat(2, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return __hostwarp::channelFormat(4, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf() { return cudaCreateChannelDescHalf1(); }
#endif

#endif
