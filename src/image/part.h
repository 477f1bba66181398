// Code that has been found in an image, but not yet read.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "image/program.h"

namespace hostwarp::image {

// Code as it lies in an image.
struct PackedCode {
  enum class Packing { None, Lz4, Zstd, Text };

  std::string_view bytes;
  Packing packing = Packing::None;
  uint64_t unpackedSize = 0;

  std::string unpack() const;
};

// The machine code that says most about a module on some device.
struct NearestCubin {
  PackedCode code;     // Empty if there is none.
  bool isRun = false;  // Such a GPU would run this very code.
};

// One unit, or all those of a cubin.
struct Part {
  enum class Kind {
    Container,
    Ptx,
    UsersPtx,  // Bare text, which no compiler need have checked.
    Cubin,     // The PTX is inside it.
  };

  Kind kind;
  PackedCode code;
  AssemblerOptions options;
  std::string_view commandLine;  // More options, as a fatbin records them.
};
using Parts = std::vector<Part>;

// Leaves out NVIDIA's device runtime, which nvcc links into -rdc programs. It talks to the real
// driver, so ours replaces it. `options` are those of the load or link.
Units readParts(const Parts& parts, const AssemblerOptions& options = {});

}  // namespace hostwarp::image
