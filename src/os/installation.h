// Where Hostwarp's own files are. The tree is relocatable, so no path is fixed at build time.
#pragma once

#include <sys/auxv.h>
#include <unistd.h>

#include <cerrno>
#include <string>

namespace hostwarp::os {

// The running executable's file. This needs libc alone.
inline const char* programPath() {
  // If the program was run as `ld.so PROGRAM`, /proc/self/exe is the loader, and AT_BASE is 0.
  if (getauxval(AT_BASE) == 0) return program_invocation_name;
  return access("/proc/self/exe", F_OK) == 0 ? "/proc/self/exe"
                                             : reinterpret_cast<const char*>(getauxval(AT_EXECFN));
}

// A path below the build tree or install prefix whose bin/ or lib/ holds the calling code.
std::string installedPath(const char* relative);

}  // namespace hostwarp::os
