#include "core/error_texts.h"

#include <cuda.h>
#include <driver_types.h>

#include <algorithm>

namespace hostwarp::core {
namespace {

constexpr ErrorText kErrors[] = {
#define RUNTIME(name, description) {name, true, #name, description},
#define DRIVER(name, description) {name, false, #name, description},
#define BOTH(runtime, driver, description) RUNTIME(runtime, description) DRIVER(driver, description)
#include "core/error_texts.def"
};

constexpr ErrorText kUnknown = {-1, true, "unrecognized error code", "unrecognized error code"};

}  // namespace

const ErrorText* describeError(int code, bool isRuntime) {
  const ErrorText* found = std::ranges::find_if(kErrors, [&](const ErrorText& error) {
    return error.code == code && error.isRuntime == isRuntime;
  });
  return found == std::end(kErrors) ? nullptr : found;
}

const ErrorText& describeRuntimeError(int code) {
  const ErrorText* error = describeError(code, /*isRuntime=*/true);
  return error ? *error : kUnknown;
}

}  // namespace hostwarp::core
