// Stand-ins for kernels that a rehearsal queries, and for which we have no code.
#pragma once

#include <memory>

#include "core/modules/library.h"

namespace hostwarp::api {

// An empty kernel. Each name has its own, since the caller may set its attributes.
std::shared_ptr<core::LibraryKernel> standInFor(const void* name);

}  // namespace hostwarp::api
