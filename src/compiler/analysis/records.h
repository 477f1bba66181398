// Finds the loads with which a thread reads neighbouring words, as of a struct or its own row.
#pragma once

#include <optional>

#include <llvm/ADT/SmallPtrSet.h>

#include "compiler/ir/instructions.h"

namespace hostwarp::compiler {

// Consecutive words that plain loads of one block read, with no write in between.
struct Record {
  static constexpr unsigned kBytes = 16;
  static constexpr unsigned kNarrowestGang = 8;  // The narrowest that gains from reading records.

  int64_t start;            // In bytes from the address of the first load to run.
  unsigned bytes = kBytes;  // Or one word less.
  llvm::SmallVector<llvm::LoadInst*, 4> loads;  // In order of address.
};

// Must be given a block's loads in order. Needs lowerPointers.
class RecordFinder {
 public:
  // Whether the load is part of a record that was started earlier. It is then forgotten.
  bool takeLater(const Access& access) { return later_.erase(access.instruction); }
  // The record that holds this load, and later ones that are in no other.
  std::optional<Record> start(const Access& access);

 private:
  llvm::SmallPtrSet<const llvm::Instruction*, 8> later_;
};

}  // namespace hostwarp::compiler
