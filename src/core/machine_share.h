// How the processes of a run divide the machine, with no word between them: by the devices that
// each can see, and by the number of ranks that their launcher announces.
#pragma once

#include <cstdint>

namespace hostwarp::core {

// At least 1.
unsigned shareOfCpus(int visibleDevices, int installedDevices);
// Where ranks outnumber the devices, each sees only its own part of one.
uint64_t memoryOfEachDevice(uint64_t bytesOfMachine, int installedDevices);

}  // namespace hostwarp::core
