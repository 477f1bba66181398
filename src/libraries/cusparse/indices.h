// Arrays of indices, as the CPU sees them during a call. No index is trusted.
#pragma once

#include "libraries/cusparse/descriptors.h"

namespace hostwarp::libraries::cusparse {

// Of either width, and from either base. What goes in and out counts from 0.
class Indices {
 public:
  Indices() = default;
  explicit Indices(int64_t* own) : data_(own), isWide_(true) {}

  // One of the matrix's arrays.
  static Indices read(Run& run, const SparseMatrix& a, const void* array, int64_t count) {
    return {a, const_cast<void*>(run.read(array, shapeOf(a, count)))};
  }
  static Indices write(Run& run, const SparseMatrix& a, const void* array, int64_t count) {
    return {a, run.write(const_cast<void*>(array), shapeOf(a, count))};
  }

  int64_t operator[](int64_t k) const {
    return (isWide_ ? static_cast<const uint64_t*>(data_)[k]
                    : static_cast<const int32_t*>(data_)[k]) -
           base_;
  }
  void set(int64_t k, int64_t index) const {
    if (isWide_) {
      static_cast<int64_t*>(data_)[k] = index + base_;
    } else {
      static_cast<int32_t*>(data_)[k] = index + base_;
    }
  }

 private:
  Indices(const SparseMatrix& a, void* data)
      : data_(data), isWide_(a.indexType == CUSPARSE_INDEX_64I), base_(a.base) {}

  static DataShape shapeOf(const SparseMatrix& a, int64_t count) {
    return contiguous(count).ofSize(a.indexType == CUSPARSE_INDEX_64I ? 8 : 4);
  }

  void* data_ = nullptr;
  bool isWide_ = false;
  int64_t base_ = 0;
};

[[noreturn]] void faultOnIndex(Run& run, int64_t index, int64_t size);
[[noreturn]] void faultOnOffsets(Run& run, int64_t begin, int64_t end, int64_t count);

inline int64_t checkedIndex(Run& run, int64_t index, int64_t size) {
  if (static_cast<uint64_t>(index) >= static_cast<uint64_t>(size)) [[unlikely]]
    faultOnIndex(run, index, size);
  return index;
}

struct Span {
  int64_t begin, end;
};

// The entries of one line, of `count` in all.
inline Span checkedSpan(Run& run, const Indices& offsets, int64_t line, int64_t count) {
  const Span span{offsets[line], offsets[line + 1]};
  if (span.begin < 0 || span.begin > span.end || span.end > count) [[unlikely]]
    faultOnOffsets(run, span.begin, span.end, count);
  return span;
}

// Fills a CSR matrix's offsets from lengthOf(row), which is asked in order. Returns their sum.
template <class Length>
int64_t writeOffsets(Run& run, const SparseMatrix& a, Length lengthOf) {
  const Indices offsets = Indices::write(run, a, a.major, a.rows + 1);
  int64_t count = 0;
  for (int64_t i = 0; i < a.rows; ++i) {
    offsets.set(i, count);
    count += lengthOf(i);
  }
  if (a.indexType != CUSPARSE_INDEX_64I && count >= INT32_MAX)
    run.fault("has a result too large for 32-bit offsets");
  offsets.set(a.rows, count);
  return count;
}

// The values of a sparse matrix, as bytes.
inline DataShape valueShape(const SparseMatrix& a, int64_t count) {
  return contiguous(count).ofSize(bytesOf(a.type));
}

}  // namespace hostwarp::libraries::cusparse
