#include "core/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <ranges>
#include <sstream>

#include "abi/kernel.h"
#include "core/device_identity.h"
#include "core/immortal.h"
#include "core/machine_share.h"
#include "core/status.h"
#include "image/device_choice.h"
#include "os/machine.h"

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

cache::Tiering tieringInEnvironment() {
  using enum cache::Tiering;
  const char* text = std::getenv("HOSTWARP_TIER");
  const std::string_view name = text ? text : "";
  if (name.empty() || name == "measured") return Measured;
  if (name == "quick") return Quick;
  if (name == "optimized") return Optimized;
  if (name == "mixed") return Mixed;
  fail(CUDA_ERROR_NOT_INITIALIZED,
       fmt::format("HOSTWARP_TIER is '{}', but must be measured, quick, optimized or mixed", name));
}

// Finds a device by its number, or by an unambiguous prefix of its UUID.
std::optional<int> deviceNamed(const std::string& name, int installed) {
  const auto all = std::views::iota(0, installed);
  const auto isNamed = [&](int device) {
    return name.starts_with("GPU-") ? uuidTextOf(device).starts_with(name)
                                    : parseNumber(name) == static_cast<unsigned>(device);
  };
  if (std::ranges::count_if(all, isNamed) != 1) return std::nullopt;
  return *std::ranges::find_if(all, isNamed);
}

// The list ends at its first bad entry.
std::vector<int> visibleAmong(int installed) {
  const char* list = std::getenv("CUDA_VISIBLE_DEVICES");
  std::vector<int> visible(list ? 0 : installed);
  std::iota(visible.begin(), visible.end(), 0);
  std::istringstream entries(list ? list : "");
  for (std::string entry; std::getline(entries, entry, ',');) {
    const std::optional<int> device = deviceNamed(entry, installed);
    if (!device || std::ranges::count(visible, *device) > 0) break;
    visible.push_back(*device);
  }
  return visible;
}

}  // namespace

Settings::Settings() {
  installedDevices = static_cast<int>(numberIn("HOSTWARP_DEVICES", 0, kMaxDevices).value_or(1));
  visibleDevices = visibleAmong(installedDevices);
  devices = static_cast<int>(visibleDevices.size());
  workers = numberIn("HOSTWARP_THREADS", 1, kMaxWorkers)
                .value_or(std::min(shareOfCpus(devices, installedDevices), kMaxWorkers));
  width = numberIn("HOSTWARP_WIDTH", 0, abi::kMaxBlockThreads).value_or(0);
  if (width != 0 && !std::has_single_bit(width))
    fail(CUDA_ERROR_NOT_INITIALIZED, "HOSTWARP_WIDTH must be a power of two");
  tiering = tieringInEnvironment();
  try {
    image::profileInEnvironment();
  } catch (const std::invalid_argument& error) {
    fail(CUDA_ERROR_NOT_INITIALIZED, error.what());
  }
  const char* blocking = std::getenv("CUDA_LAUNCH_BLOCKING");
  blockingLaunches = blocking && parseNumber(blocking) == 1U;
  const char* loading = std::getenv("CUDA_MODULE_LOADING");
  eagerLoading = loading && std::string_view(loading) == "EAGER";
  shuffleSeed = numberIn("HOSTWARP_SHUFFLE", 0, UINT32_MAX);
  totalMemory = devices * memoryOfEachDevice(os::totalMemory(), installedDevices);
  availableMemory =
      std::min(totalMemory, devices * memoryOfEachDevice(os::availableMemory(), installedDevices));
}

const Settings& settings() { return immortal<Settings>(); }

}  // namespace hostwarp::core
