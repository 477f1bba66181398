#pragma once

namespace hostwarp::api {

// Gives the work of all contexts some seconds to end. The checker does not hear of this wait, since
// the program has not asked for it.
void awaitPendingWork();

}  // namespace hostwarp::api
