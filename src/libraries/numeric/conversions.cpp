#include <stdexcept>

#include "cpu/vector_units.h"
#include "libraries/numeric/elements.h"

namespace hostwarp::libraries {
namespace {

template <class Body>
bool dispatchAny(cudaDataType type, Body body) {
#define HOSTWARP_TRY(name, T) dispatch<T>(type, body) ||
  return HOSTWARP_ELEMENT_TYPES(HOSTWARP_TRY) false;  // NOLINT(*-simplify-boolean-expr)
#undef HOSTWARP_TRY
}

// The conversions that programs spend time in: between float and what is stored in fewer bits, and
// between integers and double, which holds the products of 8-bit integers.
template <class Stored, class T>
constexpr bool kIsCommon =
    std::is_same_v<T, float> ? !kIsComplex<Stored> && sizeof(Stored) <= sizeof(float)
                             : std::is_same_v<T, double> && std::is_integral_v<Stored>;

template <bool kInVectors, class From, class To>
void convertAll(const From* from, int64_t fromStep, To* to, int64_t toStep, int64_t count) {
  if constexpr (kInVectors) {
    if (fromStep == 1 && toStep == 1) {
      return cpu::withWideVectors([=] {
        std::transform(from, from + count, to, [](From value) { return convert<To>(value); });
      });
    }
  }
#pragma GCC unroll 1
  for (int64_t i = 0; i < count; ++i) to[i * toStep] = convert<To>(from[i * fromStep]);
}

}  // namespace

size_t bytesOf(cudaDataType type) {
  size_t bytes = 0;
  dispatchAny(type, [&]<class T>(T) { bytes = sizeof(T); });
  return bytes;
}

bool isComplex(cudaDataType type) {
  bool result = false;
  dispatchAny(type, [&]<class T>(T) { result = kIsComplex<T>; });
  return result;
}

template <class T>
void loadElements(cudaDataType type, const void* from, T* to, int64_t count, int64_t increment) {
  const bool isListed = dispatchAny(type, [&]<class Stored>(Stored) {
    convertAll<kIsCommon<Stored, T>>(static_cast<const Stored*>(from), increment, to, 1, count);
  });
  if (!isListed) throw std::logic_error("an unknown element type was loaded");
}

template <class T>
void storeElements(cudaDataType type, const T* from, void* to, int64_t count, int64_t increment) {
  const bool isListed = dispatchAny(type, [&]<class Stored>(Stored) {
    convertAll<kIsCommon<Stored, T>>(from, 1, static_cast<Stored*>(to), increment, count);
  });
  if (!isListed) throw std::logic_error("an unknown element type was stored");
}

template void loadElements(cudaDataType, const void*, float*, int64_t, int64_t);
template void loadElements(cudaDataType, const void*, double*, int64_t, int64_t);
template void loadElements(cudaDataType, const void*, ComplexFloat*, int64_t, int64_t);
template void loadElements(cudaDataType, const void*, ComplexDouble*, int64_t, int64_t);
template void storeElements(cudaDataType, const float*, void*, int64_t, int64_t);
template void storeElements(cudaDataType, const double*, void*, int64_t, int64_t);
template void storeElements(cudaDataType, const ComplexFloat*, void*, int64_t, int64_t);
template void storeElements(cudaDataType, const ComplexDouble*, void*, int64_t, int64_t);

}  // namespace hostwarp::libraries
