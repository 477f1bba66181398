/* The types of the CUDA runtime API. */
#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__

#include <limits.h>

#include "hostwarp/runtime/graph_types.h"

#endif
