// What the environment and the machine decide for the whole process.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cache/tiering.h"

namespace hostwarp::core {

constexpr int kMaxDevices = 16;

struct Settings {
  // Fails, with a message, if a variable has a value that makes no sense.
  Settings();

  unsigned workers;
  int installedDevices;
  std::vector<int> visibleDevices;  // The installed device for each CUDA ordinal.
  int devices;                      // The number of visible devices.
  unsigned width;                   // Threads per vector; 0 leaves it to the compiler.
  cache::Tiering tiering;
  bool blockingLaunches;
  bool eagerLoading;
  std::optional<unsigned> shuffleSeed;
  uint64_t totalMemory;  // Of the machine, or its container.
  uint64_t availableMemory;
};

const Settings& settings();

}  // namespace hostwarp::core
