#include "tools/hostwarp/pytorch.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "tools/hostwarp/commands.h"
#include "tools/hostwarp/processes.h"

namespace hostwarp::tool::pytorch {
namespace {

void addNeeds(const os::ElfFile& file, const std::vector<Dependency>& all,
              std::set<std::string>& needed) {
  if (isOwnLibrary(file.soname())) return;
  file.forEachDynamicString(DT_NEEDED, [&](const char* name) {
    if (isOwnLibrary(name) || !needed.insert(name).second) return;
    if (const auto found = std::ranges::find(all, name, &Dependency::name); found != all.end())
      addNeeds(os::ElfFile(found->path.c_str()), all, needed);
  });
}

}  // namespace

bool runsOwnKernels() {
  const char* setting = getenv(kOperatorsSetting);
  return setting && std::string_view(setting) == "0";
}

void steerOffMagma() {
  if (runsOwnKernels()) setenv("TORCH_LINALG_PREFER_CUSOLVER", "1", /*replace=*/0);
}

bool isPython(const std::string& program) {
  return std::filesystem::canonical(program).filename().string().starts_with("python") &&
         os::ElfFile(program.c_str()).symbols(SHT_DYNSYM).find("Py_BytesMain");
}

// With -c, modules in the current folder would come first, and run.
std::vector<std::string> diagnose(const std::string& python) {
  prepareEnvironment();
  return linesPrintedBy(R"("$HOSTWARP_PATIENT" -c '
import sys
sys.path[:] = filter(None, sys.path)
from hostwarp.pytorch import diagnosis
diagnosis.main()' </dev/null)",
                        std::filesystem::absolute(python));
}

bool isOwnLibrary(std::string_view name) {
  constexpr std::string_view kNames[] = {kKernelLibrary,      "libc10.so",
                                         "libc10_cuda.so",    "libtorch.so",
                                         "libtorch_cpu.so",   "libtorch_cuda_linalg.so",
                                         "libtorch_python.so"};
  return std::ranges::count(kNames, name) != 0;
}

std::vector<Dependency> withoutPyTorch(const os::ElfFile& program, std::vector<Dependency> all) {
  std::set<std::string> needed;
  addNeeds(program, all, needed);
  std::erase_if(all, [&](const Dependency& library) { return !needed.contains(library.name); });
  return all;
}

}  // namespace hostwarp::tool::pytorch
