// The device code in a file, and what the compiler says of each kernel in it.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "compiler/driver/protocol.h"
#include "image/source.h"
#include "os/elf_file.h"

namespace hostwarp::tool {

// An executable, library, object file or module.
class CodeFile {
 public:
  explicit CodeFile(std::string path);

  const std::string& path() const { return path_; }
  bool isModule() const { return !elf_.header() || elf_.header()->e_machine == EM_CUDA; }
  const os::ElfFile& elf() const { return elf_; }
  const std::vector<image::Source>& modules() const { return modules_; }

 private:
  std::string path_;
  os::ElfFile elf_;
  std::string bytes_;  // Of a module.
  std::vector<image::Source> modules_;
};

// As the runtime would for a program, which comes first, and its libraries.
const abi::DeviceProfile& chooseDevice(const std::deque<CodeFile>& files);

struct KernelReport {
  std::string name;  // Demangled. Empty if the whole module cannot be read.
  compiler::Reply verdict;
};

// Reports as it goes, for as long as `report` returns true. Returns whether it came to the end.
bool reportKernels(const image::Source& module, const abi::DeviceProfile& device,
                   const std::function<bool(const KernelReport&)>& report);

}  // namespace hostwarp::tool
