// getrf, getrs and laswp.
#include "libraries/cusolver/lu.h"

#include "libraries/cusolver/panel_sweep.h"
#include "libraries/cusolver/routines.h"
#include "libraries/cusolver/solver_call.h"
#include "libraries/cusolver/substitution.h"

namespace hostwarp::libraries::cusolver {
namespace {

// Applies factored columns to later ones. Both begin at the panel's first row.
template <class T>
void eliminate(const Matrix<T>& panel, const Matrix<T>& later) {
  const int depth = panel.order();
  blas::trsm<T>('L', 'L', 'N', 'U', depth, later.columns, 1, panel.data, panel.ld, later.data,
                later.ld);
  blas::gemm<T>('N', 'N', later.rows - depth, later.columns, depth, -1, panel.at(depth, 0),
                panel.ld, later.data, later.ld, 1, later.at(depth, 0), later.ld);
}

// LAPACK has no LU without pivots. This one recurses on halves of the columns.
template <class T>
void factorUnpivoted(const Matrix<T>& a) {
  if (a.order() == 1) {
    if (a(0, 0) == T{}) return;
    for (int i = 1; i < a.rows; ++i) a(i, 0) /= a(0, 0);
    return;
  }
  const int half = a.order() / 2;
  const Matrix<T> left = a.block(0, 0, a.rows, half);
  factorUnpivoted(left);
  eliminate(left, a.block(0, half));
  factorUnpivoted(a.block(half, half));
}

template <class T>
void exchangeRows(const Matrix<T>& a, const int* pivots, int first, int end, int direction = 1) {
  if (pivots && first < end)
    lapack::laswp<T>(a.columns, a.data, a.ld, first + 1, end, pivots, direction);
}

}  // namespace

template <class T>
int factorLu(Run& run, const Matrix<T>& a, int* pivots) {
  if (a.empty()) return 0;
  const int order = a.order(), width = panelWidth(order);
  auto columnsOf = [&](int block) { return a.block(0, block * width, a.rows, width); };
  auto endOf = [&](int panel) { return std::min(order, (panel + 1) * width); };
  auto factor = [&](int index) {
    const int first = index * width;
    const Matrix<T> panel = columnsOf(index).block(first, 0);
    if (!pivots) return factorUnpivoted(panel);
    int info = 0;
    lapack::getrf<T>(panel.rows, panel.columns, panel.data, a.ld, pivots + first, &info);
    for (int i = first; i < endOf(index); ++i) pivots[i] += first;
  };
  auto apply = [&](int panel, int block) {
    const int first = panel * width;
    exchangeRows(columnsOf(block), pivots, first, endOf(panel));
    eliminate(columnsOf(panel).block(first, 0), columnsOf(block).block(first, 0));
  };
  const int panels = blocksOf(order, width);
  PanelSweep{panels, blocksOf(a.columns, width), std::ref(factor), std::ref(apply)}.perform(run);
  // Only now is nobody reading L, whose rows later panels have yet to exchange.
  if (panels > 1)
    run.forEach(panels - 1,
                [&](int block) { exchangeRows(columnsOf(block), pivots, endOf(block), order); });
  for (int i = 0; i < order; ++i)
    if (a(i, i) == T{}) return i + 1;
  return 0;
}

template <class T>
void solveLu(Run& run, cublasOperation_t operation, const Matrix<T>& a, const int* pivots,
             const Matrix<T>& b) {
  forEachTileOfSides(run, b, [&](const Matrix<T>& x) {
    auto solve = [&](char triangle, char diagonal) {
      solveTriangular(triangle, letterOf(operation), diagonal, a, x);
    };
    if (operation == CUBLAS_OP_N) {
      exchangeRows(x, pivots, 0, a.rows);
      solve('L', 'U');
      solve('U', 'N');
    } else {
      solve('U', 'N');
      solve('L', 'U');
      exchangeRows(x, pivots, 0, a.rows, -1);
    }
  });
}

#define HOSTWARP_INSTANTIATE(T)                        \
  template int factorLu(Run&, const Matrix<T>&, int*); \
  template void solveLu(Run&, cublasOperation_t, const Matrix<T>&, const int*, const Matrix<T>&)
HOSTWARP_INSTANTIATE(float);
HOSTWARP_INSTANTIATE(double);
HOSTWARP_INSTANTIATE(ComplexFloat);
HOSTWARP_INSTANTIATE(ComplexDouble);

namespace {

template <class T, class Pivot>
void submitFactor(SolverCall& call, int64_t m, int64_t n, void* address, int64_t lda, Pivot* ipiv) {
  call.needingInfo().size(1, m).size(2, n);
  call.failingWith(CUSOLVER_STATUS_SUCCESS).leading(4, lda, m);
  call.submit([ipiv, A = DeviceMatrix<T>(address, m, n, lda)](Run& run, int64_t) {
    const Matrix<T> a = A.update(run);
    if (!ipiv) return factorLu(run, a, nullptr);
    Pivot* const result = run.write(ipiv, contiguous(a.order()));
    const Scratch<int> pivots(a.order() + 1);
    const int info = factorLu(run, a, pivots.data());
    std::copy_n(pivots.data(), a.order(), result);
    return info;
  });
}

template <class T, class Pivot>
void submitSolve(SolverCall call, cublasOperation_t operation, int64_t n, int64_t sides,
                 const void* factors, int64_t lda, const Pivot* ipiv, void* right, int64_t ldb) {
  require(operation <= CUBLAS_OP_C && n >= 0 && sides >= 0);
  call.leading(SolverCall::kUnreported, std::min(lda, ldb), n);
  const DeviceMatrix<T> A(factors, n, n, lda), B(right, n, sides, ldb);
  call.submit([=](Run& run, int64_t) {
    const Scratch<int> pivots = ipiv ? loadPivots(run, ipiv, A.rows()) : Scratch<int>();
    solveLu(run, operation, A.read(run), pivots.data(), B.update(run));
    return 0;
  });
}

template <class T>
void getrf(cusolverDnHandle_t handle, int m, int n, T* A, int lda, T* work, int* ipiv, int* info) {
  submitFactor<T>(SolverCall(handle, info).workspace(work), m, n, A, lda, ipiv);
}
HOSTWARP_SIZED_SOLVER(getrf, getrf);

template <class T>
void getrs(cusolverDnHandle_t handle, cublasOperation_t trans, int n, int nrhs, const T* A, int lda,
           const int* ipiv, T* B, int ldb, int* info) {
  submitSolve<T>({handle, info}, trans, n, nrhs, A, lda, ipiv, B, ldb);
}
HOSTWARP_SOLVER(getrs, getrs);

template <class T>
void laswp(cusolverDnHandle_t handle, int n, T* A, int lda, int k1, int k2, const int* ipiv,
           int incx) {
  const SolverCall call(handle, nullptr);
  if (n <= 0 || k2 < k1 || incx == 0) return;
  require(k1 >= 1 && lda >= k2);
  call.submit([=](Run& run, int64_t) {
    const int count = k2 - k1 + 1;
    const int* const pivots = run.read(ipiv + (k1 - 1), strided(count, incx));
    for (int step = 0; step < count; ++step) {
      const int i = incx > 0 ? step : count - 1 - step;
      const int other = pivots[i * std::abs(int64_t{incx})];
      if (other < 1 || other > lda) run.fault("was given a pivot that is outside the matrix");
      blas::swap<T>(n, run.update(A + (k1 - 1 + i), strided(n, lda)), lda,
                    run.update(A + (other - 1), strided(n, lda)), lda);
    }
    return 0;
  });
}
HOSTWARP_SOLVER(laswp, laswp);

}  // namespace

HOSTWARP_FUNCTION(cusolverDnXgetrf_bufferSize, cusolverDnHandle_t handle, cusolverDnParams_t,
                  int64_t, int64_t, cudaDataType, const void*, int64_t, cudaDataType,
                  size_t* device, size_t* host) {
  giveSizes(handle, device, host);
}

HOSTWARP_FUNCTION(cusolverDnXgetrf, cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m,
                  int64_t n, cudaDataType typeA, void* A, int64_t lda, int64_t* ipiv, cudaDataType,
                  void* work, size_t, void*, size_t, int* info) {
  SolverCall call(handle, info, params);
  SolverTypes{{typeA}}.dispatch(
      [&]<class T>(T) { submitFactor<T>(call.workspace(work), m, n, A, lda, ipiv); });
}

HOSTWARP_FUNCTION(cusolverDnXgetrs, cusolverDnHandle_t handle, cusolverDnParams_t params,
                  cublasOperation_t trans, int64_t n, int64_t nrhs, cudaDataType typeA,
                  const void* A, int64_t lda, const int64_t* ipiv, cudaDataType typeB, void* B,
                  int64_t ldb, int* info) {
  const SolverCall call(handle, info, params);
  SolverTypes{{typeA, typeB}}.dispatch(
      [&]<class T>(T) { submitSolve<T>(call, trans, n, nrhs, A, lda, ipiv, B, ldb); });
}

}  // namespace hostwarp::libraries::cusolver
