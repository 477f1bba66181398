// What OpenBLAS asks of its surroundings. Its own version of this is not safe for several threads
// in a serial build, reads the environment, and goes by the CPU's model, which may be too new for
// it.
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include "cpu/vector_units.h"
#include "os/message.h"

namespace hostwarp::libraries {
namespace {

// OpenBLAS's BUFFER_SIZE on x86-64, and the margin that it adds. It touches only what it needs.
constexpr size_t kHugePageBytes = size_t{2} << 20;
constexpr size_t kBufferBytes = (size_t{128} << 20) + kHugePageBytes;

// A list that outlives its thread's destructors, since the main thread may still do work after
// them.
struct IdleBuffer {
  IdleBuffer* next;
};
constinit thread_local IdleBuffer* idleBuffers = nullptr;

void* takeIdleBuffer() {
  return idleBuffers ? std::exchange(idleBuffers, idleBuffers->next) : nullptr;
}

struct BufferOwner {
  ~BufferOwner() {
    while (void* const buffer = takeIdleBuffer()) munmap(buffer, kBufferBytes);
  }
};

}  // namespace

extern "C" {

// A build with threads, as conda-forge's is, asks for these.
int blas_cpu_number = 1, blas_num_threads = 1;
int blas_get_cpu_number() { return 1; }
int openblas_get_num_threads() { return 1; }

void* gotoblas;  // The chosen kernels.
void gotoblas_dynamic_init();
[[gnu::constructor]] static void chooseKernels() { gotoblas_dynamic_init(); }

// The environment's settings are meant for the program's own OpenBLAS. Ours reads only this one.
const char* __real_getenv(const char* name);
const char* __wrap_getenv(const char* name) {
  return std::string_view(name) == "OPENBLAS_CORETYPE" ? cpu::blasKernels() : __real_getenv(name);
}

void* blas_memory_alloc(int /*position*/) {
  if (void* const idle = takeIdleBuffer()) return idle;
  thread_local const BufferOwner owner;
  void* const buffer = mmap(nullptr, kBufferBytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (buffer == MAP_FAILED) throw std::bad_alloc();
  madvise(buffer, kBufferBytes, MADV_HUGEPAGE);
  return buffer;
}

void blas_memory_free(void* buffer) { idleBuffers = new (buffer) IdleBuffer{idleBuffers}; }

// Arguments are checked before they get here. But LAPACK's helpers, xLASCL and xGEBAL, also
// complain of a NaN in the data, and then carry on.
void xerbla_(const char* routine, const int* argument, int length) {
  const std::string_view name(routine, strnlen(routine, length));
  if (name.substr(1).starts_with("LASCL") || name.substr(1).starts_with("GEBAL")) return;
  os::say({"internal error: ", name, " refused its argument ", std::to_string(*argument)});
}

// Fortran's `//`, whose result is cut or padded with spaces. It is all that LAPACK needs of
// libgfortran.
void _gfortran_concat_string(size_t length, char* result, size_t leftLength, const char* left,
                             size_t rightLength, const char* right) {
  std::string joined = std::string(left, leftLength).append(right, rightLength);
  joined.resize(length, ' ');
  std::ranges::copy(joined, result);
}
}

}  // namespace hostwarp::libraries
