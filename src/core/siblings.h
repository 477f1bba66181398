// The CPUs and memory that the other processes of this `hostwarp run` currently use. This is for
// processes whose number no launcher has announced, such as a program's own children. Announced
// ranks have fixed shares instead.
#pragma once

#include <cstdint>

namespace hostwarp::core {

// Set by `hostwarp run`, to a random number.
constexpr const char* kRunVariable = "HOSTWARP_RUN_ID";

// Whether this process takes part in the exchange.
bool mayHaveSiblings();

// Marks this process as busy, and returns its share of the CPUs among all busy processes.
unsigned threadsBesideSiblings();

// The device is an ordinal.
void noteDeviceCapacity(int device, uint64_t bytes);
void noteDeviceMemoryUsed(int device, int64_t bytesAdded);
// The device's memory left over by all processes. Negative if together they have taken too much.
int64_t deviceMemoryBesideSiblings(int device);

}  // namespace hostwarp::core
