// Copies to and from the variables that a program has registered.
#pragma once

#include "api/transfers.h"

namespace hostwarp::api {

std::optional<core::Copy> copyToSymbol(const void* symbol, const void* from, size_t size,
                                       size_t offset, cudaMemcpyKind kind);
std::optional<core::Copy> copyFromSymbol(void* to, const void* symbol, size_t size, size_t offset,
                                         cudaMemcpyKind kind);

}  // namespace hostwarp::api
