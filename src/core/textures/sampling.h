// The part of a texture's descriptor that says how it is read.
#pragma once

#include <cstdint>
#include <span>

#include "core/textures/format.h"

namespace hostwarp::core {

// `texture` must already have its shape and levels.
void describeSampling(abi::Texture& texture, const CUDA_TEXTURE_DESC& sampling,
                      const TexelFormat& format, bool isMipmapped);

// See abi::Texture::srgbTable.
std::span<const uint32_t, 256> srgbTable();

}  // namespace hostwarp::core
