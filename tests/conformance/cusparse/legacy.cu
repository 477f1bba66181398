// The functions that take bare arrays: sorts, conversions, sums, incomplete factors and bands.
// libs: -lcusparse
// flags: -DDISABLE_CUSPARSE_DEPRECATED
#include "sparse_check.h"

constexpr auto kPolicy = CUSPARSE_SOLVE_POLICY_USE_LEVEL;

cusparseMatDescr_t general(int base = 0) {
  cusparseMatDescr_t description;
  MUST(cusparseCreateMatDescr(&description));
  MUST(cusparseSetMatIndexBase(description, static_cast<cusparseIndexBase_t>(base)));
  return description;
}

void indices() {
  const std::vector<int> some_rows{3, 0, 3, 0, 1, 3}, some_columns{2, 4, 0, 1, 1, 1};
  int *rows, *columns, *order = device_bytes(6 * 4), *offsets = device_bytes(6 * 4);
  for (auto sort : {cusparseXcoosortByColumn, cusparseXcoosortByRow}) {
    rows = upload(some_rows), columns = upload(some_columns);
    MUST(cusparseCreateIdentityPermutation(handle, 6, order));
    MUST(cusparseXcoosort_bufferSizeExt(handle, 5, 5, 6, rows, columns, &bytes));
    MUST(sort(handle, 5, 5, 6, rows, columns, order, device_bytes(bytes)));
    show("coosort", download(rows, 6), "|", download(columns, 6), "|", download(order, 6));
  }
  MUST(cusparseXcoo2csr(handle, rows, 6, 5, offsets, CUSPARSE_INDEX_BASE_ZERO));
  MUST(cusparseXcsr2coo(handle, offsets, 6, 5, order, CUSPARSE_INDEX_BASE_ZERO));
  show("coo2csr and back", download(offsets, 6), "|", download(order, 6));
  for (auto sort : {cusparseXcsrsort, cusparseXcscsort}) {
    columns = upload(some_columns);
    MUST(cusparseCreateIdentityPermutation(handle, 6, order));
    MUST(cusparseXcsrsort_bufferSizeExt(handle, 5, 5, 6, offsets, columns, &bytes));
    MUST(sort(handle, 5, 5, 6, general(), offsets, columns, order, device_bytes(bytes)));
    show("csrsort", download(columns, 6), "|", download(order, 6));
  }
}

void transposition(int base) {
  const Matrix a = random_sparse(5, 8);
  const Csr A(a, base);
  int *offsets = device_bytes(9 * 4), *rows = device_bytes(A.count * 4);
  const DeviceMatrix values(type, Matrix(A.count, 1));
  WITH_BUFFER(Csr2cscEx2, 5, 8, A.count, A.values, A.offsets, A.indices, values, offsets, rows,
              type.id, CUSPARSE_ACTION_NUMERIC, static_cast<cusparseIndexBase_t>(base),
              CUSPARSE_CSR2CSC_ALG1);
  report("csr2csc", same(from_csr(8, 5, offsets, rows, values, base), transposed(a)),
         download(rows, A.count));
}

void sum(int base) {
  const Scalar alpha(2, 1), beta(-1, 3);
  const Matrix a = random_sparse(5, 8), b = random_sparse(5, 8, 4);
  const Csr A(a, base), B(b, base);
  const auto kind = general(base);
  int *offsets = device_bytes(6 * 4), count;
  CALL(csrgeam2_bufferSizeExt, 5, 8, alpha, kind, A.count, A.values, A.offsets, A.indices, beta,
       kind, B.count, B.values, B.offsets, B.indices, kind, nullptr, offsets, nullptr, &bytes);
  const DevicePointer buffer = device_bytes(bytes);
  MUST(cusparseXcsrgeam2Nnz(handle, 5, 8, kind, A.count, A.offsets, A.indices, kind, B.count,
                            B.offsets, B.indices, kind, offsets, &count, buffer));
  int* columns = device_bytes(count * 4);
  const DeviceMatrix values(type, Matrix(count, 1));
  CALL(csrgeam2, 5, 8, alpha, kind, A.count, A.values, A.offsets, A.indices, beta, kind, B.count,
       B.values, B.offsets, B.indices, kind, values, offsets, columns, buffer);
  report("csrgeam2",
         same(from_csr(5, 8, offsets, columns, values, base), alpha.value * a + beta.value * b),
         download(columns, count));
}

// A threshold, in whichever type the function takes.
struct Threshold {
  template <class T>
  operator T() const {
    return T{2};
  }
};

void counts() {
  const Matrix a = random_sparse(5, 8);
  const DeviceMatrix dense(type, a);
  const Csr A(a);
  int *each = device_bytes(8 * 4), *offsets = device_bytes(6 * 4), count;
  CALL(nnz, CUSPARSE_DIRECTION_COLUMN, 5, 8, general(), dense, dense.ld, each, &count);
  report("nnz", count, "|", download(each, 8));
  CALL(nnz_compress, 5, general(), A.values, A.offsets, each, &count, Threshold{});
  int* columns = device_bytes(count * 4);
  const DeviceMatrix values(type, Matrix(count, 1));
  CALL(csr2csr_compress, 5, 8, general(), A.values, A.indices, A.offsets, A.count, each, values,
       columns, offsets, Threshold{});
  report("csr2csr_compress", count,
         same(from_csr(5, 8, offsets, columns, values),
              tabulate(5, 8, [&](int i, int j) { return std::abs(a(i, j)) > 2 ? a(i, j) : 0; })));
}

void blocks(cusparseDirection_t direction) {
  const Scalar alpha(2, 1), beta(-1, 3);
  const Matrix a = random_sparse(7, 8, 11), x = type.random(9, 1), y = type.random(9, 1);
  const Matrix padded = tabulate(9, 9, [&](int i, int j) { return i < 7 && j < 8 ? a(i, j) : 0; });
  const Csr A(a);
  int *offsets = device_bytes(4 * 4), count;
  MUST(cusparseXcsr2bsrNnz(handle, direction, 7, 8, general(), A.offsets, A.indices, 3, general(),
                           offsets, &count));
  int *columns = device_bytes(count * 4), *all_offsets = device_bytes(10 * 4),
      *all_columns = device_bytes(count * 36);
  const DeviceMatrix values(type, Matrix(count * 9, 1)), all_values(type, Matrix(count * 9, 1)),
      X(type, x), Y(type, y);
  CALL(csr2bsr, direction, 7, 8, general(), A.values, A.offsets, A.indices, 3, general(), values,
       offsets, columns);
  CALL(bsrmv, direction, kPlain, 3, 3, count, alpha, general(), values, offsets, columns, 3, X,
       beta, Y);
  CALL(bsr2csr, direction, 3, 3, general(), values, offsets, columns, 3, general(), all_values,
       all_offsets, all_columns);
  report("csr2bsr, bsrmv, bsr2csr", download(columns, count),
         same(Y.get(), alpha.value * (padded * x) + beta.value * y),
         same(from_csr(9, 9, all_offsets, all_columns, all_values), padded));
}

// An incomplete factorisation is exact wherever the matrix has an entry.
void incomplete_factors(int base) {
  const int n = 8;
  const Matrix half = random_sparse(n, n, 4), a = half + adjoint(half) + 30.0 * identity(n);
  auto matches = [&](const Matrix& product) {
    return same(tabulate(n, n, [&](int i, int j) { return a(i, j) == 0.0 ? 0 : product(i, j); }),
                a);
  };
  const auto kind = general(base);
  int size, position;
#define FACTOR(name, A, info)                                                                     \
  CALL(name##_bufferSize, n, A.count, kind, A.values, A.offsets, A.indices, info, &size);         \
  buffer = device_bytes(size);                                                                    \
  CALL(name##_analysis, n, A.count, kind, A.values, A.offsets, A.indices, info, kPolicy, buffer); \
  CALL(name, n, A.count, kind, A.values, A.offsets, A.indices, info, kPolicy, buffer);            \
  status = cusparseX##name##_zeroPivot(handle, info, &position)
  void* buffer;
  int status;
  csrilu02Info_t lu;
  csric02Info_t cholesky;
  MUST(cusparseCreateCsrilu02Info(&lu));
  MUST(cusparseCreateCsric02Info(&cholesky));
  const Csr A(a, base), B(a, base),
      gap(a + -1.0 * tabulate(n, n, [&](int i, int j) { return i == 5 && j == 5 ? a(5, 5) : 0; }),
          base);
  FACTOR(csrilu02, A, lu);
  report("csrilu02", status, position,
         matches(triangle(A.get(), true, true) * triangle(A.get(), false)));
  FACTOR(csric02, B, cholesky);
  report("csric02", status, position,
         matches(triangle(B.get(), true) * adjoint(triangle(B.get(), true))));
  FACTOR(csrilu02, gap, lu);
  report("csrilu02 without a diagonal entry", status, position);
  const Csr ones(tabulate(n, n, [](int i, int j) { return std::abs(i - j) < 2; }), base),
      boosted(ones.get(), base);
  FACTOR(csrilu02, ones, lu);
  report("csrilu02 with a zero pivot", status, position);
  double tolerance = 1e-3;
  Scalar boost(7);
  CALL(csrilu02_numericBoost, lu, 1, &tolerance, DevicePointer{boost.packed.data()});
  FACTOR(csrilu02, boosted, lu);
  report("csrilu02 with a boost", status, position, boosted.get()(1, 1).real());
  MUST(cusparseDestroyCsrilu02Info(lu));
  MUST(cusparseDestroyCsric02Info(cholesky));
}

void bands() {
  const int n = 7, kBatch = 3;
  const Matrix full = type.random(n, n) + 5.0 * identity(n), b = type.random(n, kBatch);
  auto banded = [&](int width) {
    return tabulate(n, n, [&](int i, int j) { return std::abs(i - j) <= width ? full(i, j) : 0; });
  };
  // The same diagonal for each system, in columns or interleaved.
  auto band = [&](int offset, bool interleaved = false) {
    const Matrix copies = tabulate(n, kBatch, [&](int i, int) {
      return i + offset >= 0 && i + offset < n ? full(i, i + offset) : 0;
    });
    return DeviceMatrix(type, applied(interleaved, copies), 0);
  };
#define SOLVE(name, ...)                           \
  CALL(name##_bufferSizeExt, __VA_ARGS__, &bytes); \
  CALL(name, __VA_ARGS__, device_bytes(bytes))
  DeviceMatrix X(type, b);
  SOLVE(gtsv2, n, kBatch, band(-1), band(0), band(1), X, X.ld);
  report("gtsv2", same(banded(1) * X.get(), b));
  X = DeviceMatrix(type, b);
  SOLVE(gtsv2_nopivot, n, kBatch, band(-1), band(0), band(1), X, X.ld);
  report("gtsv2_nopivot", same(banded(1) * X.get(), b));
  X = DeviceMatrix(type, b, 0);
  SOLVE(gtsv2StridedBatch, n, band(-1), band(0), band(1), X, kBatch, n);
  report("gtsv2StridedBatch", same(banded(1) * X.get(), b));
  for (int algorithm = 0; algorithm < 3; ++algorithm) {
    X = DeviceMatrix(type, transposed(b), 0);
    SOLVE(gtsvInterleavedBatch, algorithm, n, band(-1, true), band(0, true), band(1, true), X,
          kBatch);
    report("gtsvInterleavedBatch", same(banded(1) * transposed(X.get()), b));
  }
  X = DeviceMatrix(type, transposed(b), 0);
  SOLVE(gpsvInterleavedBatch, 0, n, band(-2, true), band(-1, true), band(0, true), band(1, true),
        band(2, true), X, kBatch);
  report("gpsvInterleavedBatch", same(banded(2) * transposed(X.get()), b));
}

int main() {
  for_each_type([] {
    if (type.id == CUDA_R_32F) indices();
    for (int base : {0, 1}) transposition(base), sum(base), incomplete_factors(base);
    counts(), bands();
    blocks(CUSPARSE_DIRECTION_ROW), blocks(CUSPARSE_DIRECTION_COLUMN);
  });
}
