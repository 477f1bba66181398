// In CUDA 13.0 this header brings thrust::tuple and thrust::pair, and programs count on that. The
// newer CCCL that comes with our headers leaves them out.
#pragma once

#include_next <thrust/iterator/zip_iterator.h>
#include <thrust/pair.h>
#include <thrust/tuple.h>
