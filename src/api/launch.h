// From the APIs' ways to describe a launch to the core's.
#pragma once

#include <span>

#include "core/work/kernel_launch.h"

namespace hostwarp::api {

struct LaunchConfig {
  core::LaunchShape shape;
  CUstream stream = nullptr;
  std::span<CUlaunchAttribute> attributes;
};

LaunchConfig readConfig(const CUlaunchConfig& config);
LaunchConfig readConfig(const cudaLaunchConfig_t& config);

// The arguments are given either as a pointer to each, or packed as `extra` says.
core::KernelLaunch makeLaunch(const void* name, const core::LaunchShape& shape, void** arguments,
                              void** extra, core::Context& context);

void launch(const void* name, const LaunchConfig& config, void** arguments, void** extra = nullptr);

// CUDA_LAUNCH_BLOCKING, for the launch of a kernel or a graph.
void waitIfLaunchesBlock(const scheduler::Point& end, core::Context& context);

}  // namespace hostwarp::api
