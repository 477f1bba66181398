// Gets a word in before SIGINT or SIGTERM takes its course, whether that is the program's handler
// or the end of the process. A signal that the program ignores is left alone. For one thread at a
// time.
#pragma once

namespace hostwarp::os {

// `call` runs in the signal's handler. Calling this again changes nothing.
void interceptEndingSignals(void (*call)());
// Puts the program's actions back, unless it has set new ones.
void releaseEndingSignals();

}  // namespace hostwarp::os
