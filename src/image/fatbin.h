// nvcc's fatbin: one unit of device code, as PTX and as machine code for several targets.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "image/gpu_code.h"
#include "image/part.h"

namespace hostwarp::image {

constexpr std::string_view kFatbinMagic = "\x50\xed\x55\xba";

// The length that the fatbin at the front of `bytes` claims to have.
uint64_t fatbinSize(std::string_view bytes);

class Fatbin {
 public:
  explicit Fatbin(std::string_view bytes);

  const std::vector<GpuCode>& codes() const { return codes_; }

  // The PTX of the very code that such a GPU would run, if the fatbin has it.
  std::optional<Part> partFor(abi::Capability device) const;
  NearestCubin cubinFor(abi::Capability device) const;

 private:
  struct Entry {
    PackedCode code;
    std::string_view commandLine;
  };

  std::optional<size_t> findSourceOf(size_t cubin) const;
  bool hasPtxInside(size_t cubin) const;

  std::vector<GpuCode> codes_;
  std::vector<Entry> entries_;  // One for each of those.
  mutable std::optional<bool> cubinsHavePtx_;
};

}  // namespace hostwarp::image
