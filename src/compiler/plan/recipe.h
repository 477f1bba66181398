// How to build a kernel, among ways that all give the same results. No LLVM here.
#pragma once

#include <cstdint>
#include <type_traits>

namespace hostwarp::compiler {

enum class Tier : uint32_t {
  Quick,       // Compiles quickly and runs slowly.
  Affordable,  // Optimised, unless that would take many seconds.
  Optimized,
};

// A way of building that suits some kernels and not others.
enum class Technique : uint32_t {
  Prefetching,
  SerialRarePaths,  // See serializeRarePaths.
  StreamingStores,  // See markStreamingStores.
  RowSweeps,        // See KernelPlan::sweepsRows.
};
constexpr const char* kTechniqueNames[] = {"prefetching", "rare paths", "streaming stores",
                                           "row sweeps"};

// Part of the cache key.
struct Recipe {
  Tier tier = Tier::Optimized;
  uint32_t width = 0;  // With `row`, the GangGeometry. 0 lets the compiler choose.
  uint32_t row = 0;
  uint32_t reversed = 0;  // A bit for each Technique on which to invert the compiler's choice.

  bool reverses(Technique technique) const { return reversed & bitOf(technique); }
  Recipe reversing(Technique technique) const {
    return {tier, width, row, reversed ^ bitOf(technique)};
  }
  static uint32_t bitOf(Technique technique) { return 1U << static_cast<uint32_t>(technique); }

  friend bool operator==(const Recipe&, const Recipe&) = default;
};
static_assert(std::has_unique_object_representations_v<Recipe>);

// What the tuner needs to decide whether to compile the kernel again, and how.
struct Prospects {
  static constexpr uint32_t kMostRivals = 8;

  Recipe plan;  // Names the choices that were made.
  uint32_t isOptimized = 1;
  uint32_t optimizingCosts = 1;        // An optimised compile's time, as a multiple of this one's.
  uint32_t mayNeedSeparateArrays = 0;  // True of this build or a rival; see abi::LoadedKernel.
  // Optimised builds that may well be faster. One that runs a thread at a time comes first.
  uint32_t rivalCount = 0;
  Recipe rivals[kMostRivals];
};
static_assert(std::has_unique_object_representations_v<Prospects>);

}  // namespace hostwarp::compiler
