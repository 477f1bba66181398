// Decides how the lanes of a gang reach memory.
#pragma once

#include "compiler/analysis/divergence.h"
#include "compiler/ir/instructions.h"

namespace hostwarp::compiler {

// address = the sum of `terms` + scale * extend(root). The terms are linear; the root holds
// whatever makes the address hard, and is often the same throughout a loop.
struct AddressPattern {
  enum Kind {
    Uniform,    // One address.
    PerRow,     // One address in each row.
    Dense,      // Lanes are a short stride apart, so one vector covers a row.
    Unwrapped,  // Dense, unless the root wraps round within a row.
    Runs,       // Probably one or two dense runs in each row.
    Scattered,
  };
  enum Extension { None, Signed, Unsigned };
  struct Term {
    llvm::Value* value;
    int64_t scale;
  };

  Kind kind = Scattered;
  int64_t stride = 0;  // Bytes from lane to lane.
  llvm::SmallVector<Term, 3> terms;
  llvm::Value* root = nullptr;
  int64_t scale = 1;
  Extension extension = None;
  int64_t rootStride = 0;  // Certain or likely, unless the access is scattered.
};

AddressPattern classifyAddress(const Access& access, const Divergence& divergence);

llvm::StringRef nameOf(AddressPattern::Kind kind);

}  // namespace hostwarp::compiler
