// Changing what the functions of a loaded object do. A failure ends the process, since going on
// would run NVIDIA's code with no driver, or on a real GPU.
#pragma once

#include <link.h>

#include <cstdint>
#include <string_view>

#include "os/elf_file.h"

namespace hostwarp::redirect {

bool isProgram(const link_map& object);
const char* nameOf(const link_map& object);
[[noreturn]] void fail(const link_map& object, const char* cause);

// Lets an object's code be overwritten, for as long as this lives.
class JumpWriter {
 public:
  explicit JumpWriter(const link_map& object) : object_(object) {}
  JumpWriter(const JumpWriter&) = delete;
  JumpWriter& operator=(const JumpWriter&) = delete;
  ~JumpWriter();

  void point(const Elf64_Sym& function, const void* target);

 private:
  const link_map& object_;
  uintptr_t begin_ = UINTPTR_MAX, end_ = 0;
};

// Turns each function into a jump to `targetOf(name)`, unless that is null. Names end in a NUL.
template <class TargetOf>
void replaceFunctions(const link_map& object, const os::ElfFile::SymbolTable& table,
                      TargetOf targetOf) {
  JumpWriter writer(object);
  for (const Elf64_Sym& symbol : table.symbols) {
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF) continue;
    if (const void* target = targetOf(std::string_view(table.nameOf(symbol))))
      writer.point(symbol, target);
  }
}

// Also skips the destructors. It must be called before the object's _init returns.
void skipConstructors(const link_map& object);

// A wrapper replaces a function of three arguments, and gets the original as a fourth. So the
// original's code must stay intact, and we patch the addresses that lead to it instead.
using WrapperOf = const void* (*)(std::string_view name);

// For dlsym, and every object bound from now on.
void wrapExports(const link_map& object, const os::ElfFile& file, WrapperOf wrapperOf);
// For an object that was bound before wrapExports().
void wrapImports(const link_map& object, const os::ElfFile& file, WrapperOf wrapperOf);

}  // namespace hostwarp::redirect
