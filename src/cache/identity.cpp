#include "cache/identity.h"

#include <cpuid.h>
#include <sys/stat.h>

#include <array>

#include "cache/compiler_client.h"
#include "os/elf_file.h"
#include "os/installation.h"

namespace hostwarp::cache {
namespace {

using image::bytesOf;
using image::hashOf;

struct CpuidLeaf {
  explicit CpuidLeaf(unsigned leaf, unsigned subleaf = 0) {
    __get_cpuid_count(leaf, subleaf, &eax, &ebx, &ecx, &edx);
  }

  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
};

// Which vector registers the operating system lets us use.
[[gnu::target("xsave")]] unsigned enabledRegisters() { return __builtin_ia32_xgetbv(0); }

// Leaves out the words that differ between cores, or that microcode updates change.
std::array<unsigned, 8> describeCpu() {
  const CpuidLeaf basic(1), extended(7), further(7, 1);
  return {basic.eax,    basic.ecx,   basic.edx,   extended.ebx,
          extended.ecx, further.eax, further.edx, basic.ecx & bit_OSXSAVE ? enabledRegisters() : 0};
}

}  // namespace

const image::Hash& toolchainIdentity() {
  static const image::Hash identity = [] {
    // Unlike a time stamp, the build id survives reinstalling, as CI does before every run.
    const os::ElfFile compiler(os::installedPath(compiler::kCompilerPath).c_str());
    const image::Hash build = hashOf(compiler.section(".note.gnu.build-id"));
    return hashOf(targetCpu(), hashOf(bytesOf(describeCpu()), build));
  }();
  return identity;
}

image::Hash executableIdentity() {
  struct stat status = {};
  stat("/proc/self/exe", &status);
  return hashOf(bytesOf(status.st_mtim), hashOf(bytesOf(status.st_size), toolchainIdentity()));
}

}  // namespace hostwarp::cache
