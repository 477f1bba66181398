// What the factorisations and solves of the older API remember for their zeroPivot functions.
#pragma once

#include <atomic>

#include "libraries/cusparse/descriptors.h"

namespace hostwarp::libraries::cusparse {

class ZeroPivot {
 public:
  // The first row that has one, from 0, or -1.
  void set(int64_t row, cusparseIndexBase_t base) { position_ = row < 0 ? -1 : row + base; }

  // Waits for the stream.
  cusparseStatus_t report(const SparseContext& context, int* position) const {
    if (context.usesHost()) requireOnHost(position);
    runAndWait(context.stream, [&](Run& run) {
      *(context.usesHost() ? position : run.write(position)) = position_;
    });
    return position_ < 0 ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ZERO_PIVOT;
  }

 private:
  std::atomic<int> position_ = -1;
};

}  // namespace hostwarp::libraries::cusparse
