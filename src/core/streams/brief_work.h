// On a GPU, a short copy or fill outlasts its call, yet ends before work that the program then
// queues in another stream can start. Programs rely on that by accident, so we keep that order too.
// Only --shuffle and --check treat relying on it as a bug.
#pragma once

#include "scheduler/queue.h"

namespace hostwarp::core {

struct Lane;

void noteBriefWork(const Lane& lane, scheduler::Point end);
// Called before work is queued in this lane.
void hurryBriefWorkOutside(const Lane& lane);

}  // namespace hostwarp::core
