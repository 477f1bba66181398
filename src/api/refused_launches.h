// Tells the checker of launches that fail.
#pragma once

#include "core/status.h"

namespace hostwarp::api {

// `kernel` is a host stub or a handle. A launch by <<<...>>> has no result that its caller could
// read.
void noteRefusedLaunch(const void* kernel, core::Status status, bool hasResult);
void noteLastErrorRead();

}  // namespace hostwarp::api
