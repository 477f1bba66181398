// Fills a buffer of this rank from those of other ranks, by the best route to each.
#pragma once

#include "libraries/nccl/waiter.h"

namespace hostwarp::libraries::nccl {

struct RemoteOperand {
  int rank;
  uint64_t operation, address, factor;
};

class Reader {
 public:
  Reader(Run& run, Mesh& mesh, Inbox& inbox, Waiter& waiter)
      : run_(run), mesh_(mesh), inbox_(inbox), waiter_(waiter) {}

  void copy(const Signature& signature, const RemoteOperand& source, char* to, uint64_t bytes);
  // There is a source for each rank.
  void reduce(const Signature& signature, std::span<const RemoteOperand> sources, char* to,
              uint64_t bytes);

 private:
  struct Job {
    const Signature& signature;
    std::span<const RemoteOperand> sources;
    char* to;
    uint64_t bytes;
    bool reduces;

    RemoteBytes placeOf(const RemoteOperand& source, int64_t chunk) const;
  };

  void perform(const Job& job);
  void performByMessages(const Job& job, int64_t chunks);
  Packet awaitAnswer(const Job& job, int rank, uint64_t request);
  void fillChunks(const Job& job, int64_t first, int64_t count, std::span<const Packet> answers);
  std::optional<int> fillChunk(const Job& job, int64_t chunk, std::span<const Packet> answers);
  [[noreturn]] void explainRecall(const Job& job, int rank);

  Run& run_;
  Mesh& mesh_;
  Inbox& inbox_;
  Waiter& waiter_;
};

}  // namespace hostwarp::libraries::nccl
