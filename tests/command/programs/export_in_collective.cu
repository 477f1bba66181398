// Each of two ranks exports its buffer while an all-reduce is reading and writing it.
#include <nccl.h>

#include "../../conformance/peer.h"

static void reduce_and_export(const ncclUniqueId& id, int rank) {
  constexpr size_t kCount = 4 << 20;
  ncclComm_t ranks;
  MUST(cudaSetDevice(rank));
  MUST((int)ncclCommInitRank(&ranks, 2, id, rank));
  for (int round = 0; round < 4; ++round) {
    int* data = device_zeros<int>(kCount);
    MUST(cudaMemset(data, 1, kCount * sizeof(int)));
    for (int step = 0; step < 4; ++step)
      MUST((int)ncclAllReduce(data, data, kCount, ncclInt, ncclSum, ranks, nullptr));
    std::this_thread::sleep_for(std::chrono::milliseconds(5 * (1 + rank)));
    cudaIpcMemHandle_t handle;
    MUST(cudaIpcGetMemHandle(&handle, data));
    MUST(download(data, kCount) != std::vector<int>(kCount, 0x10101010));
  }
  MUST((int)ncclCommDestroy(ranks));
}

int main() {
  Peer peer([](Peer& peer) { reduce_and_export(peer.receive<ncclUniqueId>(), 1); });
  ncclUniqueId id;
  MUST((int)ncclGetUniqueId(&id));
  peer.send(id);
  reduce_and_export(id, 0);
  show("the other rank exits with", peer.exit_status());
}
