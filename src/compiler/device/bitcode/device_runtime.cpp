// The part of the runtime API that kernels can call. Pointers and handles arrive as integers, and
// so do structs, as the address of a copy.
#include "compiler/device/bitcode/scalar.h"

namespace hostwarp::device {

using abi::Service;

extern "C" {

// Launches.

u64 cudaGetParameterBuffer(u64 /*alignment*/, u64 bytes) {
  return __hw_service(Service::GetParameterBuffer, bytes);
}

u32 cudaLaunchDevice(u64 kernel, u64 buffer, u64 grid, u64 block, u32 sharedBytes, u64 stream) {
  return __hw_service(Service::Launch, kernel, buffer, grid, block, sharedBytes, stream);
}

u64 cudaGetParameterBufferV2(u64 kernel, u64 grid, u64 block, u32 sharedBytes) {
  return __hw_service(Service::PrepareLaunch, kernel, grid, block, sharedBytes);
}

u32 cudaLaunchDeviceV2(u64 buffer, u64 stream) {
  return __hw_service(Service::LaunchPrepared, buffer, stream);
}

// Streams and events.

u32 cudaStreamCreateWithFlags(u64 result, u32 flags) {
  return __hw_service(Service::CreateStream, result, flags);
}

u32 cudaStreamDestroy(u64 stream) { return __hw_service(Service::DestroyStream, stream); }

u32 cudaStreamWaitEvent(u64 stream, u64 event, u32 flags) {
  return __hw_service(Service::WaitForEvent, stream, event, flags);
}

u32 cudaEventCreateWithFlags(u64 result, u32 flags) {
  return __hw_service(Service::CreateEvent, result, flags);
}

u32 cudaEventDestroy(u64 event) { return __hw_service(Service::DestroyEvent, event); }

u32 cudaEventRecordWithFlags(u64 event, u64 stream, u32 flags) {
  return __hw_service(Service::RecordEvent, event, stream, flags);
}

u32 cudaEventRecord(u64 event, u64 stream) { return cudaEventRecordWithFlags(event, stream, 0); }

// Memory.

u32 cudaMalloc(u64 result, u64 bytes) { return __hw_service(Service::Allocate, result, bytes); }

u32 cudaFree(u64 address) { return __hw_service(Service::Release, address); }

u32 cudaMemcpy2DAsync(u64 to, u64 toPitch, u64 from, u64 fromPitch, u64 width, u64 rows, u32 kind,
                      u64 stream) {
  return __hw_service(Service::CopyRows, to, toPitch, from, fromPitch, width, rows, kind, stream);
}

u32 cudaMemcpyAsync(u64 to, u64 from, u64 bytes, u32 kind, u64 stream) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

u32 cudaMemcpy3DAsync(u64 description, u64 stream) {
  return __hw_service(Service::CopyBox, description, stream);
}

u32 cudaMemset2DAsync(u64 to, u64 pitch, u32 value, u64 width, u64 rows, u64 stream) {
  return __hw_service(Service::FillRows, to, pitch, value, width, rows, stream);
}

u32 cudaMemsetAsync(u64 to, u32 value, u64 bytes, u64 stream) {
  return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

u32 cudaMemset3DAsync(u64 pitchedPointer, u32 value, u64 extent, u64 stream) {
  return __hw_service(Service::FillBox, pitchedPointer, value, extent, stream);
}

// Errors.

u32 cudaGetLastError() { return __hw_service(Service::LastError, true); }
u32 cudaPeekAtLastError() { return __hw_service(Service::LastError, false); }
u64 cudaGetErrorName(u32 error) { return __hw_service(Service::ErrorName, error); }
u64 cudaGetErrorString(u32 error) { return __hw_service(Service::ErrorDescription, error); }

// Queries.

u32 cudaGetDevice(u64 result) { return __hw_service(Service::Device, result); }
u32 cudaGetDeviceCount(u64 result) { return __hw_service(Service::DeviceCount, result); }
u32 cudaRuntimeGetVersion(u64 result) { return __hw_service(Service::RuntimeVersion, result); }
u32 cudaDeviceGetCacheConfig(u64 result) { return __hw_service(Service::CacheConfig, result); }
u32 cudaDeviceGetSharedMemConfig(u64 result) { return __hw_service(Service::BankConfig, result); }
u32 cudaDeviceGetLimit(u64 result, u32 which) {
  return __hw_service(Service::Limit, result, which);
}

u32 cudaDeviceGetAttribute(u64 result, u32 which, u32 device) {
  return __hw_service(Service::DeviceAttribute, result, which, device);
}

u32 cudaFuncGetAttributes(u64 result, u64 kernel) {
  return __hw_service(Service::KernelAttributes, result, kernel);
}

u32 cudaOccupancyMaxActiveBlocksPerMultiprocessor(u64 result, u64 kernel, u32 threads,
                                                  u64 sharedBytes) {
  return __hw_service(Service::Occupancy, result, kernel, threads, sharedBytes);
}

u32 cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(u64 result, u64 kernel, u32 threads,
                                                           u64 sharedBytes, u32 /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(result, kernel, threads, sharedBytes);
}

// Graphs.

// A conditional handle is the device address of its value.
void cudaGraphSetConditional(u32* handle, u32 value) { *handle = value; }

u32 cudaGraphLaunch(u64 graph, u64 stream) {
  return __hw_service(Service::LaunchGraph, graph, stream);
}

u32 cudaGraphKernelNodeSetParam(u64 node, u64 offset, u64 value, u64 bytes) {
  return __hw_service(Service::SetNodeArgument, node, offset, value, bytes);
}

u32 cudaGraphKernelNodeSetGridDim(u64 node, u64 grid) {
  return __hw_service(Service::SetNodeGrid, node, grid);
}

u32 cudaGraphKernelNodeSetEnabled(u64 node, u32 enabled) {
  return __hw_service(Service::SetNodeEnabled, node, enabled & 1);
}

u32 cudaGraphKernelNodeUpdatesApply(u64 updates, u64 count) {
  return __hw_service(Service::UpdateNodes, updates, count);
}

}  // extern "C"

}  // namespace hostwarp::device
