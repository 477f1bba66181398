#include "os/installation.h"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

namespace hostwarp::os {
namespace {

std::filesystem::path findPrefix() {
  Dl_info symbol;
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&findPrefix), &symbol, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  const bool isLibrary = object && *object->l_name;
  std::error_code ignored;  // The caller then reports the missing file.
  const std::filesystem::path above =
      std::filesystem::canonical(isLibrary ? object->l_name : programPath(), ignored)
          .parent_path()
          .parent_path();
  // Our files lie in bin, lib and libexec/hostwarp.
  return above.filename() == "libexec" ? above.parent_path() : above;
}

const std::filesystem::path& prefix() {
  static const auto& path = *new std::filesystem::path(findPrefix());  // Outlives exit handlers.
  return path;
}

// The library's path may be relative, so resolve it before the program can change directory.
[[gnu::constructor]] void findPrefixEarly() { prefix(); }

}  // namespace

std::string installedPath(const char* relative) { return prefix() / relative; }

}  // namespace hostwarp::os
