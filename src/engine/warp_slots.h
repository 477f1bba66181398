// The slots of running warps, as %smid and %warpid report them.
#pragma once

#include <memory>

#include "abi/block.h"

namespace hostwarp::engine {

// A block's warps have consecutive slots on one multiprocessor, for as long as this lives.
class WarpSlots {
 public:
  // Takes slots on the emptiest multiprocessor, and notes them in `block`. Null if none has room.
  static std::unique_ptr<WarpSlots> take(abi::Block& block);

  WarpSlots(const WarpSlots&) = delete;
  WarpSlots& operator=(const WarpSlots&) = delete;
  ~WarpSlots();

 private:
  WarpSlots(abi::u64& taken, abi::u64 own) : taken_(taken), own_(own) {}

  abi::u64& taken_;  // A bit for each slot of the multiprocessor.
  abi::u64 own_;
};

}  // namespace hostwarp::engine
