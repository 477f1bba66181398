// cuBLAS and its kin hold machine code and a stripped runtime, which need NVIDIA's driver.
#pragma once

#include <link.h>

#include "os/elf_file.h"

namespace hostwarp::redirect {

// If the object is one of them, its functions will return its own error status, and the first one
// called will say why. Those that only describe the library go on working.
void refuseClosedLibrary(const link_map& object, const os::ElfFile& file);

}  // namespace hostwarp::redirect
