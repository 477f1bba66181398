#include "core/machine_share.h"

#include <algorithm>

#include "os/machine.h"

namespace hostwarp::core {

unsigned shareOfCpus(int visibleDevices, int installedDevices) {
  const unsigned own = os::usableCpus(), ranks = os::localRanks();
  // The launcher may already have bound this rank to its share, so divide the parent's CPUs.
  const unsigned all = ranks > 1 ? std::max(own, os::cpusOfParent()) : own;
  const unsigned byDevices = all * visibleDevices / std::max(installedDevices, 1);
  return std::clamp(std::min(byDevices, all / ranks), 1U, own);
}

uint64_t memoryOfEachDevice(uint64_t bytesOfMachine, int installedDevices) {
  return bytesOfMachine / std::max<uint64_t>(installedDevices, os::localRanks());
}

}  // namespace hostwarp::core
