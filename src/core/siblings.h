// What the other processes of this `hostwarp run` use just now. It is for those whose number no
// launcher has announced, such as a program's own children; the others have fixed shares.
#pragma once

#include <cstdint>

namespace hostwarp::core {

// Set by `hostwarp run`, to a random number.
constexpr const char* kRunVariable = "HOSTWARP_RUN_ID";

// Whether this process tells and learns anything.
bool mayHaveSiblings();

// Tells that this process is running grids, and returns its workers' share among all that are.
unsigned threadsBesideSiblings();

// The device is an ordinal.
void noteDeviceCapacity(int device, uint64_t bytes);
void noteDeviceMemoryUsed(int device, int64_t bytesAdded);
// What all of them have left, which is negative if together they have taken too much.
int64_t deviceMemoryBesideSiblings(int device);

}  // namespace hostwarp::core
