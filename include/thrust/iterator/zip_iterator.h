// In CUDA 13.0, Thrust's containers and algorithms bring these headers, and programs count on that.
// The newer CCCL that comes with our headers leaves them out, but nearly all of it includes this
// one. It has no guard, since two folders of the search path may lead to it.

#include <thrust/pair.h>
#include <thrust/tuple.h>

#include_next <thrust/iterator/zip_iterator.h>
#include <iostream>
