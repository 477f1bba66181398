// The buffers that a rank lets the others read, for as long as its operations run.
#pragma once

#include <cstdint>
#include <shared_mutex>
#include <string_view>
#include <vector>

#include "libraries/nccl/identity.h"

namespace hostwarp::libraries::nccl {

// Bytes of another rank's operation. A rank numbers its operations from 0.
struct RemoteBytes {
  uint64_t operation, address, bytes;
};

class Loans {
 public:
  // A process that has copied our memory reads this afterwards, to learn whether it was still lent.
  struct Seal {
    Secret key;
    uint64_t firstLent;

    bool covers(const RemoteBytes& place) const { return place.operation >= firstLent; }
  };
  struct Buffers {
    std::string_view sent, received;
  };

  explicit Loans(const Secret& key) : seal_{key, 0} {}

  const Seal& seal() const { return seal_; }
  // Returns the number of the first operation.
  uint64_t lend(std::vector<Buffers> operations);
  // Returns when no thread of this process reads them any more.
  void recall();

  // The bytes stay while this lock does. It is empty if they are not lent.
  std::shared_lock<std::shared_mutex> borrow(const RemoteBytes& place) const;

 private:
  mutable std::shared_mutex mutex_;
  Seal seal_;
  std::vector<Buffers> lent_;
};

}  // namespace hostwarp::libraries::nccl
