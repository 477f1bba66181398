// The calls that a thread has made since ncclGroupStart(). A call outside a group is one by itself.
#pragma once

#include <functional>

#include "libraries/nccl/communicator.h"

namespace hostwarp::libraries::nccl {

// Makes a communicator ready. It waits for other ranks, so each runs on a thread of its own.
struct SetUp {
  ncclComm_t* result;  // It becomes null if a blocking set-up fails.
  // One may be null. It is the parent, if any, that says whether the set-up blocks.
  std::shared_ptr<Communicator> child, parent;
  std::function<void()> join;
};

class Group {
 public:
  // `call` adds to the thread's group. If it fails, so does the group.
  static ncclResult_t around(const std::function<void(Group&)>& call);
  static void start();
  static ncclResult_t end(bool launches = true);

  void add(const std::shared_ptr<Communicator>& communicator, cudaStream_t stream,
           const RankOperation& operation);
  void add(SetUp setUp);
  // It runs after the launches.
  void addEnding(std::function<void()> ending) { endings_.push_back(std::move(ending)); }
  // Its end returns ncclInProgress if the communicator does not block.
  void involve(const Communicator& communicator);

 private:
  struct Batch {
    std::shared_ptr<Communicator> communicator;
    std::vector<RankOperation> operations;
    std::vector<cudaStream_t> streams;
  };

  static Group& ofThread();
  void reportUngroupedRanks() const;
  void runSetUps();
  void cancelSetUps();

  int depth_ = 0;
  LibraryStatus error_ = ncclSuccess;
  std::optional<bool> isBlocking_;
  std::vector<Batch> batches_;
  std::vector<SetUp> setUps_;
  std::vector<std::function<void()>> endings_;
};

}  // namespace hostwarp::libraries::nccl
