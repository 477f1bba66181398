// hostwarp-cc's module format: a description that needs no LLVM to read, then the unit's bitcode.
// Users keep these for ever, so every later release must read every earlier version.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "image/unit.h"

namespace hostwarp::image {

// One definition. It is a kernel, a function or a variable, and fills the members of that kind.
struct ContainerEntry {
  std::string name;
  SymbolKind kind = SymbolKind::Function;
  Linkage linkage = Linkage::Visible;
  Needs needs;
  KernelDescription kernel;
  Variable variable;
};

std::string writeContainer(const std::vector<ContainerEntry>& entries, std::string_view bitcode,
                           const DeviceRange& devices = {});

// The unit's format must be UnitFormat::Bitcode.
std::string_view bitcodeOf(const Unit& unit);

}  // namespace hostwarp::image
