/* Programs include this for threadIdx and its kin, which hostwarp-cc declares by itself. */
#ifndef __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include "vector_types.h"

#endif
