// Defines transformLines(), for the files that build it for each vector unit.
#pragma once

#include <pocketfft_hdronly.h>

#include <optional>

#include "libraries/cufft/line_group.h"
#include "libraries/scratch.h"

namespace hostwarp::libraries::cufft {

template <class Real>
struct LinePlan {
  std::optional<pocketfft::detail::pocketfft_c<Real>> complex;
  std::optional<pocketfft::detail::pocketfft_r<Real>> real;
};

// pocketfft's real spectra lack the imaginary parts that are always 0. So they, and the real lines,
// begin at data[1].
template <class Real, class Vector>
void transformInPlace(const LinePass<Real>& pass, Vector* data) {
  switch (pass.kind) {
    case TransformKind::Complex:
      return pass.plan->complex->exec(reinterpret_cast<pocketfft::detail::cmplx<Vector>*>(data),
                                      Real{1}, pass.isForward);
    case TransformKind::RealToComplex:
      pass.plan->real->exec(data + 1, Real{1}, true);
      data[0] = data[1];
      data[1] = data[pass.length + 1] = Vector{};
      return;
    case TransformKind::ComplexToReal:
      data[1] = data[0];
      return pass.plan->real->exec(data + 1, Real{1}, false);
  }
}

template <class Vector>
void multiplyComplex(Vector* data, const Vector* factors, int64_t count, bool conjugates) {
  for (int64_t i = 0; i < 2 * count; i += 2) {
    const Vector real = data[i], imaginary = data[i + 1];
    const Vector cosine = factors[i], sine = conjugates ? -factors[i + 1] : factors[i + 1];
    data[i] = real * cosine - imaginary * sine;
    data[i + 1] = real * sine + imaginary * cosine;
  }
}

template <class Real, int kLanes>
void transformLines(const LinePass<Real>& pass, int64_t first, int64_t last) {
  using Source = LineGroup<const Real, kLanes>;
  using Vector = typename Source::Vector;
  const int64_t complexes = pass.kind == TransformKind::Complex ? pass.length : pass.length / 2 + 1;
  const Scratch<Vector> scratch((pass.twiddles.data ? 4 : 2) * complexes + 1);
  Vector *data = scratch.data(), *twiddles = data + 2 * complexes + 1;

  LineIndices next;
  for (int64_t i = 3, rest = first; i >= 0; rest /= pass.counts[i--])
    next[i] = rest % pass.counts[i];
  for (int64_t line = first; line < last;) {
    LineIndices indices[kLanes];
    for (LineIndices& lane : indices) {
      lane = next;
      if (++line >= last) continue;  // Spare lanes repeat the last line.
      for (int i = 3; ++next[i] == pass.counts[i]; --i) next[i] = 0;
    }

    if (const Source from(pass.from, indices); pass.kind == TransformKind::RealToComplex) {
      from.template move<1>(data + 1, pass.length);
    } else {
      from.template move<2>(data, complexes);
    }
    transformInPlace(pass, data);
    if (pass.twiddles.data) {
      Source(pass.twiddles, indices).template move<2>(twiddles, complexes);
      multiplyComplex(data, twiddles, complexes, !pass.isForward);
    }
    if (const LineGroup<Real, kLanes> to(pass.to, indices);
        pass.kind == TransformKind::ComplexToReal) {
      to.template move<1>(data + 1, pass.length);
    } else {
      to.template move<2>(data, complexes);
    }
  }
}

}  // namespace hostwarp::libraries::cufft
