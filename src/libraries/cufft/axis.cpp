#include "libraries/cufft/axis.h"

#include <algorithm>
#include <cmath>

#include "cpu/vector_units.h"
#include "libraries/scratch.h"

namespace hostwarp::libraries::cufft {
namespace {

// A vector of lines with more reals would overflow a core's cache.
constexpr int64_t kMostCachedReals = 4096;
// Longer lines would take too much memory.
constexpr int64_t kLongestVectorLine = 65536;

int64_t productOf(const LineIndices& counts) {
  return counts[0] * counts[1] * counts[2] * counts[3];
}

// 1 for a line that stays whole.
int64_t columnsToSplitInto(TransformKind kind, int64_t length, int64_t lineCount,
                           bool isInnermost) {
  constexpr int64_t kShortestPart = 8, kShortestSplit = 256, kEnoughLanes = 8;
  const bool fillsVectors = lineCount >= kEnoughLanes;
  const int64_t longestCached = kMostCachedReals / (kind == TransformKind::Complex ? 2 : 1);
  if (length < kShortestSplit ||
      (fillsVectors && length <= (isInnermost ? longestCached : kLongestVectorLine)))
    return 1;
  for (int64_t columns = std::sqrt(length); columns >= kShortestPart; --columns)
    if (length % columns == 0) return columns;
  return 1;
}

// The index that changes fastest should be the one along which lines are nearest to each other.
template <class Real>
void putNearestLinesTogether(LinePass<Real>& pass) {
  const auto distance = [&](int i) {
    return pass.counts[i] == 1 ? INT64_MAX : std::min(pass.from.strides[i], pass.to.strides[i]);
  };
  for (int i = 0; i < 3; ++i) {
    if (distance(i) >= distance(i + 1)) continue;
    for (LineIndices* each :
         {&pass.counts, &pass.from.strides, &pass.to.strides, &pass.twiddles.strides})
      std::swap((*each)[i], (*each)[i + 1]);
  }
}

template <class Real>
void runPass(Run& run, LinePass<Real> pass) {
  putNearestLinesTogether(pass);
  const int64_t lines = productOf(pass.counts);
  auto transform = transformLines<Real, 1>;
  int64_t lanes = 1;
  if (const unsigned bytes = cpu::vectorBits() / 8;
      lines > 1 && pass.length <= kLongestVectorLine && bytes >= 32) {
    lanes = bytes / sizeof(Real);
    transform = bytes == 64 ? transformLines<Real, 64 / sizeof(Real)>
                            : transformLines<Real, 32 / sizeof(Real)>;
  }
  const int64_t tileLines = std::max<int64_t>(kTileElements / pass.length / lanes, 1) * lanes;
  run.forEach((lines + tileLines - 1) / tileLines, [&](int64_t tile) {
    transform(pass, tile * tileLines, std::min((tile + 1) * tileLines, lines));
  });
}

template <class Real>
Lines<const Real> toRead(const Lines<Real>& lines) {
  return {lines.data, lines.step, lines.strides};
}

// Takes each line as a matrix of that width, and gives its columns.
template <class Real>
Lines<Real> columnsOf(Lines<Real> lines, int64_t width) {
  lines.strides[3] = lines.step;
  lines.step *= width;
  return lines;
}

// The same with its rows.
template <class Real>
Lines<Real> rowsOf(Lines<Real> lines, int64_t width) {
  lines.strides[3] = lines.step * width;
  return lines;
}

template <class Real>
Lines<Real> packedLines(Real* data, const LineIndices& counts, int64_t complexes) {
  const int64_t reals = 2 * complexes;
  return {data, 2, {reals * counts[2] * counts[1], reals * counts[2], reals, 0}};
}

template <class Real>
Lines<Real> oneLine(Lines<Real> lines, const LineIndices& counts, int64_t line) {
  for (int i = 2; i >= 0; line /= counts[i--]) lines.data += line % counts[i] * lines.strides[i];
  return lines;
}

// Calls copy(from, to, row), with the starts of two lines, for each of their rows.
template <class Real, class Copy>
void forEachRow(Run& run, const LineIndices& counts, int64_t rows, int64_t width,
                const Lines<const Real>& from, const Lines<Real>& to, const Copy& copy) {
  const int64_t tileRows = kTileElements / width + 1, tilesPerLine = (rows - 1) / tileRows + 1;
  run.forEach(productOf(counts) * tilesPerLine, [&](int64_t tile) {
    const int64_t line = tile / tilesPerLine, first = tile % tilesPerLine * tileRows;
    const Real* source = oneLine(from, counts, line).data;
    Real* destination = oneLine(to, counts, line).data;
    for (int64_t row = first; row < std::min(first + tileRows, rows); ++row)
      copy(source, destination, row);
  });
}

// Copies complex numbers. If `mirrors`, it goes backward through the source, and conjugates.
template <class Real>
void copyComplex(const Real* from, int64_t fromStep, Real* to, int64_t toStep, int64_t count,
                 bool mirrors) {
  if (mirrors) fromStep = -fromStep;
  const Real sign = mirrors ? -1 : 1;
  for (int64_t i = 0; i < count; ++i) {
    const Real real = from[i * fromStep], imaginary = from[i * fromStep + 1];
    to[i * toStep] = real;
    to[i * toStep + 1] = sign * imaginary;
  }
}

}  // namespace

template <class Real>
Axis<Real>::Axis(TransformKind kind, int64_t length, int64_t lineCount, bool isInnermost)
    : kind_(kind),
      columns_(columnsToSplitInto(kind, length, lineCount, isInnermost)),
      rows_(length / columns_),
      spectrumRows_(kind == TransformKind::Complex ? rows_ : rows_ / 2 + 1),
      columnPlan_(planLines<Real>(rows_, kind != TransformKind::Complex)) {
  if (!isSplit()) return;
  rowPlan_ = planLines<Real>(columns_, false);
  twiddles_ = twiddleFactors<Real>(length, spectrumRows_, columns_);
}

template <class Real>
void Axis<Real>::transform(Run& run, bool isForward, LineIndices counts, Lines<const Real> from,
                           Lines<Real> to) const {
  if (!isSplit())
    return runPass<Real>(run, {columnPlan_.get(), kind_, isForward, rows_, counts, from, to});
  // Where it can, a tile does both passes over one line, which stays in its cache.
  const int64_t lines = productOf(counts);
  const bool areContiguous = from.step <= 2 && to.step <= 2;
  if (!areContiguous || lines < kTilesPerWorker * run.workers())
    return transformSplit(run, isForward, counts, from, to);
  run.forEach(lines, [&](int64_t line) {
    transformSplit(run, isForward, {1, 1, 1, 1}, oneLine(from, counts, line),
                   oneLine(to, counts, line));
  });
}

// Element k of row r ends as element k * rows + r of the spectrum. A real transform has only the
// first half of the rows, and the symmetry X[length - i] = conj(X[i]) stands for the rest.
template <class Real>
void Axis<Real>::transformSplit(Run& run, bool isForward, LineIndices counts,
                                Lines<const Real> from, Lines<Real> to) const {
  const int64_t size = spectrumRows_ * columns_, reals = 2 * size * productOf(counts);
  const Scratch<Real> scratch(kind_ == TransformKind::Complex ? reals : 2 * reals);
  const Lines<Real> matrix = packedLines(scratch.data(), counts, size);
  const Lines<Real> halves = packedLines(scratch.data() + reals, counts, size);
  const Lines<const Real> twiddles = {twiddles_.data(), 2}, none;
  const int64_t length = rows_ * columns_, kept = length / 2 + 1;

  const auto transformColumns = [&](Lines<const Real> source, Lines<Real> destination,
                                    Lines<const Real> factors) {
    runPass<Real>(run, {columnPlan_.get(),
                        kind_,
                        isForward,
                        rows_,
                        {counts[0], counts[1], counts[2], columns_},
                        columnsOf(source, columns_),
                        columnsOf(destination, columns_),
                        columnsOf(factors, columns_)});
  };
  const auto transformRows = [&](Lines<const Real> source, Lines<Real> destination,
                                 Lines<const Real> factors) {
    runPass<Real>(run, {rowPlan_.get(),
                        TransformKind::Complex,
                        isForward,
                        columns_,
                        {counts[0], counts[1], counts[2], spectrumRows_},
                        source,
                        destination,
                        rowsOf(factors, columns_)});
  };

  if (kind_ == TransformKind::ComplexToReal) {
    forEachRow(run, counts, columns_, spectrumRows_, from, halves,
               [&](const Real* spectrum, Real* half, int64_t row) {
                 const int64_t first = row * rows_,
                               plain = std::clamp<int64_t>(kept - first, 0, spectrumRows_);
                 half += 2 * row * spectrumRows_;
                 copyComplex(spectrum + first * from.step, from.step, half, 2, plain, false);
                 copyComplex(spectrum + (length - first - plain) * from.step, from.step,
                             half + 2 * plain, 2, spectrumRows_ - plain, true);
               });
    transformRows(toRead(columnsOf(halves, spectrumRows_)), rowsOf(matrix, columns_), twiddles);
    return transformColumns(toRead(matrix), to, none);
  }

  transformColumns(from, matrix, twiddles);
  transformRows(toRead(rowsOf(matrix, columns_)),
                columnsOf(kind_ == TransformKind::Complex ? to : halves, spectrumRows_), none);
  if (kind_ == TransformKind::Complex) return;
  forEachRow(run, counts, (kept - 1) / rows_ + 1, rows_, toRead(halves), to,
             [&](const Real* half, Real* spectrum, int64_t row) {
               const int64_t count = std::min(kept - row * rows_, rows_),
                             plain = std::min(count, spectrumRows_);
               spectrum += row * rows_ * to.step;
               copyComplex(half + 2 * row * spectrumRows_, 2, spectrum, to.step, plain, false);
               copyComplex(half + 2 * ((columns_ - 1 - row) * spectrumRows_ + rows_ - plain), 2,
                           spectrum + plain * to.step, to.step, count - plain, true);
               // Rounding leaves a trace in an imaginary part that is 0.
               if (row == 0) spectrum[1] = 0;
               if (length % 2 == 0 && row * rows_ + count == kept)
                 spectrum[(count - 1) * to.step + 1] = 0;
             });
}

template class Axis<float>;
template class Axis<double>;

}  // namespace hostwarp::libraries::cufft
