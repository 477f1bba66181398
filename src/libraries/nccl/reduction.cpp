#include "libraries/nccl/reduction.h"

#include <cmath>
#include <cstring>

#include "cpu/vector_units.h"
#include "libraries/numeric/elements.h"

namespace hostwarp::libraries::nccl {
namespace {

// What T's sums and products are computed in. Integers wrap.
template <class T>
auto widened(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>>(value);
  } else if constexpr (std::is_class_v<T>) {
    return static_cast<float>(value);
  } else {
    return value;
  }
}

// Whether `b` wins a minimum. As on the GPU, a number wins against a NaN, and -0 against +0.
template <bool kIsMaximum, class T>
bool replaces(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return kIsMaximum ? b > a : b < a;
  } else {
    const auto x = widened(a), y = widened(b);
    const bool winsTie = (x == y) & (std::signbit(y) != kIsMaximum);
    return (kIsMaximum ? y > x : y < x) | std::isnan(x) | winsTie;
  }
}

template <class T, class Step>
void applyToEach(const T* a, const T* b, T* result, size_t count, Step step) {
  cpu::withWideVectors([=] {
    for (size_t i = 0; i < count; ++i) result[i] = step(a[i], b[i]);
  });
}

template <class T>
void combine(Reduction reduction, const T* a, const T* b, T* result, size_t count) {
  const auto apply = [&](auto step) { applyToEach(a, b, result, count, step); };
  switch (reduction) {
    case Reduction::Product:
      return apply([](T x, T y) { return static_cast<T>(widened(x) * widened(y)); });
    case Reduction::Maximum:
      return apply([](T x, T y) { return replaces<true>(x, y) ? y : x; });
    case Reduction::Minimum:
      return apply([](T x, T y) { return replaces<false>(x, y) ? y : x; });
    default:
      return apply([](T x, T y) { return static_cast<T>(widened(x) + widened(y)); });
  }
}

template <class T>
void reduceAs(Reduction reduction, std::span<const ScaledInput> operands, T* result, size_t count) {
  const auto ranks = static_cast<int64_t>(operands.size());
  // NCCL averages floats by scaling each operand, and integers by dividing the sum.
  const bool isAverage = reduction == Reduction::Average && ranks > 1;
  const bool scales = reduction == Reduction::ScaledSum || (isAverage && !std::is_integral_v<T>);
  constexpr size_t kBlock = 4096 / sizeof(T);
  alignas(64) T partial[kBlock], scaled[kBlock];

  for (size_t first = 0; first < count; first += kBlock) {
    const size_t length = std::min(kBlock, count - first);
    const auto load = [&](const ScaledInput& operand, T* space) -> const T* {
      const T* elements = static_cast<const T*>(operand.elements) + first;
      if (!scales) return elements;
      T factor;
      std::memcpy(&factor, &operand.factor, sizeof factor);
      if (isAverage) factor = convert<T>(1.0 / static_cast<double>(ranks));
      applyToEach(elements, elements, space, length,
                  [factor](T x, T) { return static_cast<T>(widened(x) * widened(factor)); });
      return space;
    };
    const T* total = load(operands[0], partial);
    for (const ScaledInput& operand : operands.subspan(1)) {
      combine(reduction, total, load(operand, scaled), partial, length);
      total = partial;
    }
    if constexpr (std::is_integral_v<T>) {
      using Wide = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;
      for (size_t i = 0; isAverage && i < length; ++i)
        partial[i] = static_cast<T>(partial[i] / static_cast<Wide>(ranks));
    }
    std::memmove(result + first, total, length * sizeof(T));
  }
}

template <class... Types>
void reduceAsOneOf(ncclDataType_t type, Reduction reduction, std::span<const ScaledInput> operands,
                   void* result, size_t count) {
  int number = 0;
  ((number++ == type ? reduceAs(reduction, operands, static_cast<Types*>(result), count) : void()),
   ...);
}

}  // namespace

void reduce(ncclDataType_t type, Reduction reduction, std::span<const ScaledInput> operands,
            void* result, size_t count) {
  reduceAsOneOf<int8_t, uint8_t, int32_t, uint32_t, int64_t, uint64_t, Half, float, double,
                BFloat16, Fp8E4m3, Fp8E5m2>(type, reduction, operands, result, count);
}

}  // namespace hostwarp::libraries::nccl
