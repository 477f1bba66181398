// reduce, over a tile or a coalesced group.
#pragma once

#include "../hostwarp/groups/collectives.h"
