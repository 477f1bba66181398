// From the APIs' many ways to describe a copy or a fill to the core's. Each is empty if there is
// nothing to move.
#pragma once

#include <optional>

#include "core/work/transfer.h"

namespace hostwarp::api {

bool readsDevice(cudaMemcpyKind kind);
bool writesDevice(cudaMemcpyKind kind);

// A side that `kind` calls device memory may be any memory except pageable.
std::optional<core::Copy> makeCopy(const core::BoxLayout& to, const core::BoxLayout& from,
                                   const core::Extent& extent, cudaMemcpyKind kind);
std::optional<core::Copy> makeCopy(const CUDA_MEMCPY3D& description);

// Fails unless the kind allows the sides that are arrays to be on the device.
void requireArrayDirection(cudaMemcpyKind kind, bool toArray, bool fromArray);
// The unit of a box's width: the texel of the arrays that take part, or else a byte.
size_t elementBytesOf(CUarray to, CUarray from);
// For one side of the runtime's 2D copies.
void requirePitch(size_t pitch, const core::Extent& extent);

CUDA_MEMCPY3D toDriver(const CUDA_MEMCPY2D& description);
CUDA_MEMCPY3D toDriver(const cudaMemcpy3DParms& description);
cudaMemcpy3DParms toRuntime(const CUDA_MEMCPY3D& description);

std::optional<core::Fill> makeFill(const core::BoxLayout& to, const core::Extent& extent,
                                   uint32_t value, uint32_t elementBytes);

// The first is a synchronous call, which uses the default stream.
void runCopy(std::optional<core::Copy> copy);
void runCopy(std::optional<core::Copy> copy, CUstream handle);
// A synchronous copy between devices is ordered with the work of both, whichever call makes it.
void runPeerCopy(std::optional<core::Copy> copy);

}  // namespace hostwarp::api
