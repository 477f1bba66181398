// Handles, options and versions.
#include "libraries/cusolver/context.h"

#include "libraries/entry.h"
#include "libraries/host.h"

namespace hostwarp::libraries {

const Statuses kStatuses = {.notSupported = CUSOLVER_STATUS_NOT_SUPPORTED,
                            .notInitialized = CUSOLVER_STATUS_NOT_INITIALIZED,
                            .outOfMemory = CUSOLVER_STATUS_ALLOC_FAILED,
                            .invalidValue = CUSOLVER_STATUS_INVALID_VALUE,
                            .executionFailed = CUSOLVER_STATUS_EXECUTION_FAILED,
                            .internalError = CUSOLVER_STATUS_INTERNAL_ERROR};

namespace cusolver {
namespace {

struct SolverParams {};  // They choose among algorithms that give the same results.
using AllOptions = Handles<SolverParams, cusolverDnParams_t, CUSOLVER_STATUS_INVALID_VALUE>;

struct Version {
  int major, minor, patch;
};
Version version() {
  if (cudaMajorVersion() == 12) return {11, 7, 5};
  return {CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH};
}

template <class Value, Value SolverContext::* kField>
void get(cusolverDnHandle_t handle, Value* value) {
  const auto context = SolverContexts::get(handle);
  onHost(value) = (*context).*kField;
}

template <class Mode, Mode SolverContext::* kField, Mode kFirst, Mode kLast>
void setMode(cusolverDnHandle_t handle, Mode mode) {
  const auto context = SolverContexts::get(handle);
  require(mode >= kFirst && mode <= kLast);
  (*context).*kField = mode;
}

template <class Handle>
struct Jacobi {
  using Reports = JacobiReports<Handle>;

  static void create(Handle* info) { onHost(info) = Reports::create(); }
  static void destroy(Handle info) {
    if (info) Reports::destroy(info);
  }
  // Whatever the limits, results are as accurate as the type allows, and sorted.
  template <class Value>
  static void set(Handle info, Value /*limit*/) {
    Reports::get(info);
  }
  template <class Value, Value JacobiReport::* kField>
  static void get(cusolverDnHandle_t handle, Handle info, Value* value) {
    SolverContexts::get(handle);
    const auto report = Reports::get(info);
    require(!report->isBatched, kStatuses.notSupported);
    onHost(value) = (*report).*kField;
  }
};

}  // namespace

void requireValid(cusolverDnParams_t params) {
  if (params) AllOptions::get(params);
}

HOSTWARP_FUNCTION(cusolverGetVersion, int* number) {
  const auto [major, minor, patch] = version();
  onHost(number) = major * 1000 + minor * 100 + patch;
}

HOSTWARP_FUNCTION(cusolverGetProperty, libraryPropertyType type, int* value) {
  require(type >= MAJOR_VERSION && type <= PATCH_LEVEL);
  const auto [major, minor, patch] = version();
  onHost(value) = type == MAJOR_VERSION ? major : type == MINOR_VERSION ? minor : patch;
}

HOSTWARP_FUNCTION(cusolverDnCreate, cusolverDnHandle_t* handle) {
  requireOnHost(handle);
  useDevice();
  *handle = SolverContexts::create();
}

HOSTWARP_FUNCTION(cusolverDnDestroy, cusolverDnHandle_t handle) { SolverContexts::destroy(handle); }

HOSTWARP_FUNCTION(cusolverDnSetStream, cusolverDnHandle_t handle, cudaStream_t stream) {
  SolverContexts::get(handle)->stream = stream;
}
HOSTWARP_DEFINE(cusolverDnGetStream, get<cudaStream_t, &SolverContext::stream>);

#define HOSTWARP_MODE(name, field, first, last)                                \
  HOSTWARP_DEFINE(cusolverDnGet##name,                                         \
                  get<decltype(SolverContext::field), &SolverContext::field>); \
  HOSTWARP_DEFINE(cusolverDnSet##name,                                         \
                  setMode<decltype(SolverContext::field), &SolverContext::field, first, last>)
HOSTWARP_MODE(DeterministicMode, determinism, CUSOLVER_DETERMINISTIC_RESULTS,
              CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS);
HOSTWARP_MODE(MathMode, math, CUSOLVER_DEFAULT_MATH, CUSOLVER_FP32_EMULATED_BF16X9_MATH);
HOSTWARP_MODE(EmulationStrategy, emulation, CUDA_EMULATION_STRATEGY_DEFAULT,
              CUDA_EMULATION_STRATEGY_EAGER);

HOSTWARP_FUNCTION(cusolverDnCreateParams, cusolverDnParams_t* params) {
  onHost(params) = AllOptions::create();
}

HOSTWARP_FUNCTION(cusolverDnDestroyParams, cusolverDnParams_t params) {
  if (params) AllOptions::destroy(params);
}

HOSTWARP_FUNCTION(cusolverDnSetAdvOptions, cusolverDnParams_t params, cusolverDnFunction_t function,
                  cusolverAlgMode_t algorithm) {
  AllOptions::get(params);
  require(function <= CUSOLVERDN_SYEVBATCHED && algorithm <= CUSOLVER_ALG_2);
}

#define HOSTWARP_JACOBI(Name, name)                                                    \
  HOSTWARP_DEFINE(cusolverDnCreate##Name##Info, Jacobi<name##Info_t>::create);         \
  HOSTWARP_DEFINE(cusolverDnDestroy##Name##Info, Jacobi<name##Info_t>::destroy);       \
  HOSTWARP_DEFINE(cusolverDnX##name##SetTolerance, Jacobi<name##Info_t>::set<double>); \
  HOSTWARP_DEFINE(cusolverDnX##name##SetMaxSweeps, Jacobi<name##Info_t>::set<int>);    \
  HOSTWARP_DEFINE(cusolverDnX##name##SetSortEig, Jacobi<name##Info_t>::set<int>);      \
  HOSTWARP_DEFINE(cusolverDnX##name##GetSweeps,                                        \
                  Jacobi<name##Info_t>::get<int, &JacobiReport::sweeps>);              \
  HOSTWARP_DEFINE(cusolverDnX##name##GetResidual,                                      \
                  Jacobi<name##Info_t>::get<double, &JacobiReport::residual>)
HOSTWARP_JACOBI(Syevj, syevj);
HOSTWARP_JACOBI(Gesvdj, gesvdj);

}  // namespace cusolver
}  // namespace hostwarp::libraries
