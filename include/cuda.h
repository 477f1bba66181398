/* The CUDA driver API. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include <stdlib.h>

#include "hostwarp/driver/functions.h"

#define CUDA_VERSION 13000

#endif
