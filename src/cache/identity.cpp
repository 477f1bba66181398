#include "cache/identity.h"

#include <sys/stat.h>

#include "cache/compiler_client.h"
#include "cpu/identity.h"
#include "os/elf_file.h"
#include "os/installation.h"

namespace hostwarp::cache {
namespace {

using image::bytesOf;
using image::hashOf;

}  // namespace

const image::Hash& toolchainIdentity() {
  static const image::Hash identity = [] {
    // Unlike a time stamp, the build id survives reinstalling, as CI does before every run.
    const os::ElfFile compiler(os::installedPath(compiler::kCompilerPath).c_str());
    const image::Hash build = hashOf(compiler.section(".note.gnu.build-id"));
    return hashOf(targetCpu(), hashOf(bytesOf(cpu::features()), build));
  }();
  return identity;
}

image::Hash executableIdentity() {
  struct stat status = {};
  stat("/proc/self/exe", &status);
  return hashOf(bytesOf(status.st_mtim), hashOf(bytesOf(status.st_size), toolchainIdentity()));
}

}  // namespace hostwarp::cache
