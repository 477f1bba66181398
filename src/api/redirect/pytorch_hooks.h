#pragma once

#include <link.h>

#include "os/elf_file.h"

namespace hostwarp::redirect {

// `--check` moves PyTorch to its cudaMallocAsync allocator. With that allocator, PyTorch 2.16's
// NCCL process group ends the process when it asks for a list of blocks to register. Registering
// has no effect here, so it is skipped.
void skipPyTorchRegistrations(const link_map& object, const os::ElfFile& file);

}  // namespace hostwarp::redirect
