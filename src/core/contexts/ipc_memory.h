// Allocations that processes share by a handle: those of cudaMalloc, and those of pools.
#pragma once

#include "core/contexts/context.h"
#include "core/memory/ipc_handle.h"

namespace hostwarp::core {

// The ordinal of a device that another process has named, or `fallback` if it is hidden here.
int ordinalOfInstalled(int64_t device, int fallback);

bool canExport(const Allocation& allocation);
IpcHandle exportMemory(const Allocation& allocation);
// Opening it again in the same context gives the same address, and needs one more close.
Address openMemory(const IpcHandle& handle, Context& context);
void closeMemory(Address address, Context& context);

IpcHandle exportPoolMemory(const Allocation& allocation);
Address importPoolMemory(const IpcHandle& handle, Pool& pool);
// For openMemory(). No GPU can do this; it is for a program that the checker has moved to a pool.
IpcHandle exportAsPlainMemory(const Allocation& allocation);

}  // namespace hostwarp::core
