// Between the driver's batches of stream memory operations and the core's.
#pragma once

#include <cuda.h>

#include <vector>

#include "core/work/word_operation.h"

namespace hostwarp::api {

core::WordOperations readBatch(const CUstreamBatchMemOpParams* batch, unsigned count,
                               unsigned flags);
std::vector<CUstreamBatchMemOpParams> describeBatch(const core::WordOperations& operations);

}  // namespace hostwarp::api
