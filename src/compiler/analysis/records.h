// Finds the loads with which a thread reads neighbouring words, as of a struct or its own row.
#pragma once

#include <optional>

#include "compiler/ir/instructions.h"

namespace hostwarp::compiler {

// Consecutive words that plain loads of one block read, with no write in between.
struct Record {
  static constexpr unsigned kBytes = 16;
  static constexpr unsigned kNarrowestGang = 8;  // That gains from reading records.

  int64_t start;  // In bytes from the address of the first load to run.
  llvm::SmallVector<llvm::LoadInst*, 4> loads;  // In order of address.
};

// The record that holds this load, and later ones that `isFree` accepts. Needs lowerPointers.
std::optional<Record> findRecord(const Access& access,
                                 llvm::function_ref<bool(const llvm::LoadInst*)> isFree);

}  // namespace hostwarp::compiler
