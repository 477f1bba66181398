#include "core/settings.h"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <optional>
#include <set>
#include <sstream>
#include <vector>

#include "abi/kernel.h"
#include "core/immortal.h"
#include "core/status.h"
#include "image/device_choice.h"

namespace hostwarp::core {
namespace {

constexpr unsigned kMaxWorkers = 1024;

std::optional<unsigned> parseNumber(std::string_view text) {
  unsigned value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

std::optional<unsigned> numberIn(const char* variable, unsigned least, unsigned most) {
  const char* text = std::getenv(variable);
  if (!text || !*text) return std::nullopt;
  const std::optional<unsigned> value = parseNumber(text);
  if (!value || *value < least || *value > most) {
    fail(CUDA_ERROR_NOT_INITIALIZED, fmt::format("{} is '{}', but must be a number from {} to {}",
                                                 variable, text, least, most));
  }
  return value;
}

// The devices are all alike, so only their number matters. The list ends at its first bad entry.
int visibleAmong(unsigned devices) {
  const char* list = std::getenv("CUDA_VISIBLE_DEVICES");
  if (!list) return static_cast<int>(devices);
  std::set<unsigned> visible;
  std::istringstream entries(list);
  for (std::string entry; std::getline(entries, entry, ',');) {
    const std::optional<unsigned> index = parseNumber(entry);
    if (!index || *index >= devices || !visible.insert(*index).second) break;
  }
  return static_cast<int>(visible.size());
}

// The folders of our control group and of those above it, each of which may set limits.
std::vector<std::string> controlGroups() {
  const std::string root = "/sys/fs/cgroup";
  std::vector<std::string> folders = {root};
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::string path = line.substr(3); path.size() > 1; path.erase(path.rfind('/')))
      folders.push_back(root + path);
  }
  return folders;
}

unsigned usableCpus(const std::vector<std::string>& groups) {
  cpu_set_t affinity;
  const bool known = sched_getaffinity(0, sizeof affinity, &affinity) == 0;
  int64_t cpus = known ? CPU_COUNT(&affinity) : sysconf(_SC_NPROCESSORS_ONLN);
  int64_t quota = 0, period = 0;
  const auto applyQuota = [&] {
    if (quota > 0 && period > 0) cpus = std::min(cpus, (quota + period - 1) / period);
  };
  for (const std::string& group : groups)
    if (std::ifstream(group + "/cpu.max") >> quota >> period) applyQuota();
  if (std::ifstream(groups[0] + "/cpu/cpu.cfs_quota_us") >> quota &&
      std::ifstream(groups[0] + "/cpu/cpu.cfs_period_us") >> period)
    applyQuota();
  return std::clamp<unsigned>(cpus, 1, kMaxWorkers);
}

uint64_t memoryLimit(const std::vector<std::string>& groups) {
  uint64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  const auto applyLimit = [&](const std::string& file) {
    if (uint64_t limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
  };
  for (const std::string& group : groups) applyLimit(group + "/memory.max");
  applyLimit(groups[0] + "/memory/memory.limit_in_bytes");
  return bytes;
}

uint64_t memoryAvailableNow() {
  std::ifstream info("/proc/meminfo");
  uint64_t kibibytes = 0;
  for (std::string word; info >> word;)
    if (word == "MemAvailable:" && info >> kibibytes) return kibibytes * 1024;
  return std::numeric_limits<uint64_t>::max();
}

}  // namespace

Settings::Settings() {
  const std::vector<std::string> groups = controlGroups();
  workers = numberIn("HOSTWARP_THREADS", 1, kMaxWorkers).value_or(usableCpus(groups));
  devices = visibleAmong(numberIn("HOSTWARP_DEVICES", 0, kMaxDevices).value_or(1));
  width = numberIn("HOSTWARP_WIDTH", 0, abi::kMaxBlockThreads).value_or(0);
  if (width != 0 && !std::has_single_bit(width))
    fail(CUDA_ERROR_NOT_INITIALIZED, "HOSTWARP_WIDTH must be a power of two");
  try {
    image::profileInEnvironment();
  } catch (const std::invalid_argument& error) {
    fail(CUDA_ERROR_NOT_INITIALIZED, error.what());
  }
  const char* blocking = std::getenv("CUDA_LAUNCH_BLOCKING");
  blockingLaunches = blocking && parseNumber(blocking) == 1U;
  totalMemory = memoryLimit(groups);
  availableMemory = std::min(totalMemory, memoryAvailableNow());
}

const Settings& settings() { return immortal<Settings>(); }

}  // namespace hostwarp::core
