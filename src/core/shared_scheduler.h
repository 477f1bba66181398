// The one scheduler that all devices share.
#pragma once

#include <memory>

#include "scheduler/queue.h"

namespace hostwarp::core {

scheduler::Scheduler& sharedScheduler();

// Keeps memory alive for the work before a point.
void keepUntil(const scheduler::Point& point, std::shared_ptr<const void> memory);

}  // namespace hostwarp::core
