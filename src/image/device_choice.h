// Which generation of GPU the device stands for.
#pragma once

#include <set>
#include <vector>

#include "abi/device_profile.h"

namespace hostwarp::image {

class Source;

std::set<abi::Capability> emulatedCapabilities();

// The one that HOSTWARP_DEVICE names, as sm_80 or 8.0, or null if it is not set. Throws
// std::invalid_argument, which lists the choices.
const abi::DeviceProfile* profileInEnvironment();

// The profile that is set, or else the most preferred one that the modules allow.
class DeviceChoice {
 public:
  DeviceChoice();

  // A module that runs on none of the remaining profiles is ignored, so earlier modules take
  // precedence.
  void consider(const Source& module);
  bool isSettled() const { return candidates_.size() == 1; }
  const abi::DeviceProfile& best() const { return *candidates_.front(); }

 private:
  std::vector<const abi::DeviceProfile*> candidates_;
};

}  // namespace hostwarp::image
