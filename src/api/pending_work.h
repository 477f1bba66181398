#pragma once

namespace hostwarp::api {

// Waits some seconds for the work of all contexts to end. The checker is not told of this wait,
// since the program has not asked for it.
void awaitPendingWork();

}  // namespace hostwarp::api
