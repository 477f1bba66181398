#include "libraries/cublas/product.h"

#include <climits>
#include <vector>

#include "cpu/vector_units.h"
#include "libraries/numeric/blas.h"

namespace hostwarp::libraries::cublas {
namespace {

// The leading dimension under which BLAS can use these elements where they are, or else 0.
template <class T>
Size ldInPlace(const View& view, Size rows, Size columns) {
  if (view.type != kDataType<T> || (rows > 1 && view.rowStep != 1)) return 0;
  return columns == 1 ? rows : isBetween(view.columnStep, rows, INT_MAX) ? view.columnStep : 0;
}

void roundToTf32(void* floats, Size count) {
  cpu::withWideVectors([values = static_cast<float*>(floats), count] {
    for (Size i = 0; i < count; ++i) {
      const auto bits = std::bit_cast<uint32_t>(values[i]);
      const auto rounded = std::bit_cast<float>((bits + 0xfff + (bits >> 13 & 1)) & ~0x1fffu);
      values[i] = std::isnan(values[i]) ? values[i] : rounded;
    }
  });
}

// Some rows of A, or of B's transpose, in the form that BLAS takes.
template <class T>
class Panel {
 public:
  Panel(const BatchedProduct& product, const View& whole, const BlockScales& scales, Size first,
        Size lines)
      : view_(whole.from(first, 0)),
        scales_(scales),
        first_(first),
        lines_(lines),
        roundsToTf32_(product.roundsToTf32),
        isTransposed(product.k > 1 &&
                     (lines == 1 || std::abs(view_.columnStep) < std::abs(view_.rowStep))) {
    if (!roundsToTf32_ && !scales.factors && !(kIsComplex<T> && view_.isConjugated)) {
      ld = isTransposed ? ldInPlace<T>(view_.transposed(), product.k, lines)
                        : ldInPlace<T>(view_, lines, product.k);
    }
    isCopied = ld == 0;
  }

  // No call asks for a greater depth than the first.
  void moveTo(Size start, Size depth) {
    const View part = view_.from(0, start);
    data = static_cast<const T*>(part.data);
    if (!isCopied) return;

    if (!copy_.data()) copy_ = Scratch<T>(lines_ * depth);
    data = copy_.data();
    ld = isTransposed ? depth : lines_;
    (isTransposed ? part.transposed() : part)
        .load(ld, isTransposed ? lines_ : depth, copy_.data(), ld);
    if (roundsToTf32_) roundToTf32(copy_.data(), lines_ * depth * sizeof(T) / sizeof(float));
    for (Size line = 0; scales_.factors && line < lines_; ++line) {
      for (Size i = 0; i < depth; ++i)
        copy_[line * lineStep() + i * depthStep()] *= scales_.at(first_ + line, start + i);
    }
  }

  Size lineStep() const { return isTransposed ? ld : 1; }
  Size depthStep() const { return isTransposed ? 1 : ld; }

 private:
  const View view_;
  const BlockScales& scales_;
  const Size first_, lines_;
  const bool roundsToTf32_;
  Scratch<T> copy_;

 public:
  const bool isTransposed;
  bool isCopied;
  const T* data = nullptr;
  Size ld = 0;
};

// y = alpha (the lines of `matrix`) (the one line of `vector`) + beta y.
template <class T>
void multiplyByVector(const Panel<T>& matrix, const Panel<T>& vector, Size lines, Size depth,
                      T alpha, T beta, T* y, Size increment) {
  const bool flips = matrix.isTransposed;
  blas::gemv<T>(flips ? 'T' : 'N', flips ? depth : lines, flips ? lines : depth, alpha, matrix.data,
                matrix.ld, vector.data, vector.depthStep(), beta, y, increment);
}

template <class T>
void addProducts(const BatchedProduct& product, const ProductOperands& operands, const Tile& tile,
                 T beta, T* sums, Size ld) {
  Panel<T> a(product, operands.a, operands.aScales, tile.row, tile.rows);
  Panel<T> b(product, operands.b.transposed(), operands.bScales, tile.column, tile.columns);
  // Copies should stay in the cache until BLAS has packed them.
  const Size step = a.isCopied || b.isCopied
                        ? std::max<Size>(384, (1 << 16) / std::max(tile.rows, tile.columns))
                        : Size{1} << 30;
  const T alpha = convert<T>(operands.alpha);
  for (Size start = 0; start < product.k; start += step, beta = 1) {
    const Size depth = std::min(step, product.k - start);
    a.moveTo(start, depth);
    b.moveTo(start, depth);
    if (tile.columns == 1) {
      multiplyByVector(a, b, tile.rows, depth, alpha, beta, sums, 1);
    } else if (tile.rows == 1) {
      multiplyByVector(b, a, tile.columns, depth, alpha, beta, sums, ld);
    } else {
      blas::gemm<T>(a.isTransposed ? 'T' : 'N', b.isTransposed ? 'N' : 'T', tile.rows, tile.columns,
                    depth, alpha, a.data, a.ld, b.data, b.ld, beta, sums, ld);
    }
  }
}

template <class T, class Change>
void changeEach(const Tile& tile, T* sums, Size ld, Change change) {
  for (Size column = 0; column < tile.columns; ++column, sums += ld) {
    for (Size row = 0; row < tile.rows; ++row) sums[row] = change(sums[row]);
  }
}

template <class T>
void computeTile(const BatchedProduct& product, const ProductOperands& operands, const Tile& tile) {
  const bool isOnDiagonal = product.part != MatrixPart::All && tile.row == tile.column;
  const View c = operands.c.from(tile.row, tile.column), d = operands.d.from(tile.row, tile.column);
  Size ld = isOnDiagonal ? 0 : ldInPlace<T>(d, tile.rows, tile.columns);
  const Scratch<T> copy = ld ? Scratch<T>() : Scratch<T>(tile.rows * tile.columns);
  T* const sums = ld ? static_cast<T*>(d.data) : copy.data();
  if (!ld) ld = tile.rows;

  const T beta = convert<T>(operands.beta);
  if (beta != T{0} && c.data != sums) c.load(tile.rows, tile.columns, sums, ld);
  if (operands.alpha != 0.0 && product.k > 0) {
    addProducts(product, operands, tile, beta, sums, ld);
  } else if (beta != T{1}) {
    changeEach(tile, sums, ld, [&](T sum) { return beta == T{0} ? beta : multiply(beta, sum); });
  }
  if constexpr (std::is_same_v<T, double>) {
    const auto wrap = [](double sum) { return static_cast<int32_t>(static_cast<int64_t>(sum)); };
    if (d.type == CUDA_R_32I) changeEach(tile, sums, ld, wrap);
  }
  if (operands.finish) operands.finish(tile, View::of(sums, 1, ld));

  if (!isOnDiagonal) {
    if (sums == copy.data()) d.store(tile.rows, tile.columns, sums, ld);
    return;
  }
  for (Size column = 0; column < tile.columns; ++column) {
    const Size first = product.part == MatrixPart::Upper ? 0 : column;
    const Size end = product.part == MatrixPart::Upper ? column + 1 : tile.rows;
    d.from(first, column).store(end - first, 1, sums + column * ld + first, ld);
  }
}

void compute(const BatchedProduct& product, const ProductOperands& operands, const Tile& tile) {
  if (product.part == MatrixPart::Upper && tile.row > tile.column) return;
  if (product.part == MatrixPart::Lower && tile.row < tile.column) return;
  if (operands.d.rowStep > 1 && operands.d.columnStep == 1 && !operands.finish) {
    // A row-major D is the column-major result of the transposed product.
    const ProductOperands transposed{operands.alpha,          operands.beta,
                                     operands.b.transposed(), operands.a.transposed(),
                                     operands.c.transposed(), operands.d.transposed(),
                                     operands.bScales,        operands.aScales};
    return compute(product, transposed, {tile.column, tile.row, tile.columns, tile.rows});
  }
  inWorkingType(product.sumType, [&]<class T>(T) { computeTile<T>(product, operands, tile); });
}

// The shape of the tiles. It decides the order of sums, so it depends on the sizes alone. Each tile
// packs its own panels, which takes a tenth of the time at 512 by 512, and more in smaller tiles.
Tile tileFor(const BatchedProduct& product) {
  constexpr Size kWideEnough = 512, kTriangleSide = 256, kFewTiles = 4, kManyTiles = 64,
                 kMostSide = 4096;
  if (product.part != MatrixPart::All) return {0, 0, kTriangleSide, kTriangleSide};
  Tile tile{0, 0, product.m, product.n};
  for (double count = product.count;; count *= 2) {
    const bool splitsRows = tile.rows > tile.columns;
    Size& side = splitsRows ? tile.rows : tile.columns;
    const Size other = splitsRows ? tile.columns : tile.rows, half = divideUp(side, 32) * 16;
    // With few lines on one side, the time goes to reading the other.
    const double work = 1.0 * side * std::max<Size>(other, 16) * std::max<Size>(product.k, 16);
    const bool isCheap = half >= std::clamp(8 * other, kWideEnough / 4, kWideEnough);
    const Size wanted = isCheap ? kManyTiles : half >= kWideEnough / 2 ? 2 * kFewTiles : kFewTiles;
    if (half >= side || (side <= kMostSide && (work <= 1e6 || count >= wanted))) return tile;
    side = half;
  }
}

}  // namespace

void computeProduct(Run& run, const BatchedProduct& product,
                    const std::function<ProductOperands(Size)>& operandsOf) {
  if (product.m == 0 || product.n == 0 || product.count == 0) return;
  const Tile shape = tileFor(product);
  if (shape.rows >= product.m && shape.columns >= product.n) {
    const double cost = 16 + 1.0 * product.m * product.n * product.k / 16;
    return forEachRun(run, product.count, cost, [&](Size first, Size count) {
      for (Size i = first; i < first + count; ++i)
        compute(product, operandsOf(i), {0, 0, product.m, product.n});
    });
  }

  std::vector<ProductOperands> batch;
  for (Size i = 0; i < product.count; ++i) batch.push_back(operandsOf(i));
  const Size down = divideUp(product.m, shape.rows), across = divideUp(product.n, shape.columns);
  run.forEach(product.count * down * across, [&](Size i) {
    const Size row = i % down * shape.rows, column = i / down % across * shape.columns;
    compute(product, batch[i / down / across],
            {row, column, std::min(shape.rows, product.m - row),
             std::min(shape.columns, product.n - column)});
  });
}

}  // namespace hostwarp::libraries::cublas
