// What the hang watch says. Each report also shows the text that the kernels have printed.
#pragma once

#include <span>

#include "core/work/hang_watch.h"

namespace hostwarp::core {

void reportRunningKernels(std::span<const RunningKernel* const> kernels);
void reportStall(const RunningKernel& kernel);

}  // namespace hostwarp::core
