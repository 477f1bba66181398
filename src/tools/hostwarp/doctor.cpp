#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <set>
#include <sstream>
#include <vector>

#include "abi/libraries.h"
#include "api/redirect/foreign_runtime.h"
#include "cache/store.h"
#include "os/message.h"
#include "tools/hostwarp/commands.h"
#include "tools/hostwarp/kernel_report.h"

namespace hostwarp::tool {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

class Findings {
 public:
  void note(const std::string& text) { print("note", text); }
  void good(const std::string& text) { print("ok", text); }
  void problem(const std::string& text) {
    ++problems_;
    print("problem", text);
  }

  size_t problems() const { return problems_; }

 private:
  void print(const char* kind, const std::string& text) {
    if (said_.insert(text).second) fmt::print("{:<9}{}\n", kind, os::printable(text));
  }

  std::set<std::string> said_;
  size_t problems_ = 0;
};

std::string locate(const std::string& program) {
  const char* path = getenv("PATH");
  std::istringstream folders(path && program.find('/') == std::string::npos ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');)
    if (const fs::path file = fs::path(folder) / program; access(file.c_str(), X_OK) == 0)
      return file;
  if (access(program.c_str(), R_OK) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot read " + program);
  return program;
}

// Asks the system's dynamic loader, which maps the files but runs none of their code.
std::vector<std::string> librariesOf(const std::string& program, Findings& findings) {
  prepareEnvironment();
  unsetenv("LD_PRELOAD");
  setenv("HOSTWARP_PATIENT", fs::canonical(program).c_str(), 1);  // So that no shell parses it.
  const std::unique_ptr<FILE, decltype(&pclose)> listing(
      // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant.
      popen("LD_TRACE_LOADED_OBJECTS=1 /lib64/ld-linux-x86-64.so.2 \"$HOSTWARP_PATIENT\"", "r"),
      pclose);
  std::vector<std::string> paths;
  for (char text[2 * PATH_MAX]; listing && fgets(text, sizeof text, listing.get());) {
    // "\tNAME => PATH (ADDRESS)", "\tNAME => not found" or "\tPATH (ADDRESS)"
    const std::string whole = text + 1, line = whole.substr(0, whole.rfind(" (0x"));
    const size_t arrow = line.find(" => ");
    const std::string name = fs::path(line.substr(0, arrow)).filename();
    const std::string path = arrow == std::string::npos ? line : line.substr(arrow + 4);
    const abi::NvidiaLibrary* library = abi::nvidiaLibraryOf(name);
    if (library && library->hasOursNamed(name))
      findings.good(fmt::format("{} calls go to Hostwarp's {}", library->title, name));
    else if (library)
      findings.problem(name + " works only on NVIDIA's driver; skip the tests that call it");
    else if (!path.starts_with("not found"))
      paths.push_back(path);
    else if (name.starts_with("libcudart."))
      findings.problem(name + " is not among Hostwarp's runtimes; build with CUDA 12 or 13");
    else
      findings.problem(name + " is not found; add its folder to LD_LIBRARY_PATH");
  }
  return paths;
}

// Returns whether the program's libraries can be looked at.
bool examineKind(const std::string& program, Findings& findings) {
  const os::ElfFile file(program.c_str());
  const auto permissions = fs::status(program).permissions();
  if (!file.header())
    throw std::runtime_error(program +
                             " is no 64-bit executable or library; for a script, name the "
                             "program that it starts, and for a module use `hostwarp inspect`");
  if (file.header()->e_machine != EM_X86_64)
    findings.problem(program + " is not for x86-64; build it for this machine");
  else if (file.section(".dynstr").size() <= 1)
    findings.problem(program + " loads no libraries, so not ours either; link it without -static");
  else if ((permissions & (fs::perms::set_uid | fs::perms::set_gid)) != fs::perms::none)
    findings.problem(program + " is set-id, so nothing can be preloaded; run `chmod ug-s` on it");
  return findings.problems() == 0;
}

// Returns whether the file has anything to do with CUDA. This takes no time for each kernel.
bool examineFile(const CodeFile& file, const abi::DeviceProfile& device, Findings& findings) {
  const std::string& path = file.path();
  const redirect::ForeignRuntime runtime = redirect::findForeignRuntime(file.elf());
  if (runtime.problem) findings.problem(path + " " + runtime.problem);
  if (runtime.replacement)
    findings.good(fmt::format("CUDA calls to {} go to Hostwarp's {}", path, runtime.replacement));
  for (const image::Source& module : file.modules())
    if (module.partsFor(device.capability).empty())
      findings.problem(path + ": " + module.refusalOn(device.capability).what());
  return runtime.problem || runtime.replacement || !file.modules().empty();
}

// A library may have tens of thousands. Returns whether there was time for all.
bool examineKernels(const CodeFile& file, const abi::DeviceProfile& device,
                    Clock::time_point deadline, Findings& findings) {
  size_t runnable = 0;
  const auto note = [&](const KernelReport& report) {
    if (report.verdict.error.empty())
      ++runnable;
    else
      findings.problem(fmt::format("{}: {}",
                                   report.name.empty() ? file.path() : "kernel " + report.name,
                                   report.verdict.error));
    return Clock::now() < deadline;
  };
  const bool isComplete = std::ranges::all_of(file.modules(), [&](const image::Source& module) {
    return module.partsFor(device.capability).empty() ||
           (Clock::now() < deadline && reportKernels(module, device, note));
  });
  if (runnable != 0) {
    findings.good(fmt::format("{} kernels in {} can run on compute capability {}", runnable,
                              file.path(), abi::dotted(device.capability)));
  }
  if (!isComplete) {
    findings.note(
        fmt::format("{0} has more kernels than there was time for; `hostwarp inspect {0}` "
                    "examines them all",
                    file.path()));
  }
  return isComplete;
}

// Returns whether every kernel was examined.
bool examineCode(const std::string& program, Findings& findings) {
  constexpr std::chrono::seconds kTimeForKernels{5};
  std::deque<CodeFile> files;
  files.emplace_back(program);
  for (const std::string& library : librariesOf(program, findings))
    if (fs::exists(library)) files.emplace_back(library);  // Not the vDSO.

  const abi::DeviceProfile& device = chooseDevice(files);
  bool usesCuda = false, isComplete = true;
  for (const CodeFile& file : files) usesCuda |= examineFile(file, device, findings);
  if (!usesCuda) findings.note("it shows no CUDA code; examine any library that it loads later");
  const Clock::time_point deadline = Clock::now() + kTimeForKernels;
  for (const CodeFile& file : files) isComplete &= examineKernels(file, device, deadline, findings);
  return isComplete;
}

}  // namespace

int doctor(const std::string& program) {
  Findings findings;
  const std::string path = locate(program);
  const bool isComplete = examineKind(path, findings) && examineCode(path, findings);
  if (const cache::Store store(cache::Store::configuredFolder()); !store.problem().empty())
    findings.note(store.problem());

  if (findings.problems() != 0) {
    fmt::print("{} will not run in full until the problems above are cured\n",
               os::printable(program));
    return 1;
  }
  fmt::print("{0} will run{1}: hostwarp run {0}\n", os::printable(program),
             isComplete ? "" : ", as far as it was examined");
  return 0;
}

}  // namespace hostwarp::tool
