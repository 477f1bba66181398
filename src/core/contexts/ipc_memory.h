// Allocations that processes share by a handle: those of cudaMalloc, and those of pools.
#pragma once

#include "core/contexts/context.h"
#include "core/memory/ipc_handle.h"

namespace hostwarp::core {

// The ordinal here of an installed device's number, or `fallback` if that device is not visible.
int ordinalOfInstalled(int64_t device, int fallback);

bool canExport(const Allocation& allocation);
IpcHandle exportMemory(const Allocation& allocation);
// Opening a handle again in the same context gives the same address, and needs one more close.
Address openMemory(const IpcHandle& handle, Context& context);
void closeMemory(Address address, Context& context);

IpcHandle exportPoolMemory(const Allocation& allocation);
Address importPoolMemory(const IpcHandle& handle, Pool& pool);
// Exports pool memory for openMemory(). No GPU allows this; it is for programs whose allocations
// have been moved to a pool for checking.
IpcHandle exportAsPlainMemory(const Allocation& allocation);

}  // namespace hostwarp::core
