// nvcc's fatbin: one unit of device code, as PTX and as machine code for several targets.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "image/error.h"

namespace hostwarp::image {

constexpr std::string_view kFatbinMagic = "\x50\xed\x55\xba";
constexpr uint32_t kDeviceTarget = 90;

// What a program registers.
struct Wrapper {
  static constexpr uint32_t kDeviceLinked = 2;

  uint32_t magic;
  uint32_t version;
  const char* image;
  const char* const* linkedImages;  // Ends in null. The image itself then has only machine code.
};

// Code as it lies in an image.
struct PackedCode {
  enum class Packing { None, Lz4, Zstd };

  std::string_view bytes;
  Packing packing = Packing::None;
  uint64_t unpackedSize = 0;
  bool isCubin = false;  // The PTX is inside it.

  std::string unpack() const;
};

// The length that the fatbin at the front of `bytes` claims to have.
uint64_t fatbinSize(std::string_view bytes);

// The PTX that stands for what the GPU would run, if there is any.
std::optional<PackedCode> choosePtx(std::string_view fatbin);

// The error for an image that has none.
Error noPtxError();

}  // namespace hostwarp::image
