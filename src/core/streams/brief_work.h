// On a GPU, a short copy or fill outlasts its call, yet ends before work that the program then
// queues in another stream can start. Programs count on that by accident, so only --shuffle and
// --check hold it against them.
#pragma once

#include "scheduler/queue.h"

namespace hostwarp::core {

struct Lane;

void noteBriefWork(const Lane& lane, scheduler::Point end);
// Called before work is queued in this lane.
void hurryBriefWorkOutside(const Lane& lane);

}  // namespace hostwarp::core
