#include "libraries/cusparse/entries.h"

#include <cstring>
#include <numeric>

namespace hostwarp::libraries::cusparse {

void faultOnIndex(Run& run, int64_t index, int64_t size) {
  run.fault("found the index " + std::to_string(index) + ", counted from 0, in a dimension of " +
            std::to_string(size));
}

void faultOnOffsets(Run& run, int64_t begin, int64_t end, int64_t count) {
  run.fault("found offsets that go from " + std::to_string(begin) + " to " + std::to_string(end) +
            ", counted from 0, in a matrix of " + std::to_string(count) + " entries");
}

StoredEntries::StoredEntries(Run& run, const SparseMatrix& a) : run_(run), a_(a) {
  const int64_t size = a.blockSize;
  if (a.isIn(CUSPARSE_FORMAT_COO)) {
    indexCount_ = places_ = a.count;
    major_ = Indices::read(run, a, a.major, a.count);
  } else if (a.isIn(CUSPARSE_FORMAT_BLOCKED_ELL)) {
    places_ = a.count;
    indexCount_ = a.count / size / size;
  } else {
    const bool isSliced = a.isIn(CUSPARSE_FORMAT_SLICED_ELLPACK);
    const int64_t length = a.isIn(CUSPARSE_FORMAT_CSC) ? a.columns : a.rows;
    const int64_t valuesPerIndex = isSliced ? 1 : size * size;
    const int64_t limit = isSliced ? a.paddedSize : a.count / valuesPerIndex;
    // The offsets of an empty matrix may be missing.
    if (length == 0 || (limit == 0 && !a.major)) return;
    lines_ = (length - 1) / size + 1;
    major_ = Indices::read(run, a, a.major, std::min(lines_, INT64_MAX - 1) + 1);
    indexCount_ = major_[lines_];
    if (indexCount_ < 0 || indexCount_ > limit) faultOnOffsets(run, major_[0], indexCount_, limit);
    places_ = indexCount_ * valuesPerIndex;
  }
  minor_ = Indices::read(run, a, a.minor, indexCount_);
}

void StoredEntries::forEachInBlocks(const Visitor& visit) const {
  const int64_t size = a_.blockSize;
  auto visitBlock = [&](int64_t row, int64_t column, int64_t place, int64_t rowStride,
                        int64_t columnStride) {
    for (int64_t i = 0; i < size; ++i)
      for (int64_t j = 0; j < size; ++j)
        visit(row * size + i, column * size + j, place + i * rowStride + j * columnStride);
  };
  auto isPadding = [&](int64_t k) { return minor_[k] + a_.base == -1; };
  if (a_.isIn(CUSPARSE_FORMAT_BSR)) {
    const bool isByRow = a_.blockOrder == CUSPARSE_ORDER_ROW;
    forEachInLines(a_.columns / size, [&](int64_t row, int64_t column, int64_t k) {
      visitBlock(row, column, k * size * size, isByRow ? size : 1, isByRow ? 1 : size);
    });
  } else if (a_.isIn(CUSPARSE_FORMAT_BLOCKED_ELL)) {
    const int64_t width = a_.paddedSize;
    for (int64_t k = 0; k < indexCount_; ++k) {
      if (isPadding(k)) continue;
      const int64_t row = k * size / width;
      visitBlock(row, checkedIndex(run_, minor_[k], a_.columns / size),
                 row * size * width + k * size % width, width, 1);
    }
  } else {
    for (int64_t slice = 0; slice < lines_; ++slice) {
      const auto [begin, end] = checkedSpan(run_, major_, slice, indexCount_);
      for (int64_t k = begin; k < end; ++k) {
        const int64_t row = slice * size + (k - begin) % size;
        if (row < a_.rows && !isPadding(k))
          visit(row, checkedIndex(run_, minor_[k], a_.columns), k);
      }
    }
  }
}

CsrRows::CsrRows(Run& run, const SparseMatrix& a, cusparseOperation_t operation)
    : run_(run),
      a_(a),
      conjugates_(operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE),
      rows_(a.rows),
      columns_(a.columns) {
  const bool transposes = operation != CUSPARSE_OPERATION_NON_TRANSPOSE;
  if (transposes) std::swap(rows_, columns_);
  const StoredEntries stored(run, a);
  placeCount_ = stored.places();
  if (isStoredSo(a, operation) && stored.lines_ == rows_) {
    count_ = placeCount_;
    offsets_ = stored.major_;
    indices_ = stored.minor_;
    return;
  }
  // A counting sort. Filling a row moves its start up to the next row's.
  ownOffsets_ = Scratch<int64_t>(rows_ + uint64_t{2});
  int64_t* const starts = ownOffsets_.data() + 1;
  std::fill_n(ownOffsets_.data(), rows_ + 2, 0);
  stored.forEach([&](int64_t i, int64_t j, int64_t) { ++starts[(transposes ? j : i) + 1]; });
  std::partial_sum(starts, starts + rows_ + 1, starts);
  count_ = starts[rows_];
  ownEntries_ = Scratch<int64_t>(2 * count_);
  int64_t *const indices = ownEntries_.data(), *const places = indices + count_;
  stored.forEach([&](int64_t i, int64_t j, int64_t place) {
    const int64_t k = checkedIndex(run, starts[transposes ? j : i]++, count_);
    indices[k] = transposes ? i : j;
    places[k] = place;
  });
  offsets_ = Indices(ownOffsets_.data());
  indices_ = Indices(indices);
  places_ = places;
}

int64_t CsrRows::tileHeight(int64_t cost) const {
  constexpr int64_t kWorkPerTile = 1 << 14;
  return std::max<int64_t>(
      1, kWorkPerTile / std::max<int64_t>(cost, 1) / (count_ / std::max<int64_t>(rows_, 1) + 1));
}

void copyElement(void* to, int64_t toIndex, const void* from, int64_t fromIndex, size_t bytes) {
  auto copy = [&](size_t size) {
    std::memcpy(static_cast<char*>(to) + toIndex * size,
                static_cast<const char*>(from) + fromIndex * size, size);
  };
  bytes == 4 ? copy(4) : bytes == 8 ? copy(8) : copy(bytes);  // A known size needs no call.
}

}  // namespace hostwarp::libraries::cusparse
