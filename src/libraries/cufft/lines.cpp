#include "libraries/cufft/transform_lines.h"

namespace hostwarp::libraries::cufft {

template <class Real>
std::shared_ptr<const LinePlan<Real>> planLines(int64_t length, bool isReal) {
  auto plan = std::make_shared<LinePlan<Real>>();
  if (isReal) {
    plan->real.emplace(length);
  } else {
    plan->complex.emplace(length);
  }
  return plan;
}

template <class Real>
std::vector<Real> twiddleFactors(int64_t length, int64_t rows, int64_t columns) {
  const pocketfft::detail::sincos_2pibyn<Real> roots(length);
  std::vector<Real> factors;
  factors.reserve(2 * rows * columns);
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; ++column) {
      const auto root = roots[row * column];
      factors.push_back(root.r);
      factors.push_back(-root.i);
    }
  }
  return factors;
}

template std::shared_ptr<const LinePlan<float>> planLines(int64_t, bool);
template std::shared_ptr<const LinePlan<double>> planLines(int64_t, bool);
template std::vector<float> twiddleFactors(int64_t, int64_t, int64_t);
template std::vector<double> twiddleFactors(int64_t, int64_t, int64_t);
template void transformLines<float, 1>(const LinePass<float>&, int64_t, int64_t);
template void transformLines<double, 1>(const LinePass<double>&, int64_t, int64_t);

}  // namespace hostwarp::libraries::cufft
