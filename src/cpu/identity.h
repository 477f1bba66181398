// Which processor this is, and what others call its architecture.
#pragma once

#include <cpuid.h>
#include <elf.h>

#include <array>

namespace hostwarp::cpu {

constexpr const char* kArchitecture = "x86-64";
constexpr unsigned kElfMachine = EM_X86_64;
constexpr const char* kDynamicLoader = "/lib64/ld-linux-x86-64.so.2";
constexpr const char* kToolkitFolder = "targets/x86_64-linux";  // In a CUDA toolkit.

namespace detail {

struct CpuidLeaf {
  explicit CpuidLeaf(unsigned leaf, unsigned subleaf = 0) {
    __get_cpuid_count(leaf, subleaf, &eax, &ebx, &ecx, &edx);
  }

  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
};

// Which vector registers the operating system lets us use.
[[gnu::target("xsave")]] inline unsigned enabledRegisters() { return __builtin_ia32_xgetbv(0); }

}  // namespace detail

// Leaves out the words that differ between cores, or that microcode updates change.
inline std::array<unsigned, 8> features() {
  const detail::CpuidLeaf basic(1), extended(7), further(7, 1);
  return {basic.eax,    basic.ecx,
          basic.edx,    extended.ebx,
          extended.ecx, further.eax,
          further.edx,  basic.ecx & bit_OSXSAVE ? detail::enabledRegisters() : 0};
}

inline unsigned model() { return detail::CpuidLeaf(1).eax; }

// LLVM's name for a generic processor whose code this one runs, as a process here sees it.
inline const char* genericName() {
  return __builtin_cpu_supports("x86-64-v3") ? "x86-64-v3" : "x86-64-v2";
}

}  // namespace hostwarp::cpu
