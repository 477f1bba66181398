// How the processes of a run divide the machine without communicating: by the devices that each can
// see, and by the number of ranks that their launcher announces.
#pragma once

#include <cstdint>

namespace hostwarp::core {

// At least 1.
unsigned shareOfCpus(int visibleDevices, int installedDevices);
// If there are more ranks than devices, each rank sees only its share of a device's memory.
uint64_t memoryOfEachDevice(uint64_t bytesOfMachine, int installedDevices);

}  // namespace hostwarp::core
