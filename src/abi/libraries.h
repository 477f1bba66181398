// The table of NVIDIA's libraries: those that we replace, and those that we refuse.
#pragma once

#include <algorithm>
#include <string_view>

namespace hostwarp::abi {

struct NvidiaLibrary {
  const char* title;
  std::string_view file, prefix;
  int notSupported;
  const char *soname12 = nullptr, *soname13 = nullptr;  // Ours, if we replace it.

  bool isReplaced() const { return soname13 != nullptr; }
  bool hasOursNamed(std::string_view soname) const {
    return isReplaced() && (soname == soname12 || soname == soname13);
  }
};

constexpr NvidiaLibrary kNvidiaLibraries[] = {
#define REPLACED(title, file, prefix, in12, in13, status) \
  {title, file, prefix, status, "lib" file ".so." #in12, "lib" file ".so." #in13},
#define REFUSED(title, file, prefix, status) {title, file, prefix, status},
#include "abi/libraries.def"
#undef REPLACED
#undef REFUSED
};

// The row for a file's name, or null.
inline const NvidiaLibrary* nvidiaLibraryOf(std::string_view name) {
  if (!name.starts_with("lib")) return nullptr;
  name.remove_prefix(3);
  const auto* row = std::ranges::find_if(kNvidiaLibraries, [&](const NvidiaLibrary& library) {
    return name.starts_with(library.file);
  });
  return row == std::end(kNvidiaLibraries) ? nullptr : row;
}

}  // namespace hostwarp::abi
