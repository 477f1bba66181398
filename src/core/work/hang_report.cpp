#include "core/work/hang_report.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "check/findings.h"
#include "core/contexts/context.h"
#include "core/modules/function.h"
#include "core/work/kernel_launch.h"
#include "engine/grid_run.h"
#include "engine/sampling.h"
#include "os/message.h"
#include "os/symbols.h"

namespace hostwarp::core {
namespace {

using namespace std::chrono_literals;

// Take many samples, since one may land on an instruction with no source line. Samples that land
// between blocks are not counted.
constexpr int kEnoughLooks = 20;
constexpr auto kLongestLooking = 500ms;

const void* objectOf(const void* address) {
  Dl_info info;
  return dladdr(address, &info) ? info.dli_fbase : nullptr;
}

// 0 if the thread was not in the kernel's own code.
uintptr_t instructionIn(const engine::GridRun& grid, const engine::Sample& sample) {
  const engine::GridRun* run = grid.runOf(sample.launch);
  if (!run) return 0;
  const auto own = std::ranges::find(
      sample.instructions, objectOf(&run->code()),
      [](uintptr_t instruction) { return objectOf(reinterpret_cast<const void*>(instruction)); });
  return own == sample.instructions.end() ? 0 : *own;
}

// Empty if it is not known.
std::string sourceLinesOf(const engine::Sample& sample, const engine::GridRun& grid) {
  const uintptr_t instruction = instructionIn(grid, sample);
  if (!instruction) return "";
  std::string lines;
  for (const os::SourceFrame& frame : os::framesAt(instruction)) {
    if (frame.line == 0) break;
    lines +=
        fmt::format("{} {}:{}", lines.empty() ? "at" : ", called from", frame.file, frame.line);
  }
  return lines;
}

// For each kernel that some thread runs: one of its blocks, and where that is most often found.
std::map<const RunningKernel*, std::string> placesOf(
    std::span<const RunningKernel* const> kernels) {
  std::vector<engine::Sample> samples;
  const auto deadline = std::chrono::steady_clock::now() + kLongestLooking;
  for (int looks = 0; looks < kEnoughLooks && std::chrono::steady_clock::now() < deadline;) {
    const std::vector<engine::Sample> found = engine::sampleRunningBlocks();
    looks += std::ranges::any_of(found, [&](const engine::Sample& sample) {
      return std::ranges::any_of(kernels, [&](const RunningKernel* kernel) {
        return instructionIn(kernel->grid, sample) != 0;
      });
    });
    samples.insert(samples.end(), found.begin(), found.end());
    std::this_thread::sleep_for(500us);
  }

  std::map<const RunningKernel*, std::string> places;
  for (const RunningKernel* kernel : kernels) {
    std::map<std::string, int> counts;
    int best = -1;
    for (const engine::Sample& sample : samples) {
      if (!kernel->grid.runOf(sample.launch)) continue;
      const std::string lines = sourceLinesOf(sample, kernel->grid);
      // A warp that sleeps spends much of its time entering the kernel, which has no source line.
      const bool isOfSource = lines.find(check::kPtxFile) == std::string::npos;
      const int count = lines.empty() ? 0 : isOfSource ? 1 + ++counts[lines] : 1;
      if (count <= best) continue;
      best = count;
      places[kernel] =
          fmt::format(", in block {}{}", bracketed(sample.block),
                      lines.empty() ? " (build it with -lineinfo to see the line)" : ", " + lines);
    }
  }
  return places;
}

}  // namespace

void reportRunningKernels(std::span<const RunningKernel* const> kernels) {
  auto places = placesOf(kernels);
  for (const RunningKernel* kernel : kernels)
    os::say({"kernel ", kernel->function.readableName(), " is still running", places[kernel]});
  const auto holdsUpLoad = [](const RunningKernel* kernel) {
    return kernel->context.home().order().isLoadPending();
  };
  if (std::ranges::any_of(kernels, holdsUpLoad))
    os::say(
        "a kernel was first used after this work began, so as on a GPU, all later work waits for "
        "it; use each kernel once beforehand, or set CUDA_MODULE_LOADING=EAGER");
  for (const RunningKernel* kernel : kernels) kernel->context.printf().flushWithoutWaiting();
}

void reportStall(const RunningKernel& kernel) {
  const engine::GridRun& grid = kernel.grid;
  const uint64_t blocksInCluster = grid.launch().cluster.volume();
  const uint64_t unstarted = grid.unstartedClusters() * blocksInCluster;
  const std::string place = placesOf(std::array{&kernel})[&kernel];
  os::say(fmt::format(
      "kernel {} is waiting{}. So are all {} of its blocks that can be resident at once, and {} "
      "more "
      "cannot start until one ends. Blocks that wait for each other must all fit: size the grid "
      "with cudaOccupancyMaxActiveBlocksPerMultiprocessor",
      kernel.function.readableName(), place, grid.residentClusters() * blocksInCluster, unstarted));
  kernel.context.printf().flush();
}

}  // namespace hostwarp::core
