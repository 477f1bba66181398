// Each worker is the body of a thread. It runs tasks until the manager shuts down, and returns how
// many it ran.
#pragma once

#include "task_manager.h"

int runCpuWorker(TaskManager& manager);
int runCudaWorker(TaskManager& manager);
