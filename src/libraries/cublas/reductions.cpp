// The routines of level 1 that make one number of a vector.
#include <cstring>
#include <functional>
#include <numeric>
#include <vector>

#include "libraries/cublas/definitions.h"
#include "libraries/cublas/vectors.h"

namespace hostwarp::libraries::cublas {
namespace {

// partOf(first, count) for each run of a vector, in order.
template <class Partial>
std::vector<Partial> partialsOf(Run& run, Size n,
                                const std::function<Partial(Size, Size)>& partOf) {
  constexpr Size kRun = 1 << 12;  // A longer sum in float would lose more than the GPU's does.
  std::vector<Partial> partials(divideUp(std::max<Size>(n, 0), kRun));
  forEachRun(run, partials.size(), kRun, [&](Size first, Size count) {
    for (Size i = first; i < first + count; ++i)
      partials[i] = partOf(i * kRun, std::min(kRun, n - i * kRun));
  });
  return partials;
}

template <class Sum>
Sum totalOf(Run& run, Size n, const std::function<Sum(Size, Size)>& partOf) {
  const std::vector<Sum> partials = partialsOf(run, n, partOf);
  return std::accumulate(partials.begin(), partials.end(), Sum{});
}

// Has `compute` write the result. The call waits for one that is on the host.
void deliver(const BlasContext& context, void* result, size_t bytes,
             std::function<void(Run&, void*)> compute) {
  require(result != nullptr);
  if (!context.hasDeviceScalars()) {
    requireOnHost(result);
    // NVIDIA's library has one status for a stream that is being captured, and one for a fault.
    LibraryStatus ifFailed = CUBLAS_STATUS_INTERNAL_ERROR;
    try {
      return runAndWait(context.stream, [&](Run& run) {
        ifFailed = CUBLAS_STATUS_MAPPING_ERROR;
        compute(run, result);
      });
    } catch (const LibraryError& error) {
      require(error.status() != CUBLAS_STATUS_EXECUTION_FAILED, ifFailed);
      throw;
    }
  }
  submit(context.stream, [=, compute = std::move(compute)](Run& run) {
    alignas(16) char value[16];
    compute(run, value);
    std::memcpy(run.write(result, contiguous(bytes)), value, bytes);
  });
}

template <class Compute>
void deliverNumber(const BlasContext& context, void* result, DataType type, Compute compute) {
  deliver(context, result, bytesOf(type), [=](Run& run, void* to) {
    const ComplexDouble value = compute(run);
    storeElements(type, &value, to, 1);
  });
}

// As in BLAS, a routine of one vector takes it to be empty unless its increment is positive.
BlasMatrix forwardVector(const void* x, DataType type, Size n, Size increment) {
  return BlasMatrix::vector(x, type, increment > 0 ? n : 0, increment);
}

// body(parts, their number) for the real and imaginary parts of a run of elements.
template <class Sum, class Body>
Sum totalOverParts(Run& run, const BlasMatrix& vector, Body body) {
  const View x = vector.open(run, MemoryUse::Read);
  return totalOf<Sum>(run, vector.columns, [&](Size first, Size count) {
    Sum sum = 0;
    inWorkingType(x.type, [&]<class T>(T) {
      sum = body(reinterpret_cast<const Real<T>*>(Slice<T>(x, first, count).data()),
                 count * (1 + kIsComplex<T>));
    });
    return sum;
  });
}

void asumEx(Handle handle, Size n, const void* x, DataType type, Size incx, void* result,
            DataType resultType, DataType execution) {
  const BlasContext context = contextOf(handle);
  requireSupported(isVectorType(type) && execution == workingTypeOf(type) &&
                   resultType == realTypeOf(execution));
  deliverNumber(context, result, resultType, [vector = forwardVector(x, type, n, incx)](Run& run) {
    return totalOverParts<double>(run, vector, []<class R>(const R* parts, Size count) {
      return sumOf<R>(count, [=](Size i) { return std::abs(parts[i]); });
    });
  });
}

// The range of a long double holds the square of any double, but its arithmetic is slow.
template <class R>
long double sumOfSquares(const R* parts, Size count) {
  const double quick = sumOf<double>(count, [=](Size i) { return double{parts[i]} * parts[i]; });
  if (sizeof(R) < sizeof(double) || (quick > 1e-280 && quick < 1e280)) return quick;
  return std::inner_product(parts, parts + count, parts, 0.0L, std::plus<>(),
                            std::multiplies<long double>());
}

void nrm2Ex(Handle handle, Size n, const void* x, DataType type, Size incx, void* result,
            DataType resultType, DataType execution) {
  const BlasContext context = contextOf(handle);
  requireNoFp8({type, resultType});
  requireSupported(isVectorType(type) && resultType == realTypeOf(type) &&
                   execution == workingTypeOf(resultType));
  deliverNumber(context, result, resultType, [vector = forwardVector(x, type, n, incx)](Run& run) {
    const auto squares = [](const auto* parts, Size count) { return sumOfSquares(parts, count); };
    return static_cast<double>(std::sqrt(totalOverParts<long double>(run, vector, squares)));
  });
}

void dotEx(bool conjugates, Handle handle, Size n, const void* xData, DataType type, Size incx,
           const void* yData, DataType yType, Size incy, void* result, DataType resultType,
           DataType execution) {
  const BlasContext context = contextOf(handle);
  requireNoFp8({type, resultType});
  requireSupported(isVectorType(type) && yType == type && resultType == type &&
                   execution == workingTypeOf(type));
  deliverNumber(context, result, type, [=](Run& run) {
    const View x = BlasMatrix::vector(xData, type, n, incx).open(run, MemoryUse::Read);
    const View y = BlasMatrix::vector(yData, type, n, incy).open(run, MemoryUse::Read);
    return totalOf<ComplexDouble>(run, n, [&](Size first, Size count) {
      ComplexDouble sum;
      inWorkingType(type, [&]<class T>(T) {
        sum = dotOf(count, Slice<T>(x, first, count).data(), Slice<T>(y, first, count).data(),
                    conjugates);
      });
      return sum;
    });
  });
}

// Ranks by |re| + |im|, passes over NaNs, and counts from 1.
Size indexOfExtreme(Run& run, const BlasMatrix& vector, bool seeksLargest) {
  struct Candidate {
    double merit = NAN;
    Size index = 0;

    void consider(const Candidate& other) {
      if (other.merit > merit || (std::isnan(merit) && !std::isnan(other.merit))) *this = other;
    }
  };
  const View x = vector.open(run, MemoryUse::Read);
  const auto bestOf = [&](Size first, Size count) {
    Candidate best;
    inWorkingType(x.type, [&]<class T>(T) {
      const Slice<T> slice(x, first, count);
      for (Size i = 0; i < count; ++i) {
        const double size =
            std::abs(std::real(slice.data()[i])) + std::abs(std::imag(slice.data()[i]));
        best.consider({seeksLargest ? size : -size, first + i});
      }
    });
    return best;
  };
  Candidate best;
  for (const Candidate& candidate : partialsOf<Candidate>(run, vector.columns, bestOf))
    best.consider(candidate);
  return vector.columns > 0 ? best.index + 1 : 0;
}

template <bool kSeeksLargest, class Int>
void extremeEx(Handle handle, Size n, const void* x, DataType type, Size incx, Int* result) {
  const BlasContext context = contextOf(handle);
  requireSupported(isVectorType(type));
  deliver(context, result, sizeof(Int),
          [vector = forwardVector(x, type, n, incx)](Run& run, void* to) {
            *static_cast<Int*>(to) = indexOfExtreme(run, vector, kSeeksLargest);
          });
}

template <bool kSeeksLargest, class Int, DataType kType>
void extreme(Handle handle, Size n, const void* x, Size incx, Int* result) {
  extremeEx<kSeeksLargest>(handle, n, x, kType, incx, result);
}

void asum(RoutineForm form, Handle handle, Size n, const void* x, Size incx, void* result) {
  asumEx(handle, n, x, form.type, incx, result, realTypeOf(form.type), form.type);
}

void nrm2(RoutineForm form, Handle handle, Size n, const void* x, Size incx, void* result) {
  nrm2Ex(handle, n, x, form.type, incx, result, realTypeOf(form.type), realTypeOf(form.type));
}

void dot(RoutineForm form, Handle handle, Size n, const void* x, Size incx, const void* y,
         Size incy, void* result) {
  dotEx(form.conjugates, handle, n, x, form.type, incx, y, form.type, incy, result, form.type,
        form.type);
}

#define DEFINE_NORM(name, body)    \
  DEFINE_REAL(name, body);         \
  DEFINE_FORM(Sc##name, body, kC); \
  DEFINE_FORM(Dz##name, body, kZ)
#define DEFINE_EXTREME(name, suffix, seeksLargest, Int)                         \
  HOSTWARP_DEFINE(cublasIs##name##_v2##suffix, extreme<seeksLargest, Int, kS>); \
  HOSTWARP_DEFINE(cublasId##name##_v2##suffix, extreme<seeksLargest, Int, kD>); \
  HOSTWARP_DEFINE(cublasIc##name##_v2##suffix, extreme<seeksLargest, Int, kC>); \
  HOSTWARP_DEFINE(cublasIz##name##_v2##suffix, extreme<seeksLargest, Int, kZ>); \
  HOSTWARP_DEFINE(cublasI##name##Ex##suffix, extremeEx<seeksLargest, Int>)

DEFINE_NORM(asum_v2, asum);
DEFINE_NORM(nrm2_v2, nrm2);
DEFINE_REAL(dot_v2, dot);
DEFINE_COMPLEX(dotu_v2, dot);
DEFINE_CONJUGATING(dotc_v2, dot);
DEFINE_BOTH_WIDTHS(AsumEx, asumEx);
DEFINE_BOTH_WIDTHS(Nrm2Ex, nrm2Ex);
DEFINE_BOTH_WIDTHS(DotEx, Bound<dotEx, false>::call);
DEFINE_BOTH_WIDTHS(DotcEx, Bound<dotEx, true>::call);
DEFINE_EXTREME(amax, , true, int);
DEFINE_EXTREME(amin, , false, int);
DEFINE_EXTREME(amax, _64, true, Size);
DEFINE_EXTREME(amin, _64, false, Size);

}  // namespace
}  // namespace hostwarp::libraries::cublas
