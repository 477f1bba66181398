// The profile of this process's devices. It is chosen on first use, to suit the modules that are
// registered by then, and never changes afterwards.
#pragma once

#include "abi/device_profile.h"

namespace hostwarp::image {
class Source;
}

namespace hostwarp::core {

const abi::DeviceProfile& profile();
// As profile(), but if the choice is still open, this module is considered first.
const abi::DeviceProfile& profileFor(const image::Source& module);

// Notes the images that a program registers, without reading them yet.
void expectModule(const void* image);
void forgetModule(const void* image);

}  // namespace hostwarp::core
