#include "compiler/ir/sites.h"

#include <cstring>

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugLoc.h>
#include <llvm/Support/Path.h>

namespace hostwarp::compiler {
namespace {

using namespace llvm;

std::string describe(const DILocation* location) {
  std::string frames;
  for (; location; location = location->getInlinedAt()) {
    if (location->getLine() == 0) continue;
    SmallString<128> path(location->getFilename());
    sys::path::make_absolute(location->getDirectory(), path);
    frames += (path.c_str() + (":" + Twine(location->getLine()))).str() + '\0';
  }
  return frames;
}

}  // namespace

uint32_t Sites::add(const abi::Site& site, const DebugLoc& location, std::string name) {
  entries_.push_back({site, describe(location.get()), std::move(name)});
  return entries_.size() - 1;
}

std::string Sites::bytes() const {
  std::string bytes(entries_.size() * sizeof(abi::Site), '\0');
  StringMap<size_t> starts;
  for (const auto [number, entry] : enumerate(entries_)) {
    const size_t place = number * sizeof(abi::Site);
    const auto offsetOf = [&](const std::string& text) {
      const auto [start, isNew] = starts.try_emplace(text, bytes.size());
      if (isNew) bytes.append(text.c_str(), text.size() + 1);
      return start->second - place;
    };
    abi::Site site = entry.site;
    site.locationOffset = offsetOf(entry.location);
    site.nameOffset = offsetOf(entry.name);
    std::memcpy(&bytes[place], &site, sizeof site);
  }
  return bytes;
}

}  // namespace hostwarp::compiler
