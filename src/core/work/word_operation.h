// Stream memory operations: writing a word, and waiting for one to have a value.
#pragma once

#include <memory>
#include <vector>

#include "core/work/transfer.h"

namespace hostwarp::core {

struct WordOperation {
  enum class Kind { Write, WaitAtLeast, WaitEqual, WaitAnyBit, WaitNor };

  Kind kind;
  TransferBox word;
  uint32_t bytes;  // 4 or 8.
  uint64_t value;
};

using WordOperations = std::vector<WordOperation>;

std::unique_ptr<scheduler::Task> taskFor(WordOperations operations, Context& context);

}  // namespace hostwarp::core
