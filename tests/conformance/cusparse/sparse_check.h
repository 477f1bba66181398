// Sparse matrices for the cusparse/ cases, made from dense ones in the element type `type`.
#pragma once

#include <cusparse.h>

#include "host_matrix.h"

inline cusparseHandle_t handle;
inline Type type = kFloat;
inline size_t bytes;

constexpr auto kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr auto i32 = CUSPARSE_INDEX_32I, i64 = CUSPARSE_INDEX_64I;

#define CALL(name, ...) MUST(TYPED(cusparse, name, name, handle, __VA_ARGS__))
#define WITH_BUFFER(name, ...)                                    \
  MUST(cusparse##name##_bufferSize(handle, __VA_ARGS__, &bytes)); \
  MUST(cusparse##name(handle, __VA_ARGS__, device_bytes(bytes)))

inline bool same(const Matrix& a, const Matrix& b) { return type.same(a, b); }

// A scalar on the host.
struct Scalar {
  Number value;
  std::vector<char> packed = type.pack({value});

  explicit Scalar(double real, double imaginary = 0)
      : value(real, type.is_complex ? imaginary : 0) {}
  template <class T>
  operator const T*() const {
    return reinterpret_cast<const T*>(packed.data());
  }
};

// About one entry in `spacing`, and an empty row.
inline Matrix random_sparse(int rows, int columns, int spacing = 3) {
  const Matrix values = type.random(rows, columns);
  return tabulate(rows, columns, [&](int i, int j) {
    return i != 1 && (i * 7 + j * j + i * j) % spacing == 0 ? values(i, j) + 2.0 : 0;
  });
}

// The non-zero entries, row by row.
struct Entries {
  std::vector<int> offsets, rows, columns;
  Matrix values{0, 1};

  explicit Entries(const Matrix& a, int base = 0) : offsets{base} {
    for (int i = 0; i < a.rows; ++i) {
      for (int j = 0; j < a.columns; ++j) {
        if (a(i, j) == 0.0) continue;
        rows.push_back(i + base), columns.push_back(j + base);
        values.values.push_back(a(i, j));
      }
      offsets.push_back((values.rows = rows.size()) + base);
    }
  }
};

inline Matrix from_csr(int rows, int columns, const int* offsets, const int* indices,
                       const DeviceMatrix& values, int base = 0) {
  const std::vector<int> starts = download(offsets, rows + 1);
  const std::vector<int> places = download(indices, starts[rows] - base);
  const Matrix numbers = values.get();
  Matrix dense(rows, columns);
  for (int i = 0; i < rows; ++i)
    for (int k = starts[i] - base; k < starts[i + 1] - base; ++k)
      dense(i, places[k] - base) += numbers(k, 0);
  return dense;
}

struct Csr {
  Entries host;
  int rows, columns, count = host.values.rows;
  int* offsets = upload(host.offsets);
  int* indices = upload(host.columns);
  DeviceMatrix values{type, host.values};

  explicit Csr(const Matrix& a, int base = 0) : host(a, base), rows(a.rows), columns(a.columns) {}
  Matrix get() const { return from_csr(rows, columns, offsets, indices, values, host.offsets[0]); }
};

inline void for_each_type(void (*check)()) {
  MUST(cusparseCreate(&handle));
  for (Type each : {kFloat, kDouble, kComplex, kDoubleComplex}) type = each, check();
  MUST(cusparseDestroy(handle));
}

template <class... Facts>
void report(const std::string& label, const Facts&... facts) {
  show(type.name + (" " + label), facts...);
}
