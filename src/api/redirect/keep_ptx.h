// Makes NVIDIA's compilers leave PTX in the machine code that they make, by giving their assembler
// its -lineinfo option. What they return is still their own cubin, with the same instructions, so
// it also runs on a GPU, wherever a client stores it.
#pragma once

#include <link.h>

#include <span>

#include "os/elf_file.h"

namespace hostwarp::redirect {

// If this process is ptxas, or nvlink about to run it, starts it again with the option.
void keepPtxInTools(std::span<char*> command);

// If the object is NVRTC or nvJitLink, or calls one of them, adds the option to those calls.
void keepPtxInLibraries(const link_map& object, const os::ElfFile& file);

}  // namespace hostwarp::redirect
