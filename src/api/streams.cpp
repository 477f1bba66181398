// Streams, and the host calls that can be queued in them.
#include "api/current.h"
#include "api/entry.h"
#include "core/contexts/context.h"
#include "core/streams/capture.h"
#include "core/streams/stream.h"
#include "core/work/event.h"

namespace hostwarp::api {

using core::Stream;
using core::StreamQueue;

HOSTWARP_API(cuStreamCreateWithPriority, CUstream* stream, unsigned flags, int priority) {
  core::Context& owner = context();
  require(stream && flags <= CU_STREAM_NON_BLOCKING);
  const StreamQueue::Kind kind =
      flags ? StreamQueue::Kind::NonBlocking : StreamQueue::Kind::Blocking;
  *stream = Stream::publish(std::make_shared<Stream>(owner.shared_from_this(), kind, priority));
}
HOSTWARP_ALIAS(cudaStreamCreateWithPriority, cuStreamCreateWithPriority);

HOSTWARP_API(cuStreamCreate, CUstream* stream, unsigned flags) {
  body::cuStreamCreateWithPriority(stream, flags, 0);
}
HOSTWARP_ALIAS(cudaStreamCreateWithFlags, cuStreamCreate);

HOSTWARP_API(cudaStreamCreate, cudaStream_t* stream) {
  body::cuStreamCreate(stream, CU_STREAM_DEFAULT);
}

HOSTWARP_API(cuStreamDestroy, CUstream handle) {
  Stream::get(handle)->context().requireUsable();
  require(Stream::withdraw(handle) != nullptr, CUDA_ERROR_INVALID_HANDLE);
}
HOSTWARP_ALIAS(cudaStreamDestroy, cuStreamDestroy);
HOSTWARP_OLD_NAME(cuStreamDestroy, cuStreamDestroy);

HOSTWARP_API(cuStreamSynchronize, CUstream handle) { stream(handle)->synchronize(); }
HOSTWARP_ALIAS(cudaStreamSynchronize, cuStreamSynchronize);

HOSTWARP_API_RETURNING(Status, Initialized, cuStreamQuery, CUstream handle) {
  return stream(handle)->query() ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}
HOSTWARP_ALIAS(cudaStreamQuery, cuStreamQuery);

HOSTWARP_API(cuStreamWaitEvent, CUstream handle, CUevent awaited, unsigned flags) {
  require(flags <= CU_EVENT_WAIT_EXTERNAL);
  if (flags == CU_EVENT_WAIT_EXTERNAL)
    return core::captures().add(*stream(handle), core::actions::WaitForEvent{event(awaited)});
  stream(handle)->waitFor(*event(awaited));
}
HOSTWARP_ALIAS(cudaStreamWaitEvent, cuStreamWaitEvent);

// Properties.

HOSTWARP_API(cuStreamGetFlags, CUstream handle, unsigned* flags) {
  core::captures().requireOutside(*stream(handle));
  out(flags) =
      stream(handle)->kind() == StreamQueue::Kind::NonBlocking ? CU_STREAM_NON_BLOCKING : 0;
}
HOSTWARP_ALIAS(cudaStreamGetFlags, cuStreamGetFlags);

HOSTWARP_API(cuStreamGetPriority, CUstream handle, int* priority) {
  out(priority) = stream(handle)->priority();
}
HOSTWARP_ALIAS(cudaStreamGetPriority, cuStreamGetPriority);

HOSTWARP_API(cuStreamGetId, CUstream handle, unsigned long long* id) {
  core::captures().requireOutside(*stream(handle));
  out(id) = stream(handle)->id();
}
HOSTWARP_ALIAS(cudaStreamGetId, cuStreamGetId);

HOSTWARP_API(cuStreamGetDevice, CUstream handle, CUdevice* device) {
  out(device) = stream(handle)->context().device().ordinal();
}
HOSTWARP_ALIAS(cudaStreamGetDevice, cuStreamGetDevice);

HOSTWARP_API(cuStreamGetCtx, CUstream handle, CUcontext* context) {
  out(context) = stream(handle)->context().handle();
}

HOSTWARP_API(cuStreamGetAttribute, CUstream handle, CUstreamAttrID attribute,
             CUstreamAttrValue* value) {
  out(value) = stream(handle)->attribute(attribute);
}
HOSTWARP_ALIAS(cudaStreamGetAttribute, cuStreamGetAttribute);

HOSTWARP_API(cuStreamSetAttribute, CUstream handle, CUstreamAttrID attribute,
             const CUstreamAttrValue* value) {
  stream(handle)->setAttribute(attribute, in(value));
}
HOSTWARP_ALIAS(cudaStreamSetAttribute, cuStreamSetAttribute);

HOSTWARP_API(cuStreamCopyAttributes, CUstream to, CUstream from) {
  stream(to)->copyAttributesFrom(*stream(from));
}
HOSTWARP_ALIAS(cudaStreamCopyAttributes, cuStreamCopyAttributes);

// Calls to the host.

HOSTWARP_API(cuLaunchHostFunc, CUstream handle, CUhostFn function, void* data) {
  require(function != nullptr);
  stream(handle)->submit(core::HostCall{.function = function, .data = data});
}
HOSTWARP_ALIAS(cudaLaunchHostFunc, cuLaunchHostFunc);

HOSTWARP_API(cuStreamAddCallback, CUstream handle, CUstreamCallback callback, void* data,
             unsigned flags) {
  require(callback && flags == 0);
  stream(handle)->submit(core::HostCall{.callback = callback, .stream = handle, .data = data});
}
HOSTWARP_ALIAS(cudaStreamAddCallback, cuStreamAddCallback);

}  // namespace hostwarp::api
