// Where the processes of a run leave their modules and counts for `hostwarp run --coverage`.
// Kernels add to files that are mapped into memory, so nothing is lost, however a process ends.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "abi/kernel.h"
#include "coverage/map.h"

namespace hostwarp::image {
class Program;
}

namespace hostwarp::coverage {

// ---- In the program. What cannot be saved is reported, and the program goes on. ----

bool isWanted();
// Saves the code itself, so that the report also lists the lines that never ran.
void saveProgram(const image::Program& program);
// LoadedKernel::counterCount totals, shared with all other processes that run the kernel.
std::shared_ptr<abi::u64> openCounters(const std::string& name, const abi::LoadedKernel& kernel);

// ---- In `hostwarp run`. Whatever can fail throws std::exception. ----

struct KernelCounts {
  std::string name;
  Map map;
  std::vector<uint64_t> counts;
};

class Folder {
 public:
  // Makes a temporary folder, and names it in the environment.
  Folder();
  ~Folder();
  Folder(const Folder&) = delete;

  std::vector<std::shared_ptr<const image::Program>> programs() const;
  std::vector<KernelCounts> kernels() const;

 private:
  std::filesystem::path path_;
};

}  // namespace hostwarp::coverage
