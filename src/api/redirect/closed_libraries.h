// cuBLAS and its kin hold machine code and a stripped runtime, which need NVIDIA's driver.
#pragma once

#include <link.h>

#include "api/redirect/foreign_runtime.h"
#include "os/elf_file.h"

namespace hostwarp::redirect {

// If the object is one of them, its functions become jumps to ours. Where we have none they return
// the library's own error status, and the first one called says why; those that only describe a
// refused library go on working.
void replaceClosedLibrary(const link_map& object, const os::ElfFile& file);

// For those that are linked into an object along with that static runtime.
void replaceStaticLibraries(const link_map& object, const ForeignRuntime& runtime);

}  // namespace hostwarp::redirect
