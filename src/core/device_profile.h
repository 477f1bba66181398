// The profile of this process's devices. It stays open until something depends on it, so that the
// modules which are loaded by then can have a say, and never changes after that.
#pragma once

#include "abi/device_profile.h"

namespace hostwarp::image {
class Source;
}

namespace hostwarp::core {

const abi::DeviceProfile& profile();
// The same, but if it is still open, this module counts before all others.
const abi::DeviceProfile& profileFor(const image::Source& module);

// For the images that a program registers. These read nothing.
void expectModule(const void* image);
void forgetModule(const void* image);

}  // namespace hostwarp::core
