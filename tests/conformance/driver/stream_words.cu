// Streams wait for words that the host, or another stream, writes later.
// libs: -lcuda
#include "kernels.h"

int main() {
  enter_new_context();
  volatile unsigned long long* words;
  MUST(cuMemAllocHost((void**)&words, 3 * sizeof *words));
  words[0] = words[1] = words[2] = 0;
  const CUdeviceptr first = CUdeviceptr(words), second = first + 8, third = first + 16;
  CUstream waiter, relay;
  MUST(cuStreamCreate(&waiter, CU_STREAM_NON_BLOCKING));
  MUST(cuStreamCreate(&relay, CU_STREAM_NON_BLOCKING));

  CUstreamBatchMemOpParams batch[2] = {};
  batch[0].waitValue = {CU_STREAM_MEM_OP_WAIT_VALUE_32, first, {0x10}, CU_STREAM_WAIT_VALUE_AND};
  batch[1].writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_64, second};
  batch[1].writeValue.value64 = 5ull << 32;
  show("a batch", cuStreamBatchMemOp(relay, 2, batch, 0));
  MUST(cuStreamWaitValue64(waiter, second, 4ull << 32, CU_STREAM_WAIT_VALUE_GEQ));
  MUST(cuStreamWriteValue32(waiter, third, 7, 0));
  words[0] = 0x0f;
  linger();
  show("with the wrong bits", cuStreamQuery(relay), cuStreamQuery(waiter), words[2]);
  words[0] = 0x1f;
  const CUresult waited = cuStreamSynchronize(waiter);
  show("with the right one", waited, words[1] >> 32, words[2]);

  show("at least, around the circle", cuStreamWaitValue32(waiter, third, 0xfffffff0, CU_STREAM_WAIT_VALUE_GEQ));
  show("a bit that neither has", cuStreamWaitValue32(waiter, third, 0xfffffff7, CU_STREAM_WAIT_VALUE_NOR));
  show("both hold at once", cuStreamSynchronize(waiter));
  unsigned pageable = 0;
  show("misaligned", cuStreamWriteValue32(waiter, first + 2, 1, 0));
  show("pageable", cuStreamWriteValue32(waiter, CUdeviceptr(&pageable), 1, 0));
}
