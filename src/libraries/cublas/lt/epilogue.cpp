#include "libraries/cublas/lt/epilogue.h"

#include "cpu/vector_units.h"
#include "libraries/cublas/lt/activations.h"

namespace hostwarp::libraries::cublas::lt {
namespace {

// values[i] = change(values[i], i)
template <class T, class Change>
void changeEach(T* values, Size count, Change change) {
  cpu::withWideVectors([=] {
    for (Size i = 0; i < count; ++i) values[i] = change(values[i], i);
  });
}

}  // namespace

Epilogue::Epilogue(Run& run, const MatmulProblem& problem, Size index) : problem_(problem) {
  const MatmulSettings& settings = problem.settings;
  if (problem.usesBias()) {
    const Size count = problem.has(kSumOfB) ? problem.n : problem.m;
    bias_ =
        BlasMatrix{settings.bias, problem.biasType(), count, 1, count, settings.biasStride}.open(
            run, problem.has(kBias) ? MemoryUse::Read : MemoryUse::Write, index);
  }
  if (problem.has(kAuxiliary)) {
    // A mask has a bit for each element.
    const Size perElement = problem.usesMask() ? 8 : 1;
    const BlasMatrix matrix{settings.auxiliary,
                            problem.usesMask() ? CUDA_R_8U : problem.auxiliaryType(),
                            divideUp(problem.m, perElement),
                            problem.n,
                            settings.auxiliaryLd / perElement,
                            settings.auxiliaryStride / perElement};
    auxiliary_ =
        matrix.open(run, problem.has(kRelu | kGelu) ? MemoryUse::Write : MemoryUse::Read, index);
  }
  if (settings.dScale.factors) outputScale_ = *run.read(settings.dScale.factors);
}

template <class T>
void Epilogue::activate(T* values, Size row, Size column, Size count, T* spare) const {
  auto* const mask = static_cast<uint8_t*>(auxiliary_.address(row / 8, column));
  if (problem_.has(kRelu)) {
    if (problem_.has(kAuxiliary)) {
      for (Size i = 0; i < count; ++i)
        mask[i / 8] = (mask[i / 8] & ~(1 << i % 8)) | (values[i] >= 0) << i % 8;
    }
    changeEach(values, count, [](T value, Size) { return value < 0 ? 0 : value; });
  } else if (problem_.has(kReluGradient)) {
    for (Size i = 0; i < count; ++i) values[i] = mask[i / 8] >> i % 8 & 1 ? values[i] : 0;
  } else if (problem_.has(kGelu)) {
    if (problem_.has(kAuxiliary)) auxiliary_.from(row, column).store(count, 1, values, count);
    changeEach(values, count, [](T value, Size) { return value * geluGate(value); });
  } else if (problem_.has(kGeluGradient)) {
    auxiliary_.from(row, column).load(count, 1, spare, count);
    changeEach(values, count, [=](T value, Size i) { return value * geluSlope(spare[i]); });
  }
}

template <class T>
void Epilogue::applyTo(const Tile& tile, const View& results) {
  const Scratch<T> bias(tile.rows), spare(tile.rows);
  if (problem_.has(kBias)) bias_.from(tile.row, 0).load(tile.rows, 1, bias.data(), tile.rows);
  std::vector<double> sums(problem_.has(kBiasGradient) ? tile.rows : 0);
  T largest = 0;
  for (Size column = 0; column < tile.columns; ++column) {
    T* const values = static_cast<T*>(results.address(0, column));
    if (problem_.has(kBias))
      changeEach(values, tile.rows,
                 [terms = bias.data()](T value, Size i) { return value + terms[i]; });
    activate(values, tile.row, tile.column + column, tile.rows, spare.data());
    for (size_t i = 0; i < sums.size(); ++i) sums[i] += values[i];
    for (Size i = 0; isFp8(problem_.d.type) && i < tile.rows; ++i) {
      largest = std::max(largest, std::abs(values[i]));
      values[i] *= outputScale_;
    }
  }
  const std::scoped_lock lock(mutex_);
  largest_ = std::max<float>(largest_, largest);
  if (!sums.empty()) rowSums_[{tile.column, tile.row}] = std::move(sums);
}

void Epilogue::apply(const Tile& tile, const View& results) {
  results.type == kS ? applyTo<float>(tile, results) : applyTo<double>(tile, results);
}

void Epilogue::storeBiasGradient(Run& run, const ProductOperands& operands) const {
  if (problem_.has(kBiasGradient)) {
    std::vector<double> totals(problem_.m);
    for (const auto& [place, sums] : rowSums_) {
      for (size_t i = 0; i < sums.size(); ++i) totals[place.second + i] += sums[i];
    }
    bias_.store(problem_.m, 1, totals.data(), problem_.m);
  } else if (problem_.has(kSumOfA | kSumOfB)) {
    const bool sumsA = problem_.has(kSumOfA);
    const float one = 1;
    computeProduct(run, {sumsA ? problem_.m : problem_.n, 1, problem_.k, bias_.type}, [&](Size) {
      return ProductOperands{
          1, 0, sumsA ? operands.a : operands.b.transposed(), View::of(&one, 0, 0), bias_, bias_};
    });
  }
}

}  // namespace hostwarp::libraries::cublas::lt
