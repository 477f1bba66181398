// Finds the entry points of a static runtime that has lost its symbols, as the one in NVIDIA's
// Python bindings has. The functions that register and launch nvcc's modules cannot be found so.
#pragma once

#include "os/elf_file.h"

namespace hostwarp::redirect {

// Empty if the file holds no runtime. Valid until the next call.
os::ElfFile::SymbolTable recoverEntryPoints(const os::ElfFile& file);

}  // namespace hostwarp::redirect
