// Streams, and the calls and word operations that can be queued in them.
#include <span>

#include "api/current.h"
#include "api/entry.h"
#include "core/context.h"
#include "core/streams/event.h"
#include "core/streams/stream.h"

namespace hostwarp::api {
namespace {

using core::Lane;
using core::Stream;
using core::WordOperation;

WordOperation wordOperation(WordOperation::Kind kind, CUdeviceptr address, uint32_t bytes,
                            uint64_t value) {
  require(address % bytes == 0);
  const bool writes = kind == WordOperation::Kind::Write;
  core::Operand word = core::Operand::locate({address}, {bytes},
                                             writes ? core::Access::ReadWrite : core::Access::Read);
  require(!word.isPageable());
  return {kind, std::move(word), bytes, value};
}

WordOperation writeWord(CUdeviceptr address, uint32_t bytes, uint64_t value, unsigned flags) {
  require(flags <= CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER);
  return wordOperation(WordOperation::Kind::Write, address, bytes, value);
}

WordOperation awaitWord(CUdeviceptr address, uint32_t bytes, uint64_t value, unsigned flags) {
  using enum WordOperation::Kind;
  constexpr WordOperation::Kind kConditions[] = {WaitAtLeast, WaitEqual, WaitAnyBit, WaitNor};
  require(!(flags & CU_STREAM_WAIT_VALUE_FLUSH), CUDA_ERROR_NOT_SUPPORTED);
  require(flags < std::size(kConditions));
  return wordOperation(kConditions[flags], address, bytes, value);
}

}  // namespace

HOSTWARP_API(cuStreamCreateWithPriority, CUstream* stream, unsigned flags, int priority) {
  core::Context& owner = context();
  require(stream && flags <= CU_STREAM_NON_BLOCKING);
  const Lane::Kind kind = flags ? Lane::Kind::NonBlocking : Lane::Kind::Blocking;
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
  require(flags == CU_EVENT_WAIT_DEFAULT, CUDA_ERROR_ILLEGAL_STATE);  // Only for captures.
  stream(handle)->waitFor(*event(awaited));
}
HOSTWARP_ALIAS(cudaStreamWaitEvent, cuStreamWaitEvent);

// Properties.

HOSTWARP_API(cuStreamGetFlags, CUstream handle, unsigned* flags) {
  out(flags) = stream(handle)->kind() == Lane::Kind::NonBlocking ? CU_STREAM_NON_BLOCKING : 0;
}
HOSTWARP_ALIAS(cudaStreamGetFlags, cuStreamGetFlags);

HOSTWARP_API(cuStreamGetPriority, CUstream handle, int* priority) {
  out(priority) = stream(handle)->priority();
}
HOSTWARP_ALIAS(cudaStreamGetPriority, cuStreamGetPriority);

HOSTWARP_API(cuStreamGetId, CUstream handle, unsigned long long* id) {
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

// Word operations.

HOSTWARP_API(cuStreamWriteValue32, CUstream handle, CUdeviceptr address, cuuint32_t value,
             unsigned flags) {
  stream(handle)->submit(core::WordOperations{writeWord(address, sizeof value, value, flags)});
}
HOSTWARP_OLD_NAME(cuStreamWriteValue32, cuStreamWriteValue32);

HOSTWARP_API(cuStreamWriteValue64, CUstream handle, CUdeviceptr address, cuuint64_t value,
             unsigned flags) {
  stream(handle)->submit(core::WordOperations{writeWord(address, sizeof value, value, flags)});
}
HOSTWARP_OLD_NAME(cuStreamWriteValue64, cuStreamWriteValue64);

HOSTWARP_API(cuStreamWaitValue32, CUstream handle, CUdeviceptr address, cuuint32_t value,
             unsigned flags) {
  stream(handle)->submit(core::WordOperations{awaitWord(address, sizeof value, value, flags)});
}
HOSTWARP_OLD_NAME(cuStreamWaitValue32, cuStreamWaitValue32);

HOSTWARP_API(cuStreamWaitValue64, CUstream handle, CUdeviceptr address, cuuint64_t value,
             unsigned flags) {
  stream(handle)->submit(core::WordOperations{awaitWord(address, sizeof value, value, flags)});
}
HOSTWARP_OLD_NAME(cuStreamWaitValue64, cuStreamWaitValue64);

HOSTWARP_API(cuStreamBatchMemOp, CUstream handle, unsigned count, CUstreamBatchMemOpParams* batch,
             unsigned flags) {
  constexpr unsigned kLongestBatch = 256;
  require(batch && count > 0 && count <= kLongestBatch && flags == 0);
  core::WordOperations operations;
  for (const CUstreamBatchMemOpParams& item : std::span(batch, count)) {
    const auto& wait = item.waitValue;
    const auto& write = item.writeValue;
    switch (item.operation) {
      case CU_STREAM_MEM_OP_WAIT_VALUE_32:
        operations.push_back(awaitWord(wait.address, sizeof wait.value, wait.value, wait.flags));
        break;
      case CU_STREAM_MEM_OP_WAIT_VALUE_64:
        operations.push_back(
            awaitWord(wait.address, sizeof wait.value64, wait.value64, wait.flags));
        break;
      case CU_STREAM_MEM_OP_WRITE_VALUE_32:
        operations.push_back(
            writeWord(write.address, sizeof write.value, write.value, write.flags));
        break;
      case CU_STREAM_MEM_OP_WRITE_VALUE_64:
        operations.push_back(
            writeWord(write.address, sizeof write.value64, write.value64, write.flags));
        break;
      case CU_STREAM_MEM_OP_BARRIER:  // Every word operation is one already.
        break;
      case CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES:
        fail(CUDA_ERROR_NOT_SUPPORTED);
      default:
        fail(CUDA_ERROR_INVALID_VALUE);
    }
  }
  stream(handle)->submit(std::move(operations));
}
HOSTWARP_OLD_NAME(cuStreamBatchMemOp, cuStreamBatchMemOp);

}  // namespace hostwarp::api
