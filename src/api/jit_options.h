// The options of a load or a link that change what a program observes. JitLog has the logs.
#pragma once

#include <cuda.h>

#include "image/assembler_options.h"

namespace hostwarp::api {

// Fails for an option that is unknown or not supported.
image::AssemblerOptions readJitOptions(unsigned count, const CUjit_option* options, void** values);

}  // namespace hostwarp::api
