// What the other ranks have told this one about their operations. Only the batch that runs uses it.
#pragma once

#include <deque>
#include <set>

#include "libraries/nccl/mesh.h"
#include "libraries/nccl/operation.h"

namespace hostwarp::libraries::nccl {

// An operation that a rank has begun. The addresses are its process's.
struct Offer {
  Signature signature;
  uint64_t operation = 0, sent = 0, received = 0, factor = 0;
};

class Inbox {
 public:
  struct Offered : Offer {
    std::shared_ptr<const void> past;
  };

  explicit Inbox(Mesh& mesh) : mesh_(mesh) {}

  // Sorts new messages, and returns whether there were any.
  bool collect();

  // That rank's oldest offer that would pair with an operation of ours.
  std::optional<Offered> takeOffer(int rank, const Signature& ours);
  bool isUntaken(int rank, uint64_t operation) const;
  bool takeNotice(Topic topic, int rank, uint64_t operation) {
    return notices_.erase({topic, rank, operation}) > 0;
  }
  std::vector<Message> takeProbes() { return std::exchange(probes_, {}); }

  // The answer to a Mesh::request().
  std::optional<Packet> takeAnswer(int rank, uint64_t request);

  bool isAbsent(int rank) const { return absences_.contains(rank); }
  // Fails with the rank's reason.
  void requirePresent(int rank, const Signature& needing) const;

 private:
  Mesh& mesh_;
  // By rank, and by the kind of ours that would pair with them. All collectives are of one kind.
  std::map<std::pair<int, OperationKind>, std::deque<Offered>> offers_;
  std::set<std::tuple<Topic, int, uint64_t>> notices_;
  std::vector<Message> probes_;
  std::map<std::pair<int, uint64_t>, Packet> answers_;
  std::map<int, Failure> absences_;
};

}  // namespace hostwarp::libraries::nccl
