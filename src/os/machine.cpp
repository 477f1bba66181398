#include "os/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

namespace hostwarp::os {
namespace {

// The folders of our control group and of those above it, each of which may set limits. Version 1
// has a tree for each controller, and version 2 a single one, whose controller is "".
std::vector<std::string> controlGroups(const std::string& controller) {
  const std::string root = "/sys/fs/cgroup/" + controller;
  std::vector<std::string> folders = {root};
  std::ifstream groups("/proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    if (("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
    for (; path.size() > 1; path.erase(path.rfind('/'))) folders.push_back(root + path);
  }
  return folders;
}

// The number that follows `name` in a file of names and numbers.
std::optional<uint64_t> numberAfter(const std::string& name, const std::string& path) {
  std::ifstream file(path);
  uint64_t number = 0;
  for (std::string word; file >> word;)
    if (word == name && file >> number) return number;
  return std::nullopt;
}

struct MemoryController {
  std::string name, limitFile, usageFile;
  std::string totalsPrefix;  // Of the figures in memory.stat that include the groups below.

  uint64_t usedBy(const std::string& group) const {
    uint64_t used = 0;
    std::ifstream(group + usageFile) >> used;
    for (const char* cache : {"active_file", "inactive_file"})
      used -= std::min(used, numberAfter(totalsPrefix + cache, group + "/memory.stat").value_or(0));
    return used;
  }
};

uint64_t physicalMemory() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

// Calls `visit` with the controller, folder and limit of each group that has less than the machine.
template <class Visit>
void forEachMemoryLimit(Visit visit) {
  const MemoryController versions[] = {
      {"", "/memory.max", "/memory.current", ""},
      {"memory", "/memory.limit_in_bytes", "/memory.usage_in_bytes", "total_"}};
  for (const MemoryController& controller : versions) {
    for (const std::string& group : controlGroups(controller.name)) {
      uint64_t limit = 0;
      if (std::ifstream(group + controller.limitFile) >> limit && limit < physicalMemory())
        visit(controller, group, limit);
    }
  }
}

unsigned cpusOf(pid_t process) {
  cpu_set_t affinity;
  const bool known = sched_getaffinity(process, sizeof affinity, &affinity) == 0;
  int64_t cpus = known ? CPU_COUNT(&affinity) : sysconf(_SC_NPROCESSORS_ONLN);
  int64_t quota = 0, period = 0;
  const auto applyQuota = [&] {
    if (quota > 0 && period > 0) cpus = std::min(cpus, (quota + period - 1) / period);
  };
  for (const std::string& group : controlGroups(""))
    if (std::ifstream(group + "/cpu.max") >> quota >> period) applyQuota();
  for (const std::string& group : controlGroups("cpu")) {
    if (std::ifstream(group + "/cpu.cfs_quota_us") >> quota &&
        std::ifstream(group + "/cpu.cfs_period_us") >> period)
      applyQuota();
  }
  return std::max<int64_t>(cpus, 1);
}

}  // namespace

unsigned usableCpus() { return cpusOf(0); }
unsigned cpusOfParent() { return cpusOf(getppid()); }

unsigned idleCpus() {
  std::string average;
  int64_t running = 0;
  if (!(std::ifstream("/proc/loadavg") >> average >> average >> average >> running)) return 0;
  return std::clamp<int64_t>(sysconf(_SC_NPROCESSORS_ONLN) - running, 0, usableCpus() - 1);
}

uint64_t totalMemory() {
  uint64_t bytes = physicalMemory();
  forEachMemoryLimit([&](auto&, auto&, uint64_t limit) { bytes = std::min(bytes, limit); });
  return bytes;
}

uint64_t availableMemory() {
  const std::optional<uint64_t> kibibytes = numberAfter("MemAvailable:", "/proc/meminfo");
  uint64_t bytes = kibibytes ? *kibibytes * 1024 : physicalMemory();
  forEachMemoryLimit([&](auto& controller, auto& group, uint64_t limit) {
    bytes = std::min(bytes, limit - std::min(limit, controller.usedBy(group)));
  });
  return bytes;
}

unsigned localRanks() {
  // Set by torchrun and similar tools, Open MPI, MPICH and Intel MPI, MVAPICH, and srun, with the
  // innermost launcher first. srun writes 4(x2),3 for three machines; the first has the most.
  for (const char* variable : {"LOCAL_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                               "MV2_COMM_WORLD_LOCAL_SIZE", "SLURM_STEP_TASKS_PER_NODE"}) {
    const char* text = std::getenv(variable);
    unsigned ranks = 0;
    if (text) std::from_chars(text, text + std::strlen(text), ranks);
    if (ranks > 0) return ranks;
  }
  return 1;
}

}  // namespace hostwarp::os
