// What NVML knows between nvmlInit and nvmlShutdown. It never starts CUDA: programs ask it before
// they fork or set CUDA_VISIBLE_DEVICES, which does not apply to it.
#pragma once

#define NVML_NO_UNVERSIONED_FUNC_DEFS
#include <nvml.h>

#include <string_view>

#include "abi/architecture.h"

namespace hostwarp::libraries::nvml {

struct Session {
  int devices = 0;
  abi::Capability capability{};
};

// These fail outside a session.
Session session();
int indexOf(nvmlDevice_t device);

nvmlDevice_t handleOf(int index);
void copyText(std::string_view text, char* buffer, unsigned length);

}  // namespace hostwarp::libraries::nvml
