// The device code that a program carries, known by the host addresses that stand for its symbols.
#pragma once

#include <memory>

#include "core/memory/range.h"
#include "core/modules/library.h"

namespace hostwarp::api {

// Takes a kernel's host stub, a CUkernel or a CUfunction, as all launches and queries do.
std::shared_ptr<core::Function> function(const void* name, core::Context& context);
std::shared_ptr<core::Function> function(const void* name);

// Takes a host stub or a kernel's handle. Null if it is neither.
std::shared_ptr<core::LibraryKernel> findKernel(const void* name);

// In the current context.
core::Range variable(const void* symbol);

}  // namespace hostwarp::api
