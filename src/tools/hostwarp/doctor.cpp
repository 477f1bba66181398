#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <sstream>
#include <vector>

#include "abi/libraries.h"
#include "api/redirect/foreign_runtime.h"
#include "cache/store.h"
#include "cpu/identity.h"
#include "os/message.h"
#include "tools/hostwarp/commands.h"
#include "tools/hostwarp/dependencies.h"
#include "tools/hostwarp/kernel_report.h"
#include "tools/hostwarp/pytorch.h"

namespace hostwarp::tool {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

class Diagnosis {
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

// Returns whether its code is the program's own, and so must be examined too.
bool examineDependency(const Dependency& dependency, Diagnosis& findings) {
  const auto& [name, path] = dependency;
  const abi::NvidiaLibrary* library = abi::nvidiaLibraryOf(name);
  if (library && library->hasOursNamed(name))
    findings.good(fmt::format("{} calls go to Hostwarp's {}", library->title, name));
  else if (library)
    findings.problem(name + " works only on NVIDIA's driver; skip the tests that call it");
  else if (!path.empty())
    return fs::exists(path);  // Not the vDSO.
  else if (name.starts_with("libcudart."))
    findings.problem(name + " is not among Hostwarp's runtimes; build with CUDA 12 or 13");
  else
    findings.problem(name + " is not found; add its folder to LD_LIBRARY_PATH");
  return false;
}

// Returns whether the program's libraries can be looked at.
bool examineKind(const std::string& program, Diagnosis& findings) {
  const os::ElfFile file(program.c_str());
  const auto permissions = fs::status(program).permissions();
  if (!file.header())
    throw std::runtime_error(program +
                             " is no 64-bit executable or library; for a script, name the "
                             "program that it starts, and for a module use `hostwarp inspect`");
  if (file.header()->e_machine != cpu::kElfMachine)
    findings.problem(program + " is not for " + cpu::kArchitecture + "; build it for this machine");
  else if (file.section(".dynstr").size() <= 1)
    findings.problem(program + " loads no libraries, so not ours either; link it without -static");
  else if ((permissions & (fs::perms::set_uid | fs::perms::set_gid)) != fs::perms::none)
    findings.problem(program + " is set-id, so nothing can be preloaded; run `chmod ug-s` on it");
  return findings.problems() == 0;
}

// Returns whether the file has anything to do with CUDA. This takes no time for each kernel.
bool examineFile(const CodeFile& file, const abi::DeviceProfile& device, Diagnosis& findings) {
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
                    Clock::time_point deadline, Diagnosis& findings) {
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

// Returns whether its kernels are to run. Users do not build this library, so the usual cures are
// no use, and a few modules without PTX cost only the operators in them.
bool examinePyTorch(const CodeFile& file, const abi::DeviceProfile& device, Diagnosis& findings) {
  if (!pytorch::runsOwnKernels()) return false;
  const size_t lacking = std::ranges::count_if(file.modules(), [&](const image::Source& module) {
    return module.partsFor(device.capability).empty();
  });
  const std::string lack =
      fmt::format("no PTX for compute capability {}", abi::dotted(device.capability));
  if (lacking == file.modules().size()) {
    findings.problem(fmt::format("{} has {}; unset {}, and Hostwarp's plug-in serves its operators",
                                 file.path(), lack, pytorch::kOperatorsSetting));
  } else if (lacking != 0) {
    findings.note(fmt::format("{} of the {} modules in {} have {}, so the operators in them fail",
                              lacking, file.modules().size(), file.path(), lack));
  }
  return true;
}

struct Examination {
  bool isComplete = false;  // Whether every kernel was examined.
  bool isForPython = false;
};

Examination examineCode(const std::string& program, Diagnosis& findings) {
  constexpr std::chrono::seconds kTimeForKernels{5};
  std::deque<CodeFile> files;
  const os::ElfFile& elf = files.emplace_back(program).elf();
  std::vector<Dependency> dependencies = dependenciesOf(program);

  // A library that is, or links, part of PyTorch is loaded by Python, after `import torch`.
  const bool usesPyTorch =
      pytorch::isOwnLibrary(elf.soname()) ||
      std::ranges::any_of(dependencies, pytorch::isOwnLibrary, &Dependency::name);
  Examination result{.isComplete = true,
                     .isForPython = usesPyTorch && elf.section(".interp").empty()};
  std::string operators;
  if (result.isForPython) {
    const auto found = std::ranges::find(dependencies, pytorch::kKernelLibrary, &Dependency::name);
    if (found != dependencies.end()) operators = found->path;
    dependencies = pytorch::withoutPyTorch(elf, std::move(dependencies));
    if (!pytorch::runsOwnKernels())
      findings.good("Hostwarp's plug-in serves PyTorch's built-in operators, so they need no PTX");
    else if (operators.empty() && elf.soname() != pytorch::kKernelLibrary)
      findings.note("PyTorch's own kernels need PTX too; `hostwarp doctor python` tries them");
  } else if (usesPyTorch) {
    findings.note("Hostwarp's plug-in serves PyTorch only in Python, so here its kernels need PTX");
  }
  for (const Dependency& dependency : dependencies)
    if (examineDependency(dependency, findings)) files.emplace_back(dependency.path);
  if (!operators.empty()) files.emplace_back(operators);

  const abi::DeviceProfile& device = chooseDevice(files);
  bool usesCuda = usesPyTorch;
  std::vector<const CodeFile*> running;
  for (const CodeFile& file : files) {
    if (result.isForPython && file.elf().soname() == pytorch::kKernelLibrary) {
      if (!examinePyTorch(file, device, findings)) continue;
    } else {
      usesCuda |= examineFile(file, device, findings);
    }
    running.push_back(&file);
  }
  if (!usesCuda) findings.note("it shows no CUDA code; examine any library that it loads later");
  const Clock::time_point deadline = Clock::now() + kTimeForKernels;
  for (const CodeFile* file : running)
    result.isComplete &= examineKernels(*file, device, deadline, findings);
  return result;
}

// Python opens its libraries later, so it is asked to try PyTorch's.
Examination examinePython(const std::string& python, Diagnosis& findings) {
  bool hasAnswered = false;
  for (const std::string& line : pytorch::diagnose(python)) {
    const std::string kind = line.substr(0, line.find('\t'));
    const std::string text = line.substr(line.find('\t') + 1);
    if (kind == "ok") findings.good(text);
    if (kind == "note") findings.note(text);
    if (kind == "problem") findings.problem(text);
    hasAnswered |= kind == "end";
  }
  if (!hasAnswered)
    findings.problem(python + " ended while it tried PyTorch; mend `import torch` in it");
  findings.note("packages load their own CUDA code later; examine those libraries by name");
  return {};
}

}  // namespace

int doctor(const std::string& program) {
  Diagnosis findings;
  const std::string path = locate(program);
  Examination examination;
  if (examineKind(path, findings))
    examination = (pytorch::isPython(path) ? examinePython : examineCode)(path, findings);
  if (const cache::Store store(cache::Store::configuredFolder()); !store.problem().empty())
    findings.note(store.problem());

  if (findings.problems() != 0) {
    fmt::print("{} will not run in full until the problems above are cured\n",
               os::printable(program));
    return 1;
  }
  fmt::print("{} will run{}: hostwarp run {}\n", os::printable(program),
             examination.isComplete ? "" : ", as far as it was examined",
             examination.isForPython ? "python" : os::printable(program));
  return 0;
}

}  // namespace hostwarp::tool
