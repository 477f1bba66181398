// Small dense matrices on the host, against which the cusolver/ and cusparse/ cases check results.
#pragma once

#include <cuComplex.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <random>

#include "api_check.h"

using Number = std::complex<double>;

// Column-major, in the widest type, so that one set of checks serves all four.
struct Matrix {
  int rows, columns;
  std::vector<Number> values;

  Matrix(int rows, int columns) : rows(rows), columns(columns), values(rows * columns) {}
  Number& operator()(int i, int j) { return values[i + j * rows]; }
  Number operator()(int i, int j) const { return values[i + j * rows]; }
};

inline Matrix tabulate(int rows, int columns, const std::function<Number(int, int)>& entry) {
  Matrix result(rows, columns);
  for (int j = 0; j < columns; ++j)
    for (int i = 0; i < rows; ++i) result(i, j) = entry(i, j);
  return result;
}

inline Matrix operator*(const Matrix& a, const Matrix& b) {
  Matrix product(a.rows, b.columns);
  // Plain arithmetic on pointers, since cases are built without optimisation.
  auto* sum = reinterpret_cast<double*>(product.values.data());
  const auto* right = reinterpret_cast<const double*>(b.values.data());
  for (int j = 0; j < b.columns; ++j, sum += 2 * a.rows) {
    const auto* left = reinterpret_cast<const double*>(a.values.data());
    for (int k = 0; k < a.columns; ++k, right += 2)
      for (int i = 0; i < 2 * a.rows; i += 2, left += 2) {
        sum[i] += left[0] * right[0] - left[1] * right[1];
        sum[i + 1] += left[0] * right[1] + left[1] * right[0];
      }
  }
  return product;
}
inline Matrix operator*(Number scale, const Matrix& a) {
  return tabulate(a.rows, a.columns, [&](int i, int j) { return scale * a(i, j); });
}
inline Matrix operator+(const Matrix& a, const Matrix& b) {
  return tabulate(a.rows, a.columns, [&](int i, int j) { return a(i, j) + b(i, j); });
}
inline Matrix identity(int n) {
  return tabulate(n, n, [](int i, int j) { return i == j; });
}
inline Matrix transposed(const Matrix& a) {
  return tabulate(a.columns, a.rows, [&](int i, int j) { return a(j, i); });
}
inline Matrix adjoint(const Matrix& a) {
  return tabulate(a.columns, a.rows, [&](int i, int j) { return std::conj(a(j, i)); });
}
// 0, 1 and 2 mean the same in both libraries.
inline Matrix applied(int operation, const Matrix& a) {
  return operation == 0 ? a : operation == 1 ? transposed(a) : adjoint(a);
}
inline Matrix part(const Matrix& a, int rows, int columns, int first_column = 0) {
  return tabulate(rows, columns, [&](int i, int j) { return a(i, first_column + j); });
}
inline Matrix triangle(const Matrix& a, bool lower, bool unit = false) {
  return tabulate(a.rows, a.columns, [&](int i, int j) {
    return i == j ? (unit ? 1 : a(i, j)) : (i > j) == lower ? a(i, j) : 0;
  });
}
inline Matrix diagonal(const Matrix& column) {
  return tabulate(column.rows, column.rows,
                  [&](int i, int j) { return i == j ? column(i, 0) : 0; });
}

// Whether the largest difference is small beside the largest entry.
inline bool within(double tolerance, const Matrix& a, const Matrix& b) {
  if (a.rows != b.rows || a.columns != b.columns) return false;
  double largest = 1;
  for (Number value : b.values) largest = std::max(largest, std::abs(value));
  for (size_t i = 0; i < a.values.size(); ++i)
    if (!(std::abs(a.values[i] - b.values[i]) <= tolerance * largest)) return false;
  return true;
}

// One of the four element types.
struct Type {
  const char* name;
  cudaDataType id;
  bool is_complex, is_double;

  size_t bytes() const { return (is_complex ? 2 : 1) * (is_double ? 8 : 4); }
  Type real() const { return {name, is_double ? CUDA_R_64F : CUDA_R_32F, false, is_double}; }
  Type complex() const { return {name, is_double ? CUDA_C_64F : CUDA_C_32F, true, is_double}; }
  bool same(const Matrix& a, const Matrix& b) const {
    return within(is_double ? 1e-10 : 1e-3, a, b);
  }

  // Multiples of 1/256 between -1 and 1, which every type holds exactly.
  Matrix random(int rows, int columns) const {
    static std::mt19937 generator(1);
    auto draw = [] { return (static_cast<int>(generator() % 513) - 256) / 256.0; };
    return tabulate(rows, columns,
                    [&](int, int) { return Number{draw(), is_complex ? draw() : 0}; });
  }
  Matrix positive_definite(int n) const {
    const Matrix a = random(n, n);
    return a + adjoint(a) + 3.0 * n * identity(n);
  }

  std::vector<char> pack(const std::vector<Number>& values) const {
    std::vector<char> packed(values.size() * bytes());
    for (size_t i = 0; i < values.size(); ++i) {
      const std::complex<float> narrow(values[i]);
      std::memcpy(&packed[i * bytes()], is_double ? static_cast<const void*>(&values[i]) : &narrow,
                  bytes());
    }
    return packed;
  }
  Number unpack(const char* packed) const {
    Number wide;
    std::complex<float> narrow;
    std::memcpy(is_double ? static_cast<void*>(&wide) : &narrow, packed, bytes());
    return is_double ? wide : Number(narrow);
  }
};

constexpr Type kFloat{"S", CUDA_R_32F, false, false}, kDouble{"D", CUDA_R_64F, false, true},
    kComplex{"C", CUDA_C_32F, true, false}, kDoubleComplex{"Z", CUDA_C_64F, true, true};

// Device memory that stands for a pointer of any type. It lasts until the program ends.
struct DevicePointer {
  void* address;

  template <class T>
  operator T*() const {
    return static_cast<T*>(address);
  }
};

inline DevicePointer device_bytes(size_t count) {
  void* address;
  MUST(cudaMalloc(&address, std::max<size_t>(count, 1)));
  return {address};
}

template <class T>
DevicePointer upload(const std::vector<T>& values) {
  const DevicePointer pointer = device_bytes(values.size() * sizeof(T));
  MUST(cudaMemcpy(pointer.address, values.data(), values.size() * sizeof(T),
                  cudaMemcpyHostToDevice));
  return pointer;
}

struct DeviceMatrix : DevicePointer {
  Type type;
  int rows, columns, ld;

  DeviceMatrix(Type type, const Matrix& a, int padding = 2)
      : type(type), rows(a.rows), columns(a.columns), ld(a.rows + padding) {
    const Matrix padded =
        tabulate(ld, columns, [&](int i, int j) { return i < rows ? a(i, j) : 99; });
    address = upload(type.pack(padded.values)).address;
  }

  Matrix get() const {
    const auto packed = download(static_cast<const char*>(address), ld * columns * type.bytes());
    return tabulate(rows, columns, [&](int i, int j) {
      return type.unpack(&packed[(i + j * ld) * type.bytes()]);
    });
  }
};

// Calls the function of this type: TYPED(cusolverDn, potrf, potrf, ...).
#define TYPED(prefix, real, complex, ...)                                                     \
  (type.is_complex                                                                            \
       ? (type.is_double ? prefix##Z##complex(__VA_ARGS__) : prefix##C##complex(__VA_ARGS__)) \
       : (type.is_double ? prefix##D##real(__VA_ARGS__) : prefix##S##real(__VA_ARGS__)))
