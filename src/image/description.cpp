#include "image/description.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace hostwarp::image {

std::string demangled(const std::string& name) {
  // With -rdc, nvcc puts the file's identity in front of a file-local name.
  if (const size_t own = name.find("__Z"); name.starts_with("__nv_static_") && own != name.npos)
    return demangled(name.substr(own + 1));
  if (!name.starts_with("_Z")) return name;  // Or "f" would become "float".
  const std::unique_ptr<char, decltype(&free)> text(
      ::abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), free);
  return text ? text.get() : name;
}

}  // namespace hostwarp::image
