#include "image/assembler_options.h"

#include <algorithm>
#include <charconv>

#include "abi/kernel.h"
#include "image/error.h"

namespace hostwarp::image {
namespace {

// A space or an equals sign separates an option from its value. A cubin's note also has NULs
// between its strings.
constexpr std::string_view kSeparators(" =\0", 3);

std::string_view takeWord(std::string_view& rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(kSeparators), rest.size()));
  const std::string_view word = rest.substr(0, rest.find_first_of(kSeparators));
  rest.remove_prefix(word.size());
  return word;
}

// The product of extents such as "32,4".
uint16_t threadsIn(std::string_view extents) {
  uint64_t threads = 1;
  for (const char* next = extents.begin(); next < extents.end(); ++next) {
    uint32_t extent = 1;
    next = std::from_chars(next, extents.end(), extent).ptr;
    threads = std::min<uint64_t>(threads * extent, abi::kMaxBlockThreads);
  }
  return threads;
}

}  // namespace

void AssemblerOptions::read(std::string_view commandLine) {
  std::string_view level, fusion, fastCompile;  // The last of each wins.
  while (!commandLine.empty()) {
    const std::string_view word = takeWord(commandLine);
    const auto is = [&](std::string_view shortName, std::string_view name) {
      return word == shortName || word == name;
    };
    if (is("-g", "--device-debug"))
      neverFuses = true;
    else if (is("-O", "--opt-level"))
      level = takeWord(commandLine);
    else if (word.size() == 3 && word.starts_with("-O"))
      level = word.substr(2);
    else if (is("-fmad", "--fmad"))
      fusion = takeWord(commandLine);
    else if (is("-Ofc", "--Ofast-compile"))
      fastCompile = takeWord(commandLine);
    else if (is("-maxntid", "--maxntid"))
      maxThreads = threadsIn(takeWord(commandLine));
    else if (is("-override-directive-values", "--override-directive-values"))
      overridesBounds = true;
    else if (is("-e", "--entry") || is("-optf", "--options-file") ||
             is("-legacy-bar-warp-wide-behavior", "--legacy-bar-warp-wide-behavior"))
      throw ImageError(ImageProblem::InvalidPtx,
                       "the assembler's option " + std::string(word) +
                           " is not supported; build the device code without it");
  }
  neverFuses |= level == "0" || fusion == "false" || fastCompile == "max";
}

void AssemblerOptions::include(const AssemblerOptions& other) {
  if (machineTarget != 0) return;
  machineTarget = other.machineTarget;
  if (other.maxThreads != 0) maxThreads = other.maxThreads;
  overridesBounds |= other.overridesBounds;
  neverFuses |= other.neverFuses;
}

uint32_t AssemblerOptions::threadLimit(uint64_t own) const {
  const uint64_t bound = maxThreads != 0 && (own == 0 || overridesBounds) ? maxThreads : own;
  return bound == 0 ? abi::kMaxBlockThreads : std::min<uint64_t>(bound, abi::kMaxBlockThreads);
}

}  // namespace hostwarp::image
