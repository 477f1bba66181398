// Arrays of words in each address space, and pointers into them.
#pragma once

#include "code/builder.h"
#include "code/module.h"

namespace hostwarp::differential {

enum class Space { Generic, Global, Shared, Local, Constant };

// Its name in PTX's instructions, and in CUDA's conversions.
Spelling nameOf(Space space);
const char* cudaQualifierOf(Space space);  // Of a global or constant variable.

struct Pointer {
  Value address;
  Space space;

  u32* of(const Thread& thread) const { return reinterpret_cast<u32*>(address.of(thread)); }
};

struct Array {
  std::string name;
  Space space;
  u32 words;
  std::function<u32*(Block&, Thread&)> start;
};

Array declareLocal(Builder& code, u32 words);
Array declareShared(Module& module, u32 words);
Array declareReadOnly(Module& module, Space space, const std::vector<u32>& contents);

Pointer startOf(Builder& code, const Array& array);
Pointer advance(Builder& code, const Pointer& from, const Value& index);
Pointer elementOf(Builder& code, const Array& array, const Value& index);
Value wordsBetween(Builder& code, const Pointer& first, const Pointer& last);

Pointer toGeneric(Builder& code, const Pointer& pointer);
Pointer toShort(Builder& code, const Pointer& pointer);
Pointer fromShort(Builder& code, const Pointer& pointer);

Value load(Builder& code, const Pointer& from, u32 wordsOn = 0);
Value loadVolatile(Builder& code, const Pointer& from);
// Element `index` of 1 to 16 bytes, where `inside` holds, and otherwise 0. Gives the sum of its
// first and last words. The address is made before the test, from an index that may wrap.
Value loadElement(Builder& code, const Pointer& from, const Value& index, bool isSigned, u32 bytes,
                  const Value& inside);
void store(Builder& code, const Pointer& to, const Value& word);
// Of the lanes of a warp that store to one word, the lowest wins.
void storeInConflict(Builder& code, const Pointer& to, const Value& word);
void addAtomically(Builder& code, const Pointer& to, const Value& word);

}  // namespace hostwarp::differential
