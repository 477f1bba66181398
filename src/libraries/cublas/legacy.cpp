// The interface of cublas.h. Each routine passes its arguments to the one whose name ends in _v2.
#include <atomic>
#include <cctype>
#include <string_view>
#include <tuple>

#include "libraries/cublas/definitions.h"

// It overloads runtime functions that the header above names, so it comes second.
#include <cublas.h>

namespace hostwarp::libraries::cublas {
namespace {

constinit thread_local cublasStatus_t lastError = CUBLAS_STATUS_SUCCESS;

constinit std::atomic<Handle> sharedHandle = nullptr;

// Made on first use, since programs do leave out cublasInit.
Handle handle() {
  Handle current = sharedHandle;
  if (current) return current;
  useDevice();
  const Handle made = BlasContexts::create();
  if (sharedHandle.compare_exchange_strong(current, made)) return made;
  BlasContexts::destroy(made);
  return current;
}

// Stands for a legacy argument where the newer routine wants a constant, or an address.
template <class Given>
struct LegacyArgument {
  Given value;

  template <class Wanted>
  Wanted as() {
    if constexpr (std::is_enum_v<Wanted>) {
      const std::string_view letters = std::is_same_v<Wanted, Transposition> ? "NTC"
                                       : std::is_same_v<Wanted, FillMode>    ? "LU"
                                       : std::is_same_v<Wanted, Side>        ? "LR"
                                                                             : "NU";
      return static_cast<Wanted>(letters.find(std::toupper(value)));
    } else if constexpr (std::is_pointer_v<Wanted> && !std::is_pointer_v<Given>) {
      return &value;
    } else {
      return value;
    }
  }
};

template <size_t kLength>
struct Name {
  char text[kLength];
  constexpr Name(const char (&given)[kLength]) { std::copy_n(given, kLength, text); }  // NOLINT
};

template <Name kName, class Legacy, class Current>
struct Adapter;

template <Name kName, class Result, class... Given, class... Wanted>
struct Adapter<kName, Result(Given...), cublasStatus_t(Handle, Wanted...)> {
  static void forward(auto... arguments) {
    const auto current = detail::exportedFunction(
        kName.text, static_cast<cublasStatus_t (*)(Handle, Wanted...)>(nullptr));
    lastError = current(handle(), arguments.template as<Wanted>()...);
  }

  static Result call(Given... given) {
    if constexpr (!std::is_void_v<Result>) {
      Result result{};
      forward(LegacyArgument<Given>{given}..., LegacyArgument<Result*>{&result});
      return result;
    } else if constexpr (sizeof...(Given) < sizeof...(Wanted)) {
      // trmm, whose result takes the place of B.
      const std::tuple all{LegacyArgument<Given>{given}...};
      forward(LegacyArgument<Given>{given}..., std::get<sizeof...(Given) - 2>(all),
              std::get<sizeof...(Given) - 1>(all));
    } else {
      forward(LegacyArgument<Given>{given}...);
    }
  }
};

#define LEGACY(name) LEGACY_SYMBOL(name)
#define LEGACY_SYMBOL(name) \
  HOSTWARP_DEFINE(name, Adapter<#name "_v2", decltype(::name), decltype(::name##_v2)>::call)

// The header's own list of routines.
#define Classic_(name, ...) LEGACY(name);
#define Reduction_(T, name, ...) LEGACY(name);
#include <hostwarp/blas/four_types.h>
LEGACY(cublasSrotg);
LEGACY(cublasDrotg);
LEGACY(cublasCrotg);
LEGACY(cublasZrotg);
LEGACY(cublasSrotmg);
LEGACY(cublasDrotmg);

HOSTWARP_FUNCTION(cublasInit) { handle(); }

HOSTWARP_FUNCTION(cublasShutdown) {
  if (const Handle last = sharedHandle.exchange(nullptr)) BlasContexts::destroy(last);
}

HOSTWARP_FUNCTION(cublasGetError) {
  const cublasStatus_t error = std::exchange(lastError, CUBLAS_STATUS_SUCCESS);
  require(error == CUBLAS_STATUS_SUCCESS, error);
}

HOSTWARP_FUNCTION(cublasGetVersion, int* result) { onHost(result) = version(); }

HOSTWARP_FUNCTION(cublasSetKernelStream, cudaStream_t stream) {
  BlasContexts::get(handle())->stream = stream;
}

HOSTWARP_FUNCTION(cublasAlloc, Size count, Size elementBytes, void** pointer) {
  require(count > 0 && elementBytes > 0);
  onHost(pointer) = allocateOnDevice(count * elementBytes);
}

HOSTWARP_FUNCTION(cublasFree, void* pointer) {
  require(HOSTWARP_RUNTIME(cudaFree)(pointer) == cudaSuccess, CUBLAS_STATUS_INTERNAL_ERROR);
}

}  // namespace
}  // namespace hostwarp::libraries::cublas
