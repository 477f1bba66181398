#include <fmt/core.h>

#include <set>

#include "image/open.h"
#include "os/message.h"
#include "tools/hostwarp/commands.h"
#include "tools/hostwarp/kernel_report.h"

namespace hostwarp::tool {

int inspect(const std::string& path) {
  std::deque<CodeFile> files;
  const CodeFile& file = files.emplace_back(path);
  const abi::DeviceProfile& device = chooseDevice(files);
  if (file.isModule()) image::open(file.modules().front(), device);  // Fails if it is a bad file.
  fmt::print("on compute capability {}:\n", abi::dotted(device.capability));
  size_t kernels = 0, runnable = 0;
  std::set<std::string> refusals;  // Of whole modules. A library may have hundreds that are alike.
  const auto print = [&](const KernelReport& report) {
    const compiler::Reply& verdict = report.verdict;
    if (!report.name.empty())
      ++kernels;
    else if (!refusals.insert(verdict.error).second)
      return true;
    fmt::print("{}\n", report.name.empty() ? "a whole module" : os::printable(report.name));
    if (verdict.error.empty()) {
      ++runnable;
      fmt::print("  runnable at width {}: {}\n  engine: {}\n", verdict.width, verdict.reason,
                 verdict.engine);
    } else {
      fmt::print("  cannot run: {}\n", os::printable(verdict.error));
    }
    return true;
  };
  for (const image::Source& module : file.modules()) reportKernels(module, device, print);
  fmt::print("{} of {} kernels can run\n", runnable, kernels);
  return refusals.empty() ? 0 : 1;
}

}  // namespace hostwarp::tool
