// The sparse solvers that take one call, on a grid whose points are numbered at random.
// libs: -lcusolver -lcusparse
// flags: -DDISABLE_CUSPARSE_DEPRECATED -DDISABLE_CUSOLVER_DEPRECATED
#include <cusolverSp.h>

#include "cusparse/sparse_check.h"

cusolverSpHandle_t solver;
cusparseMatDescr_t general;

#define SOLVE(name, A, ...) TYPED(cusolverSp, name, name, solver, n, A.count, general, __VA_ARGS__)

// A number in whichever type the function takes.
struct Shift {
  template <class T>
  operator T() const {
    return T{1};
  }
};

void systems() {
  const int side = 6, n = side * side;
  const Number upward(-1, type.is_complex ? 0.5 : 0);
  const Matrix a = tabulate(n, n, [&](int i, int j) -> Number {
    const int p = i * 11 % n, q = j * 11 % n;
    const int distance = std::abs(p / side - q / side) + std::abs(p % side - q % side);
    return distance == 0 ? 6 : distance > 1 ? 0 : p < q ? upward : std::conj(upward);
  });
  const Matrix lopsided = a + triangle(a, true), b = type.random(n, 1);
  const DeviceMatrix B(type, b), X(type, b), mu(type, Matrix(1, 1));
  int singularity;
  for (int base : {0, 1}) {
    MUST(cusparseSetMatIndexBase(general, static_cast<cusparseIndexBase_t>(base)));
    const Csr A(a, base), L(lopsided, base);
    MUST(SOLVE(csrlsvchol, A, A.values, A.offsets, A.indices, B, 1e-6, base, X, &singularity));
    report("csrlsvchol", singularity, same(a * X.get(), b));
    MUST(SOLVE(csrlsvqr, L, L.values, L.offsets, L.indices, B, 1e-6, base, X, &singularity));
    report("csrlsvqr", singularity, same(lopsided * X.get(), b));
  }
  const Csr A(a, 1),
      singular(tabulate(n, n, [&](int i, int j) { return j == 7 ? 0 : a(i, j); }), 1);
  MUST(SOLVE(csrlsvqr, singular, singular.values, singular.offsets, singular.indices, B, 1e-6, 0, X,
             &singularity));
  report("csrlsvqr of a singular matrix", singularity >= 0);
  MUST(SOLVE(csreigvsi, A, A.values, A.offsets, A.indices, Shift{}, B, 500,
             type.is_double ? 1e-13 : 1e-6, mu, X));
  report("csreigvsi", within(1e-2, a * X.get(), X.get() * mu.get()),
         std::lround(100 * mu.get()(0, 0).real()));

  std::vector<char> values = type.pack(A.host.values.values), right = type.pack(b.values),
                    x = right;
  MUST(SOLVE(csrlsvluHost, A, DevicePointer{values.data()}, A.host.offsets.data(),
             A.host.columns.data(), DevicePointer{right.data()}, 1e-6, 0, DevicePointer{x.data()},
             &singularity));
  report(
      "csrlsvluHost", singularity,
      same(a * tabulate(n, 1, [&](int i, int) { return type.unpack(&x[i * type.bytes()]); }), b));
  report("bad order", static_cast<int>(SOLVE(csrlsvqr, A, A.values, A.offsets, A.indices, B, 1e-6,
                                             4, X, &singularity)));
}

// Two matrices of one pattern, each solved in the sense of least squares.
void batches(int m, int n) {
  const Matrix a = random_sparse(m, n) + 9.0 * part(identity(m), m, n), b = type.random(m, 2);
  const Csr A(a);
  const Matrix both =
      tabulate(A.count, 2, [&](int k, int j) { return A.host.values(k, 0) * (j + 1.0); });
  const DeviceMatrix values(type, both, 0), B(type, b, 0), X(type, Matrix(n, 2), 0);
  csrqrInfo_t info;
  size_t internal;
  MUST(cusparseSetMatIndexBase(general, CUSPARSE_INDEX_BASE_ZERO));
  MUST(cusolverSpCreateCsrqrInfo(&info));
  MUST(cusolverSpXcsrqrAnalysisBatched(solver, m, n, A.count, general, A.offsets, A.indices, info));
#define BATCHED(name, ...)                                                                         \
  MUST(TYPED(cusolverSp, name, name, solver, m, n, A.count, general, values, A.offsets, A.indices, \
             __VA_ARGS__))
  BATCHED(csrqrBufferInfoBatched, 2, info, &internal, &bytes);
  BATCHED(csrqrsvBatched, B, X, 2, info, device_bytes(bytes));
  const Matrix x = X.get(),
               scaled = tabulate(n, 2, [&](int i, int j) { return x(i, j) * (j + 1.0); });
  report("csrqrsvBatched", same(adjoint(a) * a * scaled, adjoint(a) * b));
  MUST(cusolverSpDestroyCsrqrInfo(info));
}

int main() {
  MUST(cusolverSpCreate(&solver));
  MUST(cusparseCreateMatDescr(&general));
  for_each_type([] { systems(), batches(8, 8), batches(9, 5); });
  MUST(cusolverSpDestroy(solver));
}
