// The two ways to the entries of a sparse matrix of any format: as they are stored, and row by row.
#pragma once

#include <functional>

#include "libraries/cusparse/indices.h"
#include "libraries/scratch.h"

namespace hostwarp::libraries::cusparse {

class StoredEntries {
 public:
  StoredEntries(Run& run, const SparseMatrix& a);

  // How many values the entries are spread over.
  int64_t places() const { return places_; }

  // Calls visit(row, column, place among the values).
  template <class Visit>
  void forEach(Visit visit) const {
    switch (a_.format) {
      case CUSPARSE_FORMAT_CSR:
        return forEachInLines(a_.columns, visit);
      case CUSPARSE_FORMAT_CSC:
        return forEachInLines(a_.rows, [&](int64_t j, int64_t i, int64_t k) { visit(i, j, k); });
      case CUSPARSE_FORMAT_COO:
        for (int64_t k = 0; k < places_; ++k)
          visit(checkedIndex(run_, major_[k], a_.rows), checkedIndex(run_, minor_[k], a_.columns),
                k);
        return;
      default:
        return forEachInBlocks(std::ref(visit));
    }
  }

 private:
  friend class CsrRows;
  using Visitor = std::function<void(int64_t, int64_t, int64_t)>;

  template <class Visit>
  void forEachInLines(int64_t length, Visit visit) const {
    for (int64_t line = 0; line < lines_; ++line) {
      const auto [begin, end] = checkedSpan(run_, major_, line, indexCount_);
      for (int64_t k = begin; k < end; ++k) visit(line, checkedIndex(run_, minor_[k], length), k);
    }
  }
  void forEachInBlocks(const Visitor& visit) const;

  Run& run_;
  const SparseMatrix& a_;
  int64_t lines_ = 0, indexCount_ = 0, places_ = 0;
  Indices major_, minor_;
};

// Values in the type of the arithmetic. They are copied only if they must be changed.
template <class T>
class ConvertedValues {
 public:
  // The first `count` of those that are stored.
  ConvertedValues(Run& run, const SparseMatrix& a, int64_t count, bool conjugates = false) {
    const void* const stored = run.read(a.values, valueShape(a, count));
    data_ = static_cast<const T*>(stored);
    if (a.type == kDataType<T> && !conjugates) return;
    data_ = (copy_ = Scratch<T>(count)).data();
    loadElements(a.type, stored, copy_.data(), count);
    if (conjugates) std::transform(data_, data_ + count, copy_.data(), conjugate<T>);
  }

  void reorder(const int64_t* places, int64_t count) {
    Scratch<T> ordered(count);
    for (int64_t k = 0; k < count; ++k) ordered[k] = data_[places[k]];
    data_ = (copy_ = std::move(ordered)).data();
  }

  const T* data() const { return data_; }
  const T& operator[](int64_t k) const { return data_[k]; }

 private:
  const T* data_;
  Scratch<T> copy_;
};

// A matrix after an operation, in CSR. One that is stored like that is not copied.
class CsrRows {
 public:
  CsrRows(Run& run, const SparseMatrix& a,
          cusparseOperation_t operation = CUSPARSE_OPERATION_NON_TRANSPOSE);

  static bool isStoredSo(const SparseMatrix& a, cusparseOperation_t operation) {
    return a.isIn(operation == CUSPARSE_OPERATION_NON_TRANSPOSE ? CUSPARSE_FORMAT_CSR
                                                                : CUSPARSE_FORMAT_CSC);
  }

  int64_t rows() const { return rows_; }
  int64_t count() const { return count_; }
  Span row(int64_t i) const { return checkedSpan(run_, offsets_, i, count_); }
  int64_t column(int64_t k) const { return checkedIndex(run_, indices_[k], columns_); }
  // Where the entry's value is stored, and how many such places there are.
  int64_t place(int64_t k) const { return places_ ? places_[k] : k; }
  int64_t places() const { return placeCount_; }

  template <class T>
  ConvertedValues<T> values() const {
    ConvertedValues<T> values(run_, a_, placeCount_, conjugates_);
    if (places_) values.reorder(places_, count_);
    return values;
  }

  // Calls tile(rows) on the workers. `cost` is the work for an entry, in multiplications.
  template <class Tile>
  void forEachTile(int64_t cost, const Tile& tile) const {
    const int64_t height = tileHeight(cost);
    run_.forEach((rows_ + height - 1) / height,
                 [&](int64_t t) { tile(Span{t * height, std::min(rows_, (t + 1) * height)}); });
  }
  int64_t tileHeight(int64_t cost) const;

 private:
  Run& run_;
  const SparseMatrix a_;
  bool conjugates_;
  int64_t rows_, columns_, count_ = 0, placeCount_ = 0;
  Indices offsets_, indices_;
  const int64_t* places_ = nullptr;
  Scratch<int64_t> ownOffsets_, ownEntries_;
};

// Copies one element of any type.
void copyElement(void* to, int64_t toIndex, const void* from, int64_t fromIndex, size_t bytes);

}  // namespace hostwarp::libraries::cusparse
