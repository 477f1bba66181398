// On a GPU, a short copy or fill outlasts its call, yet ends before work that the program then
// queues in another stream can start. Programs rely on that by accident, so we keep that order too.
// Only --shuffle and --check treat relying on it as a bug.
#pragma once

#include "scheduler/queue.h"

namespace hostwarp::core {

struct StreamQueue;

void noteBriefWork(const StreamQueue& queue, scheduler::Point end);
// Called before work is queued in this queue.
void hurryBriefWorkOutside(const StreamQueue& queue);

}  // namespace hostwarp::core
