/* Marks the part of a run that a profiler should record. */
#ifndef cudaProfiler_H
#define cudaProfiler_H

#include "cuda.h"

HOSTWARP_BEGIN_C
CUresult cuProfilerStart(void);
CUresult cuProfilerStop(void);
HOSTWARP_END_C

#endif
