// NVIDIA's machine code, an ELF file. One assembled with -lineinfo or -G also carries the PTX of
// each of its units, for debuggers, and that is what we run.
#pragma once

#include <elf.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "abi/architecture.h"

namespace hostwarp::image {

// 64-bit, little-endian, version 1.
constexpr std::string_view kCubinMagic = "\177ELF\2\1\1";

// For a cubin known by its address alone.
uint64_t cubinSize(const char* cubin);

// Reads the file's description of itself, never its code. What is absent reads as empty or 0.
class Cubin {
 public:
  explicit Cubin(std::string_view bytes);

  abi::Capability target() const;
  // The target of the PTX which it was assembled from.
  abi::Capability sourceTarget() const;
  // Holds the assembler's options, among other words. Only CUDA 13 records them.
  std::string_view commandLine() const;

  // The register count of each kernel and function that the cubin names.
  std::map<std::string, uint32_t, std::less<>> registerCounts() const;

  bool hasPtx() const;
  std::vector<std::string> ptx() const;

  std::string_view section(std::string_view name) const;
  // The symbol's number, for each place in that section that is to hold an address.
  using Relocations = std::map<uint64_t, uint32_t>;
  Relocations relocationsOf(std::string_view name) const;

 private:
  std::vector<std::string_view> sectionsStarting(std::string_view prefix) const;

  std::string_view bytes_;
  Elf64_Ehdr header_{};
};

}  // namespace hostwarp::image
