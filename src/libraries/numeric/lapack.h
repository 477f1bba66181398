// LAPACK for float, double and the two complex types, with the arguments that it documents:
//
//   lapack::getrf<T>(m, n, a, lda, pivots, &info);
//
// Numbers and letters go by value, and all is checked against LAPACK's own header. What blas.h says
// of threads and sizes holds here too. Another routine needs one line, here or where it is used.
#pragma once

#include <type_traits>
#include <utility>

#include "libraries/numeric/blas.h"

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapack.h>

namespace hostwarp::libraries::lapack {
namespace detail {

// Holds a value while Fortran has its address.
template <class Value>
struct Held {
  Value value;
  operator Value*() { return &value; }
};

template <class Parameter, size_t kIndex, class Arguments>
auto argumentFor(const Arguments& arguments) {
  if constexpr (!std::is_pointer_v<Parameter>) {
    return Parameter{1};  // After the arguments comes the length of each string.
  } else if constexpr (std::is_convertible_v<std::tuple_element_t<kIndex, Arguments>, Parameter>) {
    return std::get<kIndex>(arguments);
  } else {
    using Value = std::remove_const_t<std::remove_pointer_t<Parameter>>;
    return Held<Value>{static_cast<Value>(std::get<kIndex>(arguments))};
  }
}

template <class Result, class... Parameters, class... Arguments>
Result call(Result (*routine)(Parameters...), Arguments... arguments) {
  static_assert(sizeof...(Arguments) == (std::is_pointer_v<Parameters> + ...));
  return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    return routine(argumentFor<Parameters, kIndex>(std::tuple{arguments...})...);
  }(std::index_sequence_for<Parameters...>{});
}

}  // namespace detail

// `name` is that of the complex routine, and `real` that of the real one, as with heevd and syevd.
#define HOSTWARP_LAPACK_PAIR(name, real)                                                  \
  template <class T, class... Arguments>                                                  \
  auto name(Arguments... arguments) {                                                     \
    constexpr auto kRoutine = formFor<T>(s##real##_, d##real##_, c##name##_, z##name##_); \
    return ::hostwarp::libraries::lapack::detail::call(kRoutine, arguments...);           \
  }
#define HOSTWARP_LAPACK(name) HOSTWARP_LAPACK_PAIR(name, name)

HOSTWARP_LAPACK(gels)
HOSTWARP_LAPACK(geqrf)
HOSTWARP_LAPACK(getrf)
HOSTWARP_LAPACK(getrs)
HOSTWARP_LAPACK(lacpy)
HOSTWARP_LAPACK(laset)
HOSTWARP_LAPACK(laswp)
HOSTWARP_LAPACK_PAIR(unmqr, ormqr)

}  // namespace hostwarp::libraries::lapack
