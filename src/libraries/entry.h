// Defines the functions of a replacement library, which its header in include/ declares.
//
//   HOSTWARP_FUNCTION(cublasSetStream, cublasHandle_t handle, cudaStream_t stream) { ... }
//   HOSTWARP_DEFINE(cublasCaxpy, axpy<std::complex<float>>);
//   HOSTWARP_DEFINE(cublasCaxpy_64, axpy<std::complex<float>>);
//
// That is all that a new function needs: the library already exports every name in its table. A
// body fails by throwing, and one wrapper sees to the stack, the floating-point environment,
// statuses and tracing. Names go through the header's macros, so cublasSetStream defines
// cublasSetStream_v2. Use these inside a namespace below hostwarp::libraries.
#pragma once

#include <bit>
#include <initializer_list>
#include <type_traits>

#include "api/exports/export.h"
#include "api/trace.h"
#include "libraries/exports/exported.h"
#include "libraries/status.h"

namespace hostwarp::libraries::detail {

// The parts of the wrapper that do not depend on the signature.
LibraryStatus perform(void (*body)(void*), void* argument) noexcept;
bool isTracing() noexcept;
void trace(std::initializer_list<api::TraceValue> arguments, const api::TraceValue& result);

// Besides the implicit conversions, a type may stand for another of its size, as std::complex does
// for cuComplex. So may pointers to the two.
template <class To, class From>
constexpr bool canStandFor() {
  if constexpr (std::is_pointer_v<To> && std::is_pointer_v<From>) {
    return canStandFor<std::remove_pointer_t<To>, std::remove_pointer_t<From>>();
  } else {
    return sizeof(To) == sizeof(From);
  }
}

template <class To, class From>
To convertArgument(From argument) {
  if constexpr (std::is_convertible_v<From, To>) {
    return argument;
  } else {
    static_assert(canStandFor<To, From>(), "the body's parameter does not match the header's");
    return std::bit_cast<To>(argument);  // NOLINT(bugprone-bitwise-pointer-cast)
  }
}

template <class Declared, auto Body>
struct Wrapper;

// A body that returns nothing has succeeded. Any other value is the function's result.
template <class Result, class... Arguments, class Value, class... Parameters,
          Value (*Body)(Parameters...)>
struct Wrapper<Result (*)(Arguments...), Body> {
  static constexpr bool kGivesStatus = std::is_void_v<Value> || std::is_enum_v<Value>;

  static auto call(Arguments... arguments) {
    std::conditional_t<kGivesStatus, LibraryStatus, Result> result{};
    auto body = [&] {
      if constexpr (std::is_void_v<Value>) {
        Body(convertArgument<Parameters>(arguments)...);
      } else {
        result = Body(convertArgument<Parameters>(arguments)...);
      }
    };
    const LibraryStatus failure =
        perform([](void* erased) { (*static_cast<decltype(body)*>(erased))(); }, &body);
    if constexpr (kGivesStatus) {
      if (failure != 0) result = failure;
    }
    if (isTracing()) [[unlikely]]
      trace({api::TraceValue(arguments)...}, api::TraceValue(result));
    return result;
  }
};

}  // namespace hostwarp::libraries::detail

#define HOSTWARP_REGISTER_FUNCTION(name, parameters, Declared, ...)                         \
  static_assert(std::is_class_v<::hostwarp::libraries::exported::entry_##name>);            \
  [[gnu::used, gnu::retain,                                                                 \
    gnu::section("hostwarp_entries")]] static const ::hostwarp::api::Entry entry_##name = { \
      #name, parameters,                                                                    \
      reinterpret_cast<void (*)()>(                                                         \
          &::hostwarp::libraries::detail::Wrapper<Declared, __VA_ARGS__>::call)}

// The body is a function with the header's parameters, or with types that they convert to.
#define HOSTWARP_DEFINE(name, ...) \
  HOSTWARP_REGISTER_FUNCTION(name, "", decltype(&::name), &__VA_ARGS__)

// The same for a symbol that our header does not declare, such as one that only CUDA 12 has.
#define HOSTWARP_DEFINE_UNDECLARED(name, ...) \
  HOSTWARP_REGISTER_FUNCTION(name, "", decltype(&__VA_ARGS__), &__VA_ARGS__)

// The body follows. Other bodies in the file can call this one as body::NAME.
#define HOSTWARP_FUNCTION_RETURNING(Result, name, ...)                            \
  namespace body {                                                                \
  static Result name(__VA_ARGS__);                                                \
  }                                                                               \
  HOSTWARP_REGISTER_FUNCTION(name, #__VA_ARGS__, decltype(&::name), &body::name); \
  Result body::name(__VA_ARGS__)

#define HOSTWARP_FUNCTION(name, ...) HOSTWARP_FUNCTION_RETURNING(void, name, __VA_ARGS__)
