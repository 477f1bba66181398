// Arrays of pointers. Each function makes one, and gives its entry number `pick`.
#pragma once

#include "code/memory.h"

namespace hostwarp::differential {

struct Target {
  Array array;
  Value index;
};

// Only generic pointers can mix spaces.
enum class Form { Generic, InSpace, Short };

// In local memory. PTX fills it `entriesPerStore` at a time, up to 16 bytes.
Pointer pickFromLocalTable(Builder& code, const std::vector<Target>& targets, Form form,
                           u32 entriesPerStore, const Value& pick);

// The initial value of a variable in `home`, so of constant places in the module's own arrays.
Pointer pickFromModuleTable(Builder& code, Module& module, const std::vector<Target>& targets,
                            Space home, const Value& pick);

// PTX that loads $0 from entry $1 of a table.
std::string loadEntry(const std::string& table, Space home, u32 bytes);

}  // namespace hostwarp::differential
