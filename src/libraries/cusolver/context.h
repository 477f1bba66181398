// The objects behind cuSOLVER's dense handles.
#pragma once

#include <cusolverDn.h>

#include "libraries/handles.h"

namespace hostwarp::libraries::cusolver {

// The modes are only remembered: results here are always deterministic, and never emulated.
struct SolverContext {
  cudaStream_t stream = nullptr;
  cusolverDeterministicMode_t determinism = CUSOLVER_DETERMINISTIC_RESULTS;
  cusolverMathMode_t math = CUSOLVER_DEFAULT_MATH;
  cudaEmulationStrategy emulation = CUDA_EMULATION_STRATEGY_DEFAULT;
};
using SolverContexts = Handles<SolverContext, cusolverDnHandle_t, CUSOLVER_STATUS_NOT_INITIALIZED>;

// What a Jacobi solver reports of its last call. LAPACK's direct methods stand in for the sweeps.
struct JacobiReport {
  bool isBatched = false;  // Batched calls report nothing.
  int sweeps = 0;
  double residual = 0;
};
template <class Handle>
using JacobiReports = Handles<JacobiReport, Handle, CUSOLVER_STATUS_INVALID_VALUE>;

// Null stands for the default options.
void requireValid(cusolverDnParams_t params);

}  // namespace hostwarp::libraries::cusolver
