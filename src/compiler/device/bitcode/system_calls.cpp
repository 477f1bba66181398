// The functions that PTX may declare and call without defining them.
#include "compiler/device/bitcode/scalar.h"

namespace hostwarp::device {
namespace {

using abi::Service;

constexpr u64 kHeapAlignment = 16;

}  // namespace

// Named by asm labels, because the C++ compiler knows some of these with other types.
s32 print(u64 format, u64 arguments) asm("vprintf");
u64 allocate(u64 bytes) asm("malloc");
u64 allocateAligned(u64 bytes, u64 alignment) asm("__cuda_syscall_aligned_malloc");
void release(u64 address) asm("free");
void failAssertion(u64 message, u64 file, u32 line, u64 function,
                   u64 /*characterBytes*/) asm("__assertfail");

s32 print(u64 format, u64 arguments) { return __hw_service(Service::Printf, format, arguments); }

u64 allocate(u64 bytes) { return __hw_service(Service::Malloc, bytes, kHeapAlignment); }

u64 allocateAligned(u64 bytes, u64 alignment) {
  return __hw_service(Service::Malloc, bytes, atLeast(alignment, kHeapAlignment));
}

void release(u64 address) { __hw_service(Service::Free, address); }

void failAssertion(u64 message, u64 file, u32 line, u64 function, u64 /*characterBytes*/) {
  __hw_service(Service::AssertFail, message, file, line, function);
  __hw_fault(abi::Fault::Assert);
}

}  // namespace hostwarp::device
