// Events as the host and whole contexts use them, which a capture may forbid.
#pragma once

#include "core/work/event.h"

namespace hostwarp::core {

bool query(const Event& event);
void synchronize(const Event& event);
// Returns CUDA_ERROR_NOT_READY until both events have been reached.
Status millisecondsBetween(const Event& start, const Event& end, float& milliseconds);

// In these two, a primary context's work includes that of its green contexts.
void recordAllWork(Context& context, Event& event);
void holdBackAllWork(Context& context, const Event& event);

}  // namespace hostwarp::core
