// Python packages open NVIDIA's libraries by their full paths. Opening ours instead spares the
// dynamic loader hundreds of megabytes that would then only be patched.
#include <dlfcn.h>

#include <cerrno>
#include <climits>
#include <cstring>

#include "abi/libraries.h"
#include "api/redirect/own_files.h"
#include "cpu/assembly.h"
#include "os/elf_file.h"

namespace hostwarp::redirect {
namespace {

void* openOurs(const char* path, int flags) {
  char ours[PATH_MAX];
  findOurs(os::ElfFile(path).soname(), ours);
  return reinterpret_cast<decltype(&dlopen)>(dlsym(RTLD_NEXT, "dlopen"))(ours, flags);
}

bool isReplaced(const char* path) {
  const char* lastSlash = path ? strrchr(path, '/') : nullptr;
  const abi::NvidiaLibrary* library = lastSlash ? abi::nvidiaLibraryOf(lastSlash + 1) : nullptr;
  return library && library->hasOursNamed(os::ElfFile(path).soname());
}

}  // namespace

extern "C" [[gnu::used]] void* hostwarp_choose_dlopen(const char* path) {
  const int savedError = errno;
  void* chosen = isReplaced(path) ? reinterpret_cast<void*>(&openOurs) : dlsym(RTLD_NEXT, "dlopen");
  errno = savedError;
  return chosen;
}

}  // namespace hostwarp::redirect

// Our dlopen must end in a tail jump: glibc takes the search path from the return address's object.
asm("forward_to_choice dlopen, hostwarp_choose_dlopen");
