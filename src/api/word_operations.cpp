// Stream memory operations.
#include "api/word_operations.h"

#include <algorithm>
#include <span>

#include "api/current.h"
#include "api/entry.h"
#include "core/streams/stream.h"

namespace hostwarp::api {
namespace {

using core::WordOperation;
using enum WordOperation::Kind;

// By the flags of a wait.
constexpr WordOperation::Kind kConditions[] = {WaitAtLeast, WaitEqual, WaitAnyBit, WaitNor};

WordOperation wordOperation(WordOperation::Kind kind, CUdeviceptr address, uint32_t bytes,
                            uint64_t value) {
  require(address % bytes == 0);
  const bool writes = kind == WordOperation::Kind::Write;
  core::TransferBox word = core::TransferBox::locate(
      {address}, {bytes}, writes ? core::AccessRights::ReadWrite : core::AccessRights::Read);
  require(!word.isPageable());
  return {kind, std::move(word), bytes, value};
}

WordOperation writeWord(CUdeviceptr address, uint32_t bytes, uint64_t value, unsigned flags) {
  require(flags <= CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER);
  return wordOperation(WordOperation::Kind::Write, address, bytes, value);
}

WordOperation awaitWord(CUdeviceptr address, uint32_t bytes, uint64_t value, unsigned flags) {
  require(!(flags & CU_STREAM_WAIT_VALUE_FLUSH), CUDA_ERROR_NOT_SUPPORTED);
  require(flags < std::size(kConditions));
  return wordOperation(kConditions[flags], address, bytes, value);
}

}  // namespace

core::WordOperations readBatch(const CUstreamBatchMemOpParams* batch, unsigned count,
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
      case CU_STREAM_MEM_OP_BARRIER:  // Every word operation is already a barrier.
        break;
      case CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES:
        fail(CUDA_ERROR_NOT_SUPPORTED);
      default:
        fail(CUDA_ERROR_INVALID_VALUE);
    }
  }
  return operations;
}

std::vector<CUstreamBatchMemOpParams> describeBatch(const core::WordOperations& operations) {
  std::vector<CUstreamBatchMemOpParams> batch;
  for (const auto& [kind, word, bytes, value] : operations) {
    CUstreamBatchMemOpParams& item = batch.emplace_back();
    const bool isWide = bytes == sizeof(uint64_t);
    if (kind == Write) {
      item.writeValue = {isWide ? CU_STREAM_MEM_OP_WRITE_VALUE_64 : CU_STREAM_MEM_OP_WRITE_VALUE_32,
                         word.address,
                         {.value64 = value}};
    } else {
      const unsigned flags = std::ranges::find(kConditions, kind) - kConditions;
      item.waitValue = {isWide ? CU_STREAM_MEM_OP_WAIT_VALUE_64 : CU_STREAM_MEM_OP_WAIT_VALUE_32,
                        word.address,
                        {.value64 = value},
                        flags};
    }
  }
  return batch;
}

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
  stream(handle)->submit(readBatch(batch, count, flags));
}
HOSTWARP_OLD_NAME(cuStreamBatchMemOp, cuStreamBatchMemOp);

}  // namespace hostwarp::api
