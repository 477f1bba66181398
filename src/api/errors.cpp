// The names of errors, and the runtime's last error.
#include <utility>

#include "api/current.h"
#include "api/entry.h"
#include "api/refused_launches.h"
#include "core/error_texts.h"

namespace hostwarp::api {
namespace {

using core::ErrorText;

void driverText(CUresult code, const char* ErrorText::* which, const char** text) {
  const ErrorText* error = core::describeError(code, /*isRuntime=*/false);
  out(text) = error ? error->*which : nullptr;
  require(error != nullptr);
}

}  // namespace

HOSTWARP_API_RETURNING(const char*, Always, cudaGetErrorName, cudaError_t error) {
  return core::describeRuntimeError(error).name;
}

HOSTWARP_API_RETURNING(const char*, Always, cudaGetErrorString, cudaError_t error) {
  return core::describeRuntimeError(error).description;
}

HOSTWARP_API_RETURNING(void, Always, cuGetErrorName, CUresult error, const char** name) {
  driverText(error, &ErrorText::name, name);
}

HOSTWARP_API_RETURNING(void, Always, cuGetErrorString, CUresult error, const char** description) {
  driverText(error, &ErrorText::description, description);
}

HOSTWARP_API_RETURNING(cudaError_t, Always, cudaGetLastError) {
  noteLastErrorRead();
  return static_cast<cudaError_t>(std::exchange(lastError(), {}).code());
}

HOSTWARP_API_RETURNING(cudaError_t, Always, cudaPeekAtLastError) {
  noteLastErrorRead();
  return static_cast<cudaError_t>(lastError().code());
}

}  // namespace hostwarp::api
