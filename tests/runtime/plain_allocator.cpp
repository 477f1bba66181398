// Takes the place of oneTBB's allocator, so that the sanitizers can watch the scheduler's tasks.
#include <oneapi/tbb/scalable_allocator.h>

#include <cstdlib>

void* scalable_malloc(size_t size) { return std::malloc(size); }
void scalable_free(void* memory) { std::free(memory); }
