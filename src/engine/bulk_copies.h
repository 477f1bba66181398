// Makes the bulk copies of one cluster: the work of the GPU's tensor memory accelerator.
#pragma once

#include <vector>

#include "abi/block.h"
#include "engine/copy_rows.h"
#include "engine/late_copies.h"
#include "engine/observer.h"
#include "engine/workspace.h"

namespace hostwarp::engine {

// This runs under runGuarded, where a fault skips destructors, so all owned state is in members.
class BulkCopies {
 public:
  BulkCopies(const abi::Launch& launch, const Workspace& workspace, Observer* observer,
             LateCopies* late)
      : launch_(launch), workspace_(workspace), observer_(observer), late_(late) {}

  // The mbarrier is updated at once, even if the bytes move late.
  void issue(const abi::BulkCopy& copy, const abi::Block& block, abi::u32 thread);

 private:
  // One copy, or one block's share of a multicast.
  struct Delivery {
    const abi::BulkCopy& copy;
    std::byte* sharedMemory;  // Of shared address 0.
    abi::u32 shared, mbarrier;
    abi::u32 thread;  // Numbered across the cluster.
  };

  std::byte* bytesAt(abi::u64 address, abi::Use use) const;
  abi::TensorMap readMap(const Delivery& delivery);
  void deliver(const Delivery& delivery);
  template <class Visit>
  void forEachPart(const Delivery& delivery, const CopyRow& row, Visit visit) const;
  template <class Visit>
  void forEachPiece(const Delivery& delivery, const CopyRow& row, Visit visit) const;
  void announce(const Delivery& delivery);
  template <bool Stores, bool Rounds>
  void moveAtOnce(const Delivery& delivery) const;
  void completeBytes(const Delivery& delivery);

  const abi::Launch& launch_;
  const Workspace& workspace_;
  Observer* observer_;
  LateCopies* late_;
  CopyRows rows_;
  std::vector<BulkEvent::Move> moves_;
};

}  // namespace hostwarp::engine
