// libs: -lnccl
// Making, splitting and ending communicators, and the memory that they register.
#include "nccl_check.h"

void describe(const char* label, ncclComm_t comm) {
  int count, rank, device;
  MUST(ncclCommCount(comm, &count));
  MUST(ncclCommUserRank(comm, &rank));
  MUST(ncclCommCuDevice(comm, &device));
  show(label, count, rank, device);
}

ncclResult_t settled(ncclComm_t comm) {
  ncclResult_t state = ncclInProgress;
  while (state == ncclInProgress) MUST(ncclCommGetAsyncError(comm, &state));
  return state;
}

int main() {
  ncclUniqueId id;
  ncclComm_t comm, child;
  MUST(ncclGetUniqueId(&id));
  MUST(ncclCommInitRank(&comm, 1, id, 0));
  describe("made", comm);
  MUST(ncclCommSplit(comm, 7, 3, &child, nullptr));
  describe("split", child);
  show("finalize", ncclCommFinalize(child));
  show("finalize again", ncclCommFinalize(child));
  show("destroy", ncclCommDestroy(child));
  show("no colour", ncclCommSplit(comm, NCCL_SPLIT_NOCOLOR, 0, &child, nullptr));
  show("gives null", child == nullptr);
  show("shrink by nobody", ncclCommShrink(comm, nullptr, 0, &child, nullptr, NCCL_SHRINK_DEFAULT));

  void *memory, *registration;
  cudaPointerAttributes attributes;
  MUST(ncclMemAlloc(&memory, 4096));
  MUST(cudaPointerGetAttributes(&attributes, memory));
  show("is device memory", attributes.type == cudaMemoryTypeDevice);
  show("register", ncclCommRegister(comm, memory, 4096, &registration));
  show("deregister", ncclCommDeregister(comm, registration));
  show("deregister again", ncclCommDeregister(comm, registration));
  show("abort", ncclCommAbort(comm));
  show("free", ncclMemFree(memory), ncclMemFree(nullptr));

  ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
  config.blocking = 0;
  MUST(ncclGetUniqueId(&id));
  show("non-blocking", ncclCommInitRankConfig(&comm, 1, id, 0, &config));
  show("settles", settled(comm));
  describe("made", comm);
  show("destroy", ncclCommDestroy(comm));

  MUST(ncclGetUniqueId(&id));
  show("scalable", ncclCommInitRankScalable(&comm, 1, 0, 1, &id, nullptr));
  show("destroy", ncclCommDestroy(comm));
}
