// Makes an observer that dispatches each of a launch's events to the classes in this folder.
#pragma once

#include <memory>

#include "check/launch.h"

namespace hostwarp::check {

std::unique_ptr<engine::Observer> makeObservers(CheckedLaunch& launch);

}  // namespace hostwarp::check
