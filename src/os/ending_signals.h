// Runs a callback on SIGINT or SIGTERM, before the program's handler or the default action. A
// signal that the program ignores is left alone. Not thread-safe.
#pragma once

namespace hostwarp::os {

// `call` runs in the signal's handler. Calling this again changes nothing.
void interceptEndingSignals(void (*call)());
// Puts the program's actions back, unless it has set new ones.
void releaseEndingSignals();

}  // namespace hostwarp::os
