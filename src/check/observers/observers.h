// Hands each event of a launch to the observers that hear of it.
#pragma once

#include <memory>

#include "check/launch.h"

namespace hostwarp::check {

std::unique_ptr<engine::Observer> makeObservers(Launch& launch);

}  // namespace hostwarp::check
