// Versions, and finding driver functions by name.
#include <dlfcn.h>

#include <cstring>

#include "api/current.h"
#include "api/entry.h"
#include "api/foreign_caller.h"
#include "os/installation.h"

namespace hostwarp::api {
namespace {

constexpr int kRuntime12Version = 12090;

struct DriverFunction {
  // Arrays, because pointers would each have to be relocated when the library is loaded.
  char name[56];
  char version[4];
  char twin[6];
  int since;
};

// Sorted by name, and then by version.
constexpr DriverFunction kDriverFunctions[] = {
#define EXPORT(name, version, twin, since) {#name, #version, #twin, since},
#include "api/exports/driver.def"
};

// Programs compare the result with what dlsym finds, so it must be the shim's function.
void* driverSymbol(const std::string& name) {
  static void* const driver = dlopen(os::installedPath("lib/libcuda.so.1").c_str(), RTLD_LAZY);
  if (!driver) fail(CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, "our libcuda.so.1 is missing");
  return dlsym(driver, name.c_str());
}

CUdriverProcAddressQueryResult lookUp(const char* name, void** function, int version,
                                      uint64_t flags) {
  require(name && flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  out(function) = nullptr;
  require(version <= CUDA_VERSION);
  const bool perThread = flags == CU_GET_PROC_ADDRESS_DEFAULT
                             ? caller().perThreadStream
                             : flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  bool exists = false;
  const DriverFunction* newest = nullptr;
  for (const DriverFunction& candidate : kDriverFunctions) {
    if (std::strcmp(candidate.name, name) != 0) continue;
    exists = true;
    if (candidate.since <= version) newest = &candidate;
  }
  if (!exists) return CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  if (!newest) return CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
  *function = driverSymbol(std::string(name) + newest->version + (perThread ? newest->twin : ""));
  return CU_GET_PROC_ADDRESS_SUCCESS;
}

int runtimeVersion() { return caller().api == Api::Runtime12 ? kRuntime12Version : CUDART_VERSION; }

}  // namespace

HOSTWARP_API_RETURNING(void, Always, cuDriverGetVersion, int* version) {
  out(version) = CUDA_VERSION;
}
HOSTWARP_ALIAS(cudaDriverGetVersion, cuDriverGetVersion);

HOSTWARP_API_RETURNING(void, Always, cudaRuntimeGetVersion, int* version) {
  out(version) = runtimeVersion();
}

HOSTWARP_API_RETURNING(void, Always, cuGetProcAddress, const char* name, void** function,
                       int version, cuuint64_t flags, CUdriverProcAddressQueryResult* outcome) {
  setIfGiven(outcome, lookUp(name, function, version, flags));
}
HOSTWARP_ALIAS(cudaGetDriverEntryPointByVersion, cuGetProcAddress);

HOSTWARP_API_RETURNING(void, Always, cudaGetDriverEntryPoint, const char* name, void** function,
                       unsigned long long flags, cudaDriverEntryPointQueryResult* outcome) {
  const CUdriverProcAddressQueryResult result = lookUp(name, function, runtimeVersion(), flags);
  setIfGiven(outcome, static_cast<cudaDriverEntryPointQueryResult>(result));
}

#undef cuGetProcAddress
HOSTWARP_API_RETURNING(void, Always, cuGetProcAddress, const char* name, void** function,
                       int version, cuuint64_t flags) {
  require(lookUp(name, function, version, flags) == CU_GET_PROC_ADDRESS_SUCCESS,
          CUDA_ERROR_NOT_FOUND);
}

// NVIDIA's own runtime asks for these private tables as it starts.
HOSTWARP_API_RETURNING(void, Always, cuGetExportTable, const void** table, const CUuuid* id) {
  setIfGiven(table, nullptr);
  // NVRTC asks for the driver's compiler cache, and works without it, so refuse silently.
  constexpr std::string_view kCompilerCache =
      "\xda\x91\x51\xd3\x3a\xe6\xcc\x41\xa5\xc0\x4f\x26\xd5\x33\xe3\x28";
  require(!id || std::string_view(id->bytes, sizeof id->bytes) != kCompilerCache,
          CUDA_ERROR_NOT_SUPPORTED);
  fail(CUDA_ERROR_NOT_SUPPORTED, explainForeignCaller());
}
HOSTWARP_ALIAS(cudaGetExportTable, cuGetExportTable);

}  // namespace hostwarp::api
