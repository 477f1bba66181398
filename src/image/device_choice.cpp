#include "image/device_choice.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "image/source.h"

namespace hostwarp::image {

std::set<abi::Capability> emulatedCapabilities() {
  std::set<abi::Capability> all;
  for (const abi::DeviceProfile& profile : abi::kDeviceProfiles) all.insert(profile.capability);
  return all;
}

const abi::DeviceProfile* profileInEnvironment() {
  const char* setting = std::getenv("HOSTWARP_DEVICE");
  if (!setting || !*setting) return nullptr;
  const std::string_view name = setting;
  for (const abi::DeviceProfile& profile : abi::kDeviceProfiles) {
    if (name == abi::dotted(profile.capability)) return &profile;
    for (const std::string_view prefix : {"sm_", "compute_", "sm", ""}) {
      if (!name.starts_with(prefix)) continue;
      const auto target = abi::Architecture::parse(name.substr(prefix.size()));
      if (target && target->capability == profile.capability) return &profile;
    }
  }
  std::string choices;
  for (const abi::Capability capability : emulatedCapabilities())
    choices += (choices.empty() ? "sm_" : ", sm_") + std::to_string(capability);
  throw std::invalid_argument("HOSTWARP_DEVICE is '" + std::string(name) +
                              "', but must be one of " + choices);
}

DeviceChoice::DeviceChoice() {
  const abi::DeviceProfile* chosen = profileInEnvironment();
  for (const abi::DeviceProfile& profile : abi::kDeviceProfiles)
    if (!chosen || chosen == &profile) candidates_.push_back(&profile);
}

void DeviceChoice::consider(const Source& module) try {
  if (isSettled() || module.isAlikeOnAllDevices()) return;
  auto allowed = candidates_;
  std::erase_if(allowed,
                [&](const auto* profile) { return module.partsFor(profile->capability).empty(); });
  if (allowed.empty() || allowed.size() == candidates_.size()) return;
  if (module.isOfUseOn(allowed.front()->capability)) candidates_ = std::move(allowed);
} catch (const ImageError&) {  // NOLINT(bugprone-empty-catch): opening the module will report it.
}

}  // namespace hostwarp::image
