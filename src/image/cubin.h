// NVIDIA's machine code, an ELF file. One assembled with -lineinfo or -G also carries the PTX of
// each of its units, for debuggers, and that is what we run.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hostwarp::image {

// 64-bit, little-endian, version 1.
constexpr std::string_view kCubinMagic = "\177ELF\2\1\1";

// For a cubin known by its address alone.
uint64_t cubinSize(const char* cubin);

std::vector<std::string> ptxInCubin(std::string_view cubin);

}  // namespace hostwarp::image
