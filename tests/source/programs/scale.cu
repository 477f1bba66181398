#include "scale.h"

__constant__ int factor = FACTOR;

__device__ int scaled(int value) { return value * factor; }
