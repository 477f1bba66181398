// libs: -lcufft
// Transforms of every kind, precision and layout. Each is held against the definition at some
// points, and then undone, which checks all of them. The random cases are seeded.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cufftXt.h>

#include <algorithm>
#include <cmath>
#include <complex>

#include "api_check.h"

using Sizes = std::vector<long long>;
using Complex = std::complex<double>;

unsigned below(unsigned limit) {
  static unsigned long long state = 1;
  state = state * 6364136223846793005 + 1442695040888963407;
  return (state >> 33) % limit;
}

long long product(const Sizes& sizes) {
  long long result = 1;
  for (const long long size : sizes) result *= size;
  return result;
}

struct Layout {
  Sizes embed;  // Empty for the default.
  long long stride = 1, distance = 0;
};

struct Case {
  Sizes lengths;
  long long batch = 1;
  bool is_real = false, in_place = false;
  Layout signal, spectrum;
};

// The index of the first real of each element, in natural order.
Sizes places(const Sizes& sizes, long long batch, const Layout& layout, int parts) {
  Sizes result;
  for (long long i = 0, count = product(sizes); i < batch * count; ++i) {
    long long rest = i % count, stride = layout.stride, place = i / count * layout.distance;
    for (int axis = sizes.size() - 1; axis >= 0;
         rest /= sizes[axis], stride *= layout.embed[axis--])
      place += rest % sizes[axis] * stride;
    result.push_back(place * parts);
  }
  return result;
}

Complex by_definition(const Complex* signal, const Sizes& lengths, const Sizes& kept, long long k) {
  std::vector<Complex> sums(signal, signal + product(lengths));
  for (int axis = lengths.size() - 1; axis >= 0; k /= kept[axis--]) {
    const long long n = lengths[axis], rows = sums.size() / n;
    const Complex root = std::polar(1.0, -2 * M_PI * (k % kept[axis]) / n);
    std::vector<Complex> fewer(rows);
    for (long long row = 0; row < rows; ++row)
      for (long long i = n - 1; i >= 0; --i) fewer[row] = fewer[row] * root + sums[row * n + i];
    sums = fewer;
  }
  return sums[0];
}

struct Precision {
  cudaDataType real, complex;
  double tolerance;
};

// Returns what is wrong, if anything.
template <class Real>
std::string check(Case c, Precision precision) {
  Sizes kept = c.lengths, padded = c.lengths;
  if (c.is_real) kept.back() = kept.back() / 2 + 1;
  if (c.is_real && c.in_place) padded.back() = 2 * kept.back();
  const bool is_default = c.signal.embed.empty();
  const Sizes signal_places =
      places(c.lengths, c.batch, is_default ? Layout{padded, 1, product(padded)} : c.signal,
             c.is_real ? 1 : 2);
  const Sizes spectrum_places =
      places(kept, c.batch, is_default ? Layout{kept, 1, product(kept)} : c.spectrum, 2);
  const size_t reals = std::max(signal_places.back(), spectrum_places.back()) + 4;
  const long long count = product(c.lengths);

  std::vector<Complex> signal;
  std::vector<Real> host(reals, Real(7.f));
  for (const long long place : signal_places) {
    signal.emplace_back(below(65) / 32.0 - 1, c.is_real ? 0 : below(65) / 32.0 - 1);
    host[place] = float(signal.back().real());
    if (!c.is_real) host[place + 1] = float(signal.back().imag());
  }
  Real *first = device_zeros<Real>(reals), *second = c.in_place ? first : device_zeros<Real>(reals);
  MUST(cudaMemcpy(first, host.data(), reals * sizeof(Real), cudaMemcpyHostToDevice));

  const cudaDataType signal_type = c.is_real ? precision.real : precision.complex;
  const auto transform = [&](Layout& in, cudaDataType in_type, Real* from, Layout& out,
                             cudaDataType out_type, Real* to, int direction) {
    cufftHandle plan;
    size_t work_bytes;
    MUST(cufftCreate(&plan));
    MUST(cufftXtMakePlanMany(plan, c.lengths.size(), c.lengths.data(),
                             is_default ? nullptr : in.embed.data(), in.stride, in.distance,
                             in_type, is_default ? nullptr : out.embed.data(), out.stride,
                             out.distance, out_type, c.batch, &work_bytes, precision.complex));
    MUST(cufftXtExec(plan, from, to, direction));
    host = download(to, reals);
    MUST(cufftDestroy(plan));
  };
  const auto at = [&](long long place, bool is_real) {
    return Complex(double(host[place]), is_real ? 0 : double(host[place + 1]));
  };

  std::string wrong;
  transform(c.signal, signal_type, first, c.spectrum, precision.complex, second, CUFFT_FORWARD);
  for (int sample = 0; sample < 8; ++sample) {
    const long long i = sample == 0 ? spectrum_places.size() - 1 : below(spectrum_places.size());
    const Complex right =
        by_definition(&signal[i / product(kept) * count], c.lengths, kept, i % product(kept));
    if (!(abs(at(spectrum_places[i], false) - right) <= precision.tolerance * std::sqrt(count)))
      wrong = "forward";
  }
  if (!c.in_place) {
    for (const long long place : spectrum_places) host[place] = host[place + 1] = 0.f;
    for (const Real value : host)
      if (double(value) != 0) wrong = "gaps";
  }
  transform(c.spectrum, precision.complex, second, c.signal, signal_type, first, CUFFT_INVERSE);
  for (size_t i = 0; i < signal.size(); ++i)
    if (!(abs(at(signal_places[i], c.is_real) / double(count) - signal[i]) <=
          precision.tolerance) &&
        wrong.empty())
      wrong = "inverse";
  MUST(cudaFree(first));
  if (!c.in_place) MUST(cudaFree(second));
  return wrong;
}

const Precision kSingle = {CUDA_R_32F, CUDA_C_32F, 1e-5}, kDouble = {CUDA_R_64F, CUDA_C_64F, 1e-10},
                kHalf = {CUDA_R_16F, CUDA_C_16F, 0.02}, kBfloat = {CUDA_R_16BF, CUDA_C_16BF, 0.15};

// Complex and real, out of place and in place.
template <class Real>
std::vector<std::string> four_ways(const Sizes& lengths, long long batch, Precision precision) {
  std::vector<std::string> results;
  for (int way = 0; way < 4; ++way) {
    const std::string wrong = check<Real>({lengths, batch, way / 2 == 1, way % 2 == 1}, precision);
    results.push_back(wrong.empty() ? "right" : wrong);
  }
  return results;
}

// With gaps between elements, rows and items, or with the items interleaved.
Layout random_layout(Sizes sizes, long long batch) {
  for (long long& size : sizes) size += below(3);
  if (below(3) == 0) return {sizes, batch + below(2), 1};
  const long long stride = 1 + below(2) * below(3);
  return {sizes, stride, stride * product(sizes) + below(3)};
}

void random_cases() {
  constexpr int kCases = 40;
  int right = 0;
  for (int i = 0; i < kCases; ++i) {
    Case c = {Sizes(1 + i % 3), 1 + below(i % 2 ? 3 : 20), below(2) == 1};
    for (long long& length : c.lengths) length = 2 + below(i % 3 == 0 ? 80 : i % 3 == 1 ? 24 : 9);
    if (i % 9 == 0) c.lengths[0] = (16 + below(9)) * (16 + below(9));
    Sizes kept = c.lengths;
    if (c.is_real) kept.back() = kept.back() / 2 + 1;
    c.signal = random_layout(c.lengths, c.batch);
    c.in_place = !c.is_real && below(2);
    c.spectrum = c.in_place ? c.signal : random_layout(kept, c.batch);
    const std::string wrong = below(2) ? check<float>(c, kSingle) : check<double>(c, kDouble);
    if (!wrong.empty()) show("random case " + as_text(i), wrong);
    right += wrong.empty();
  }
  show("random layouts that are right", right, "of", kCases);
}

int main() {
  const std::pair<Sizes, int> shapes[] = {
      {{1}, 3},       {{2}, 1},         {{7}, 35},     {{64}, 300},   {{131}, 18},
      {{1024}, 1},    {{17 * 19}, 2},   {{4099}, 1},   {{4096}, 9},   {{30030}, 1},
      {{1, 8}, 2},    {{33, 50}, 3},    {{512, 3}, 1}, {{3, 600}, 1}, {{128, 96}, 1},
      {{5, 1, 6}, 2}, {{12, 17, 20}, 5}};
  for (const auto& [lengths, batch] : shapes)
    show(as_text(batch) + " of " + as_text(lengths), four_ways<float>(lengths, batch, kSingle),
         four_ways<double>(lengths, batch, kDouble));
  for (const Sizes& lengths : {Sizes{2}, Sizes{512}, Sizes{8, 32}, Sizes{4, 8, 16}})
    show("16 bits, 3 of " + as_text(lengths), four_ways<__half>(lengths, 3, kHalf),
         four_ways<__nv_bfloat16>(lengths, 3, kBfloat));
  random_cases();
  show("transposed in place",
       check<float>({{8}, 3, false, true, {{8}, 1, 8}, {{8}, 3, 1}}, kSingle).empty());
  show("real in place with no padding",
       check<float>({{8}, 3, true, true, {{8}, 1, 8}, {{5}, 1, 5}}, kSingle).empty());
}
