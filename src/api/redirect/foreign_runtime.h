// Recognises NVIDIA's runtime or driver inside an executable or library.
#pragma once

#include "os/elf_file.h"

namespace hostwarp::redirect {

struct ForeignRuntime {
  // Our library that replaces it, and the table that names its entry points.
  const char* replacement = nullptr;
  os::ElfFile::SymbolTable entryPoints;
  // Otherwise why it cannot be replaced, and the fix, worded to follow the file's name.
  const char* problem = nullptr;
};

// Has neither a replacement nor a problem if the file holds no such thing.
ForeignRuntime findForeignRuntime(const os::ElfFile& file);

}  // namespace hostwarp::redirect
