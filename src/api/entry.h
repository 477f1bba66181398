// Defines the functions of both APIs.
//
//   HOSTWARP_API(cuStreamSynchronize, CUstream handle) { stream(handle)->synchronize(); }
//   HOSTWARP_ALIAS(cudaStreamSynchronize, cuStreamSynchronize);
//
// That is all that a new function needs: the shims already export every name, and one that they
// lack fails the build. A body fails by throwing, and one wrapper sees to the stack,
// initialisation, error codes, the last error and tracing. The same body serves the _ptsz twin and
// both APIs; current.h gives it what differs between them.
//
// Names go through the headers' macros, so cuMemAlloc defines cuMemAlloc_v2. For libcudart.so.12,
// NAME_cuda12 takes the place of NAME.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <array>
#include <string_view>
#include <type_traits>

#include "api/exports/export.h"
#include "api/exports/exported.h"
#include "api/trace.h"
#include "core/status.h"

namespace hostwarp::api {

using core::fail;
using core::require;
using core::Status;

// Most functions need CUDA to be initialised, and are refused in a forked child and in callbacks.
enum class When { Initialized, Always };

// The parts of the wrapper that do not depend on the signature.
Status perform(When when, void (*body)(void*), void* argument);
Status statusOf(const std::exception& exception) noexcept;
int endCall(Status status) noexcept;

// Records which export was called, and returns the function to jump to.
extern "C" void (*hostwarp_dispatch(Export& called))();

// A body that returns void or a Status gives an error code. Any other value is returned as it is.
template <auto Body, When when>
struct Wrapper;

template <class Result, class... Arguments, Result (*Body)(Arguments...), When when>
struct Wrapper<Body, when> {
  static auto call(Arguments... arguments) {
    constexpr bool kGivesStatus = std::is_void_v<Result> || std::is_same_v<Result, Status>;
    std::conditional_t<kGivesStatus, Status, Result> result{};
    auto body = [&] {
      if constexpr (std::is_void_v<Result>) {
        Body(arguments...);
      } else {
        result = Body(arguments...);
      }
    };
    Status status =
        perform(when, [](void* erased) { (*static_cast<decltype(body)*>(erased))(); }, &body);
    if constexpr (kGivesStatus) {
      if (status.ok()) status = result;
    }
    if (isTracing()) [[unlikely]] {
      traceCall({TraceValue(arguments)...}, kGivesStatus ? TraceValue(status) : TraceValue(result));
    }
    [[maybe_unused]] const int code = endCall(status);
    if constexpr (kGivesStatus) {
      return code;
    } else {
      return result;
    }
  }
};

constexpr bool isRuntimeName(std::string_view name) {
  return name.starts_with("cuda") || name.starts_with("__cuda");
}

template <bool isRuntime, class Result>
using DeclaredResult =
    std::conditional_t<std::is_void_v<Result> || std::is_same_v<Result, Status>,
                       std::conditional_t<isRuntime, cudaError_t, CUresult>, Result>;

template <class Result, class... Arguments>
constexpr auto argumentSizes(Result (*)(Arguments...)) {
  return std::array<size_t, sizeof...(Arguments)>{sizeof(Arguments)...};  // NOLINT(*-sizeof-*)
}

// For an output parameter.
template <class T>
T& out(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

template <class T>
const T& in(const T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

// For an output parameter that the caller may leave out.
template <class T>
void setIfGiven(T* pointer, std::type_identity_t<T> value) {
  if (pointer) *pointer = value;
}

}  // namespace hostwarp::api

#define HOSTWARP_JOIN(a, b) a##b
#define HOSTWARP_TEXT(name) #name

#define HOSTWARP_REGISTER(variable, text, name)                                                \
  static_assert(std::is_class_v<exported::variable>);                                          \
  [[gnu::used, gnu::retain, gnu::section("hostwarp_entries")]] static const Entry variable = { \
      text, HOSTWARP_JOIN(parameters_, name),                                                  \
      reinterpret_cast<void (*)()>(HOSTWARP_JOIN(wrapper_, name))}

// The extern "C" declaration makes the compiler check the parameters against the header's. Other
// bodies in the file can call this body as body::NAME.
#define HOSTWARP_API_RETURNING(Result, when, name, ...)                                   \
  extern "C" DeclaredResult<isRuntimeName(#name), Result> name(__VA_ARGS__);              \
  namespace body {                                                                        \
  static Result name(__VA_ARGS__);                                                        \
  }                                                                                       \
  constexpr const char* HOSTWARP_JOIN(parameters_, name) = #__VA_ARGS__;                  \
  constexpr auto HOSTWARP_JOIN(wrapper_, name) = &Wrapper<&body::name, When::when>::call; \
  HOSTWARP_REGISTER(HOSTWARP_JOIN(entry_, name), HOSTWARP_TEXT(name), name);              \
  Result body::name(__VA_ARGS__)

#define HOSTWARP_API(name, ...) HOSTWARP_API_RETURNING(void, Initialized, name, __VA_ARGS__)

// Exports `name`'s body as `alias` too, whose arguments must have the same layout and meaning. It
// must come after that body.
#define HOSTWARP_ALIAS(alias, name)                                                 \
  static_assert(argumentSizes(decltype(&::alias){}) == argumentSizes(&body::name)); \
  HOSTWARP_REGISTER(HOSTWARP_JOIN(entry_, alias), HOSTWARP_TEXT(alias), name)

// The same, for a symbol that today's headers no longer declare.
#define HOSTWARP_OLD_NAME(symbol, name) HOSTWARP_REGISTER(entry_##symbol, #symbol, name)
