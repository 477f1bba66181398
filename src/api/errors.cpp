// The names of errors, and the runtime's last error.
#include "api/errors.h"

#include <algorithm>
#include <utility>

#include "api/current.h"
#include "api/entry.h"

namespace hostwarp::api {
namespace {

constexpr ErrorText kErrors[] = {
#define RUNTIME(name, description) {name, true, #name, description},
#define DRIVER(name, description) {name, false, #name, description},
#define BOTH(runtime, driver, description) RUNTIME(runtime, description) DRIVER(driver, description)
#include "api/errors.def"
};

const char* runtimeText(cudaError_t code, const char* ErrorText::* which) {
  const ErrorText* error = describeError(code, /*isRuntime=*/true);
  return error ? error->*which : "unrecognized error code";
}

void driverText(CUresult code, const char* ErrorText::* which, const char** text) {
  const ErrorText* error = describeError(code, /*isRuntime=*/false);
  out(text) = error ? error->*which : nullptr;
  require(error != nullptr);
}

}  // namespace

const ErrorText* describeError(int code, bool isRuntime) {
  const ErrorText* found = std::ranges::find_if(kErrors, [&](const ErrorText& error) {
    return error.code == code && error.isRuntime == isRuntime;
  });
  return found == std::end(kErrors) ? nullptr : found;
}

HOSTWARP_API_RETURNING(const char*, Always, cudaGetErrorName, cudaError_t error) {
  return runtimeText(error, &ErrorText::name);
}

HOSTWARP_API_RETURNING(const char*, Always, cudaGetErrorString, cudaError_t error) {
  return runtimeText(error, &ErrorText::description);
}

HOSTWARP_API_RETURNING(void, Always, cuGetErrorName, CUresult error, const char** name) {
  driverText(error, &ErrorText::name, name);
}

HOSTWARP_API_RETURNING(void, Always, cuGetErrorString, CUresult error, const char** description) {
  driverText(error, &ErrorText::description, description);
}

HOSTWARP_API_RETURNING(cudaError_t, Always, cudaGetLastError) {
  return static_cast<cudaError_t>(std::exchange(lastError(), {}).code());
}

HOSTWARP_API_RETURNING(cudaError_t, Always, cudaPeekAtLastError) {
  return static_cast<cudaError_t>(lastError().code());
}

}  // namespace hostwarp::api
