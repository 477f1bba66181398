#pragma once

#include <link.h>

#include "os/elf_file.h"

namespace hostwarp::redirect {

// `--check` moves PyTorch to its cudaMallocAsync allocator. The NCCL process group of PyTorch 2.16
// ends the process with that one, when it asks for a list of blocks to register. Registering
// changes nothing here, so it is left out.
void skipPyTorchRegistrations(const link_map& object, const os::ElfFile& file);

}  // namespace hostwarp::redirect
