// What cached code depends on besides the kernel itself.
#pragma once

#include "image/hash.h"

namespace hostwarp::cache {

// Covers this build of the compiler, this CPU's model and features, and HOSTWARP_CPU.
const image::Hash& toolchainIdentity();

// Changes whenever the running executable is rebuilt or replaced.
image::Hash executableIdentity();

}  // namespace hostwarp::cache
