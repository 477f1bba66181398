// cuBLAS and similar libraries hold machine code and a stripped runtime, which need NVIDIA's
// driver.
#pragma once

#include <link.h>

#include "api/redirect/foreign_runtime.h"
#include "os/elf_file.h"

namespace hostwarp::redirect {

// If the object is such a library, its functions become jumps to ours. Those that we lack return
// the library's own error status, and the first call prints why. In a library with no replacement,
// the functions for versions and error texts keep working.
void replaceClosedLibrary(const link_map& object, const os::ElfFile& file);

// The same for such libraries when they are linked statically into an object, with `runtime`.
void replaceStaticLibraries(const link_map& object, const ForeignRuntime& runtime);

}  // namespace hostwarp::redirect
