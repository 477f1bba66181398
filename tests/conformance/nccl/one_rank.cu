// libs: -lnccl
// With one rank, each collective still copies, and a sum with a factor still scales.
#include "nccl_check.h"

int main() {
  const ncclComm_t comm = new_communicator();
  cudaStream_t stream;
  MUST(cudaStreamCreate(&stream));
  float *from = uploaded<float>({1, -2, 3.5f}), *to = uploaded<float>({0, 0, 0});
  const auto report = [&](const char* label, ncclResult_t status) {
    show(label, status, downloaded(to, 3));
    MUST(cudaMemset(to, 0, 3 * sizeof(float)));
  };
  for (const ncclRedOp_t op : {ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg})
    report("all-reduce", ncclAllReduce(from, to, 3, ncclFloat, op, comm, stream));
  report("reduce", ncclReduce(from, to, 3, ncclFloat, ncclSum, 0, comm, stream));
  report("reduce-scatter", ncclReduceScatter(from, to, 3, ncclFloat, ncclSum, comm, stream));
  report("broadcast", ncclBroadcast(from, to, 2, ncclFloat, 0, comm, stream));
  report("all-gather", ncclAllGather(from, to, 3, ncclFloat, comm, stream));
  report("all-to-all", ncclAlltoAll(from, to, 3, ncclFloat, comm, stream));
  report("gather", ncclGather(from, to, 3, ncclFloat, 0, comm, stream));
  report("scatter", ncclScatter(from, to, 3, ncclFloat, 0, comm, stream));
  report("nothing", ncclAllReduce(nullptr, nullptr, 0, ncclFloat, ncclSum, comm, stream));

  MUST(ncclGroupStart());
  MUST(ncclRecv(to + 2, 1, ncclFloat, 0, comm, stream));
  MUST(ncclGroupStart());
  MUST(ncclSend(from, 1, ncclFloat, 0, comm, stream));
  MUST(ncclSend(from + 1, 2, ncclFloat, 0, comm, stream));
  MUST(ncclGroupEnd());
  MUST(ncclRecv(to, 2, ncclFloat, 0, comm, stream));
  report("to itself", ncclGroupEnd());

  float factor = 3;
  ncclRedOp_t scaled;
  MUST(ncclRedOpCreatePreMulSum(&scaled, &factor, ncclFloat, ncclScalarHostImmediate, comm));
  factor = 5;
  report("factor on the host", ncclAllReduce(from, to, 3, ncclFloat, scaled, comm, stream));
  MUST(ncclRedOpDestroy(scaled, comm));
  MUST(ncclRedOpCreatePreMulSum(&scaled, from + 1, ncclFloat, ncclScalarDevice, comm));
  report("factor on the device", ncclAllReduce(from, to, 3, ncclFloat, scaled, comm, stream));

  cudaGraph_t graph;
  cudaGraphExec_t executable;
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  MUST(ncclAllReduce(from, to, 3, ncclFloat, scaled, comm, stream));
  MUST(ncclAllReduce(to, to, 3, ncclFloat, scaled, comm, stream));
  MUST(cudaStreamEndCapture(stream, &graph));
  MUST(cudaGraphInstantiate(&executable, graph));
  report("captured", ncclRedOpDestroy(scaled, comm));
  MUST(cudaGraphLaunch(executable, stream));
  report("launched", ncclSuccess);
  MUST(cudaGraphExecDestroy(executable));
  MUST(cudaGraphDestroy(graph));

  // The same 16 bytes as each type, times the first element. For one rank, NCCL cannot scale fp8.
  const std::vector<unsigned> words = {0x3fc14243, 0x4009fb7e, 0x0001837b, 0xc0123456};
  unsigned *bits = uploaded(words), *product = uploaded(words);
  const size_t counts[] = {16, 16, 4, 4, 2, 2, 8, 4, 2, 8};
  for (int number = 0; number <= ncclBfloat16; ++number) {
    const auto type = static_cast<ncclDataType_t>(number);
    MUST(ncclRedOpCreatePreMulSum(&scaled, bits, type, ncclScalarDevice, comm));
    MUST(ncclAllReduce(bits, product, counts[number], type, scaled, comm, stream));
    MUST(ncclRedOpDestroy(scaled, comm));
    show("type " + std::to_string(number), downloaded(product, 4));
  }
  show("destroy", ncclCommDestroy(comm));
}
