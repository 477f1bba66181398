// Substitution with one triangle of a sparse matrix, in any format.
#pragma once

#include <optional>

#include "libraries/cusparse/dense.h"
#include "libraries/cusparse/entries.h"

namespace hostwarp::libraries::cusparse {

template <class T>
class Triangle {
 public:
  Triangle(Run& run, const SparseMatrix& a, cusparseOperation_t operation)
      : isLower_((a.fill == CUSPARSE_FILL_MODE_LOWER) ==
                 (operation == CUSPARSE_OPERATION_NON_TRANSPOSE)),
        isUnit_(a.diagonal == CUSPARSE_DIAG_TYPE_UNIT) {
    const CsrRows rows(run, a, operation);
    const ConvertedValues<T> values = rows.values<T>();
    diagonal_.resize(a.rows);
    for (int64_t i = 0; i < a.rows; ++i) {
      const auto [begin, end] = rows.row(i);
      for (int64_t k = begin; k < end; ++k) {
        const int64_t j = rows.column(k);
        if (j == i) diagonal_[i] = values[k];
        if (isLower_ ? j < i : j > i) entries_.push_back({j, values[k]});
      }
      offsets_.push_back(entries_.size());
    }
  }

  void setDiagonal(const T* values) { diagonal_.assign(values, values + diagonal_.size()); }

  // The first row whose diagonal entry is missing, even from a unit diagonal, or -1.
  int64_t firstZeroPivot(bool countsStoredZeros) const {
    const auto found = std::ranges::find_if(diagonal_, [&](const std::optional<T>& pivot) {
      return !pivot || (countsStoredZeros && !isUnit_ && *pivot == T{});
    });
    return found == diagonal_.end() ? -1 : found - diagonal_.begin();
  }

  // In place, on rows of `width` elements.
  template <class Width>
  void solve(T* x, Width width) const {
    const int64_t n = diagonal_.size();
    for (int64_t step = 0; step < n; ++step) {
      const int64_t i = isLower_ ? step : n - 1 - step;
      T* __restrict const row = x + i * width;
      for (int64_t k = offsets_[i]; k < offsets_[i + 1]; ++k) {
        const auto [column, value] = entries_[k];
        for (int64_t j = 0; j < width; ++j) row[j] -= multiply(value, x[column * width + j]);
      }
      // The GPU gives 0 where the diagonal has no entry.
      for (int64_t j = 0; j < width && !isUnit_; ++j)
        row[j] = diagonal_[i] ? row[j] / *diagonal_[i] : 0;
    }
  }

 private:
  struct Entry {
    int64_t column;
    T value;
  };

  bool isLower_, isUnit_;
  std::vector<int64_t> offsets_{0};
  std::vector<Entry> entries_;
  std::vector<std::optional<T>> diagonal_;
};

template <class T>
void solveColumns(Run& run, const Triangle<T>& triangle, T alpha, const DenseMatrix& b,
                  const DenseMatrix& c) {
  constexpr int64_t kWidth = 16;
  const DenseView from = DenseView::read(run, b), to = DenseView::write(run, c);
  const int64_t n = c.rows, tiles = (c.columns + kWidth - 1) / kWidth;
  // The result may overwrite b, in another order, so all of b is copied first.
  const Scratch<T> memory(n * c.columns);
  auto forEachLine = [&](const DenseView& view, int64_t tile, auto visit) {
    const int64_t first = tile * kWidth, width = std::min(kWidth, c.columns - first);
    T* const x = &memory[first * n];
    if (width == 1) return visit(view.column(first), x, n);
    for (int64_t i = 0; i < n; ++i) visit(view.row(i, first), x + i * width, width);
  };
  run.forEach(tiles, [&](int64_t tile) {
    forEachLine(from, tile, [](const Line& line, T* x, int64_t count) { line.load(x, count); });
  });
  run.forEach(tiles, [&](int64_t tile) {
    const int64_t width = std::min(kWidth, c.columns - tile * kWidth);
    T* const first = &memory[tile * kWidth * n];
    width == 1 ? triangle.solve(first, std::integral_constant<int64_t, 1>())
               : triangle.solve(first, width);
    forEachLine(to, tile,
                [&](const Line& line, T* x, int64_t count) { line.blend(alpha, x, T{}, count); });
  });
}

}  // namespace hostwarp::libraries::cusparse
