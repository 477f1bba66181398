#include <fmt/core.h>

#include "tools/hostwarp/commands.h"
#include "tools/hostwarp/kernel_report.h"

namespace hostwarp::tool {

int inspect(const std::string& path) {
  size_t kernels = 0, runnable = 0, unreadModules = 0;
  reportKernels(path, [&](const KernelReport& report) {
    const compiler::Reply& verdict = report.verdict;
    ++(report.name.empty() ? unreadModules : kernels);
    fmt::print("{}\n", report.name.empty() ? "a whole module" : report.name);
    if (verdict.error.empty()) {
      ++runnable;
      fmt::print("  runnable at width {}: {}\n  engine: {}\n", verdict.width, verdict.reason,
                 verdict.engine);
    } else {
      fmt::print("  cannot run: {}\n", verdict.error);
    }
  });
  fmt::print("{} of {} kernels can run\n", runnable, kernels);
  return unreadModules == 0 ? 0 : 1;
}

}  // namespace hostwarp::tool
