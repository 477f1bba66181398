// skip: check
// The lanes race on purpose.
#include "lockstep.h"
