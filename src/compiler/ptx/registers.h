// Turns reads and writes of PTX registers into values. Most registers never leave their basic
// block, so one gets an alloca only when it is read somewhere that its last write is not known.
#pragma once

#include <deque>

#include <llvm/ADT/DenseMap.h>

#include "compiler/ptx/builder.h"

namespace hostwarp::compiler::lowering {

struct Register {
  unsigned bits = 0;
  unsigned writesInText = 0;  // At most; 0 if they were not counted.
  bool outlivesText = false;  // A later string of inline PTX may read it.

  Value* value = nullptr;
  unsigned knownIn = 0;  // The stretch of code in which it holds `value`.
  llvm::AllocaInst* slot = nullptr;
  size_t lastWrite = ~size_t{0};
};

class Registers {
 public:
  Registers(Builder& builder, llvm::Function& function) : builder_(builder), function_(function) {}

  // A register is named by any address and number. It starts as unwrittenValue() gives it.
  Register& find(const void* owner, uint64_t number, unsigned bits);

  // `type` has the register's size.
  Value* read(Register& source, llvm::Type* type);
  void write(Register& target, Value* value);

  // Call this at the start of a block that control can reach from more than one place.
  void forgetValues() { ++stretch_; }
  // Stores the writes so far to those registers that need it. Every block with a write must have
  // its terminator by now, except the builder's.
  void commit();

  llvm::AllocaInst* allocate(llvm::Type* type, llvm::Align alignment);

 private:
  struct Write {
    Register* target;
    Value* value;
    llvm::BasicBlock* block;
  };
  static constexpr unsigned kEverywhere = ~0U;

  llvm::AllocaInst* slotOf(Register& target, llvm::Type* type);

  Builder& builder_;
  llvm::Function& function_;
  std::deque<Register> storage_;
  llvm::DenseMap<std::pair<const void*, uint64_t>, Register*> registers_;
  std::vector<Write> writes_;
  unsigned stretch_ = 1;
};

}  // namespace hostwarp::compiler::lowering
