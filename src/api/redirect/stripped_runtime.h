// Finds the entry points of a stripped static runtime, such as that in NVIDIA's Python bindings.
// This cannot find the functions that register and launch nvcc's modules.
#pragma once

#include "os/elf_file.h"

namespace hostwarp::redirect {

// Empty if the file holds no runtime. Valid until the next call.
os::ElfFile::SymbolTable recoverEntryPoints(const os::ElfFile& file);

}  // namespace hostwarp::redirect
