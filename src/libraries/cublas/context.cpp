// Handles and their settings, versions, and the names of statuses.
#include <cublasLt.h>

#include <atomic>

#include "libraries/cublas/definitions.h"

namespace hostwarp::libraries {

const Statuses kStatuses = {.notSupported = CUBLAS_STATUS_NOT_SUPPORTED,
                            .notInitialized = CUBLAS_STATUS_NOT_INITIALIZED,
                            .outOfMemory = CUBLAS_STATUS_ALLOC_FAILED,
                            .invalidValue = CUBLAS_STATUS_INVALID_VALUE,
                            .executionFailed = CUBLAS_STATUS_EXECUTION_FAILED,
                            .internalError = CUBLAS_STATUS_INTERNAL_ERROR};

namespace cublas {
namespace {

template <class Public>
void create(Public* handle) {
  Public& result = onHost(handle);
  useDevice();
  result = reinterpret_cast<Public>(BlasContexts::create());
}
void destroy(void* handle) { BlasContexts::destroy(static_cast<Handle>(handle)); }

HOSTWARP_DEFINE(cublasCreate_v2, create<Handle>);
HOSTWARP_DEFINE(cublasLtCreate, create<cublasLtHandle_t>);
HOSTWARP_DEFINE(cublasDestroy_v2, destroy);
HOSTWARP_DEFINE(cublasLtDestroy, destroy);

bool isValid(cudaStream_t /*stream*/) { return true; }
bool isValid(cublasPointerMode_t mode) { return isBetween(mode, 0, 1); }
bool isValid(cublasAtomicsMode_t mode) { return isBetween(mode, 0, 1); }
bool isValid(cublasEmulationStrategy_t strategy) { return isBetween(strategy, 0, 2); }
bool isValid(cublasMath_t mode) { return isBetween(mode, 0, 31); }
bool isValid(int smCount) {
  int most = 0;
  HOSTWARP_RUNTIME(cudaDeviceGetAttribute)(&most, cudaDevAttrMultiProcessorCount, useDevice());
  return isBetween(smCount, 0, most);
}

template <auto kField, class Value = std::remove_reference_t<decltype(BlasContext{}.*kField)>>
struct Setting {
  static void set(Handle handle, Value value) {
    const auto context = BlasContexts::get(handle);
    require(isValid(value));
    (*context).*kField = value;
  }
  static void get(Handle handle, Value* value) { onHost(value) = contextOf(handle).*kField; }
};

#define SETTING(name, field)                                           \
  HOSTWARP_DEFINE(cublasSet##name, Setting<&BlasContext::field>::set); \
  HOSTWARP_DEFINE(cublasGet##name, Setting<&BlasContext::field>::get)
SETTING(Stream_v2, stream);
SETTING(PointerMode_v2, pointerMode);
SETTING(MathMode, mathMode);
SETTING(AtomicsMode, atomicsMode);
SETTING(SmCountTarget, smCountTarget);
SETTING(EmulationStrategy, emulationStrategy);

// Our working memory is the host's, so the workspace is never touched.
HOSTWARP_FUNCTION(cublasSetWorkspace_v2, Handle handle, void* /*workspace*/, size_t /*bytes*/) {
  contextOf(handle);
}

void getProperty(libraryPropertyType type, int* value) {
  require(isBetween(type, MAJOR_VERSION, PATCH_LEVEL));
  const int parts[] = {version() / 10000, version() / 100 % 100, version() % 100};
  onHost(value) = parts[type];
}
size_t runtimeVersion() { return cudaMajorVersion() == 12 ? 12090 : CUDART_VERSION; }

HOSTWARP_DEFINE(cublasGetProperty, getProperty);
HOSTWARP_DEFINE(cublasLtGetProperty, getProperty);
HOSTWARP_DEFINE(cublasGetCudartVersion, runtimeVersion);
HOSTWARP_DEFINE(cublasLtGetCudartVersion, runtimeVersion);
HOSTWARP_DEFINE(cublasLtGetVersion, version);
HOSTWARP_FUNCTION(cublasGetVersion_v2, Handle /*handle*/, int* result) {
  onHost(result) = version();
}

struct StatusTexts {
  const char *name, *description;
};

StatusTexts textsOf(cublasStatus_t status) {
#define STATUS(name, description) \
  case CUBLAS_STATUS_##name:      \
    return { "CUBLAS_STATUS_" #name, description }
  switch (status) {
    STATUS(SUCCESS, "success");
    STATUS(NOT_INITIALIZED, "the library was not initialized");
    STATUS(ALLOC_FAILED, "the resource allocation failed");
    STATUS(INVALID_VALUE, "an unsupported value or parameter was passed to the function");
    STATUS(ARCH_MISMATCH, "the function requires an architectural feature absent from the device");
    STATUS(MAPPING_ERROR, "an access to GPU memory space failed");
    STATUS(EXECUTION_FAILED, "the function failed to launch on the GPU");
    STATUS(INTERNAL_ERROR, "an internal operation failed");
    STATUS(NOT_SUPPORTED, "the requested functionality is not supported");
    STATUS(LICENSE_ERROR, "the license check failed");
  }
  return {"unrecognized status", "unrecognized status"};
}
const char* nameOf(cublasStatus_t status) { return textsOf(status).name; }
const char* descriptionOf(cublasStatus_t status) { return textsOf(status).description; }

HOSTWARP_DEFINE(cublasGetStatusName, nameOf);
HOSTWARP_DEFINE(cublasLtGetStatusName, nameOf);
HOSTWARP_DEFINE(cublasGetStatusString, descriptionOf);
HOSTWARP_DEFINE(cublasLtGetStatusString, descriptionOf);

void setLogging(int isOn) {
  if (isOn) fail(CUBLAS_STATUS_NOT_SUPPORTED, "there is no log; set HOSTWARP_LOG=1 to trace calls");
}
HOSTWARP_DEFINE(cublasLtLoggerSetLevel, setLogging);
HOSTWARP_DEFINE(cublasLtLoggerSetMask, setLogging);
HOSTWARP_FUNCTION(cublasLtLoggerForceDisable) { setLogging(0); }
HOSTWARP_FUNCTION(cublasLoggerConfigure, int isOn, int, int, const char*) { setLogging(isOn); }

// Both tune the search among a GPU's kernels, so they are only kept.
constinit std::atomic<size_t> heuristicsCapacity = 8192;

HOSTWARP_FUNCTION(cublasLtHeuristicsCacheSetCapacity, size_t capacity) {
  heuristicsCapacity = capacity;
}
HOSTWARP_FUNCTION(cublasLtHeuristicsCacheGetCapacity, size_t* capacity) {
  onHost(capacity) = heuristicsCapacity;
}

}  // namespace
}  // namespace cublas
}  // namespace hostwarp::libraries
