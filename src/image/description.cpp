#include "image/description.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace hostwarp::image {

std::string demangled(const std::string& name) {
  if (!name.starts_with("_Z")) return name;  // Or "f" would become "float".
  const std::unique_ptr<char, decltype(&free)> text(
      ::abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), free);
  return text ? text.get() : name;
}

}  // namespace hostwarp::image
