// cuRAND's generators and distributions for device code.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include "curand.h"
#include "hostwarp/random/normal.h"
#include "hostwarp/random/poisson.h"
#include "hostwarp/random/uniform.h"

#endif
