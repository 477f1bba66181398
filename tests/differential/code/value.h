// Registers and constants.
#pragma once

#include <optional>
#include <string>

#include "code/model.h"

namespace hostwarp::differential {

enum class Language { Ptx, Cuda };

// The same code in both languages.
struct Spelling {
  std::string ptx, cuda;

  const std::string& in(Language language) const { return language == Language::Ptx ? ptx : cuda; }
};

enum class Type {
  Predicate,
  Word,
  Long,
  Float,
  Double,
  Pointer,
  SharedPointer,  // 32 bits in PTX, and an ordinary pointer in CUDA C++.
  ShortAddress,   // An address within its space, as a 32-bit integer.
};

Spelling nameOf(Type type);
u32 bytesInPtx(Type type);

struct Value {
  Value(u32 word = 0) : bits(word) {}
  Value(Type type, u64 bits) : type(type), bits(bits) {}

  Spelling name() const;
  u64 of(const Thread& thread) const { return slot ? thread.frame.registers[*slot] : bits; }
  void set(Thread& thread, u64 value) const { thread.frame.registers[*slot] = value; }

  Type type = Type::Word;
  u64 bits;                 // Of a constant.
  std::optional<u32> slot;  // Of a register.
};

using Values = std::vector<Value>;

}  // namespace hostwarp::differential
