// geqrf, and the functions that form or apply its Q.
#include "libraries/cusolver/panel_sweep.h"
#include "libraries/cusolver/routines.h"
#include "libraries/cusolver/solver_call.h"
#include "libraries/cusolver/substitution.h"

namespace hostwarp::libraries::cusolver {
namespace {

// Multiplies c by the product of the reflectors v, or its adjoint. t is their triangular factor.
template <class T>
void reflect(char side, char operation, const Matrix<T>& v, const Matrix<T>& t,
             const Matrix<T>& c) {
  if (c.empty()) return;
  const OwnedMatrix<T> work(side == 'L' ? c.columns : c.rows, v.columns);
  lapack::larfb<T>(side, operation, 'F', 'C', c.rows, c.columns, v.columns, v.data, v.ld, t.data,
                   t.ld, c.data, c.ld, work.data, work.ld);
}

template <class T>
constexpr char kAdjoint = kIsComplex<T> ? 'C' : 'T';

int reflectorsPerPanel(int count) { return count < 1024 ? 32 : 96; }

template <class T>
void factorQr(Run& run, const Matrix<T>& a, T* tau) {
  if (a.empty()) return;
  const int order = a.order(), width = reflectorsPerPanel(order);
  if (a.columns <= 2 * width && a.rows <= 8 * width) {
    lapack::withWorkspace<T>(
        [&](auto... rest) { lapack::geqrf<T>(a.rows, a.columns, a.data, a.ld, tau, rest...); });
    return;
  }
  const OwnedMatrix<T> factors(width, order);
  auto reflectorsOf = [&](int first) {
    return a.block(first, first, a.rows, std::min(width, order - first));
  };
  auto reflectColumns = [&](int first, int column, int count) {
    reflect('L', kAdjoint<T>, reflectorsOf(first), factors.block(0, first),
            a.block(first, column, a.rows, count));
  };
  auto factor = [&](int panel) {
    const int first = panel * width;
    const Matrix<T> v = reflectorsOf(first);
    int unused = 0;
    lapack::geqrt3<T>(v.rows, v.columns, v.data, v.ld, factors.at(0, first), factors.ld, &unused);
    for (int i = 0; i < v.columns; ++i) tau[first + i] = factors(i, first + i);
    reflectColumns(first, first + v.columns,
                   width - v.columns);  // The rest of a wide matrix's block.
  };
  auto apply = [&](int panel, int block) { reflectColumns(panel * width, block * width, width); };
  PanelSweep{blocksOf(order, width), blocksOf(a.columns, width), std::ref(factor), std::ref(apply)}
      .perform(run);
}

// The Q that geqrf has left, in panels that many workers can apply at once.
template <class T>
class Reflectors {
 public:
  Reflectors(Run& run, const Matrix<T>& stored, const T* tau)
      : vectors_(stored.rows, stored.columns),
        width_(reflectorsPerPanel(stored.columns)),
        panels_(blocksOf(stored.columns, width_)),
        factors_(width_, stored.columns) {
    run.forEach(panels_, [&](int panel) {
      const int first = panel * width_;
      const Matrix<T> v = vectorsOf(first);
      v.assign(stored.block(first, first));
      lapack::larft<T>('F', 'C', v.rows, v.columns, v.data, v.ld, tau + first,
                       factors_.at(0, first), factors_.ld);
    });
  }

  // Leaves out the reflectors from `end` on.
  void apply(char side, char operation, const Matrix<T>& c, int end = INT_MAX) const {
    const int count = std::min(panels_, blocksOf(end, width_));
    const bool ascends = (side == 'L') != (operation == 'N');
    for (int step = 0; step < count; ++step) {
      const int first = (ascends ? step : count - 1 - step) * width_;
      reflect(side, operation, vectorsOf(first), factors_.block(0, first),
              side == 'L' ? c.block(first, 0) : c.block(0, first));
    }
  }

 private:
  Matrix<T> vectorsOf(int first) const { return vectors_.block(first, first, INT_MAX, width_); }

  OwnedMatrix<T> vectors_;
  int width_, panels_;
  OwnedMatrix<T> factors_;
};

template <class T>
void submitFactor(SolverCall& call, int64_t m, int64_t n, void* address, int64_t lda,
                  void* scales) {
  call.size(1, m).size(2, n).leading(4, lda, m);
  const DeviceMatrix<T> A(address, m, n, lda), tau(scales, std::min(m, n));
  call.submit([=](Run& run, int64_t) {
    factorQr(run, A.update(run), tau.write(run).data);
    return 0;
  });
}

template <class T>
void geqrf(cusolverDnHandle_t handle, int m, int n, T* A, int lda, T* tau, T* work, int,
           int* info) {
  submitFactor<T>(SolverCall(handle, info).workspace(work), m, n, A, lda, tau);
}
HOSTWARP_SIZED_SOLVER(geqrf, geqrf);

template <class T>
void ungqr(cusolverDnHandle_t handle, int m, int n, int k, T* A, int lda, const T* tau, T* work,
           int, int* info) {
  SolverCall call(handle, info);
  call.size(1, m).check(2, n >= 0 && n <= m).check(3, k >= 0 && k <= n).leading(5, lda, m);
  require(work != nullptr);
  call.workspace(work).submit([=](Run& run, int64_t) {
    DeviceMatrix<T>(A, m, k, lda).read(run, MatrixPart::StrictLower);
    const Matrix<T> q = DeviceMatrix<T>(A, m, n, lda).write(run);
    const Reflectors<T> reflectors(run, q.block(0, 0, m, k), run.read(tau, contiguous(k)));
    forEachTileOfSides(run, q, [&](const Matrix<T>& tile) {
      const int first = (tile.data - q.data) / q.ld;
      tile.forEachEntry(MatrixPart::All, [&](T& entry, int i, int j) { entry = i == first + j; });
      // A later reflector leaves these columns of the identity alone.
      reflectors.apply('L', 'N', tile, first + tile.columns);
    });
    return 0;
  });
}
HOSTWARP_SIZED_SOLVER(orgqr, ungqr);

template <class T>
void unmqr(cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t trans, int m, int n,
           int k, const T* A, int lda, const T* tau, T* C, int ldc, T* work, int, int* info) {
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  SolverCall call(handle, info);
  call.binary(1, side).check(2, isUnitaryOperation<T>(trans)).size(3, m).size(4, n);
  call.check(5, k >= 0 && k <= order).leading(7, lda, order).leading(10, ldc, m);
  require(work != nullptr);
  call.workspace(work).submit([=](Run& run, int64_t) {
    const Matrix<T> c = DeviceMatrix<T>(C, m, n, ldc).update(run);
    if (c.empty() || k == 0) return 0;
    // The footprint of a 1 x 1 matrix is empty, but its diagonal gets copied.
    const Matrix<T> stored{const_cast<T*>(run.locate(A, matrix(order, k, lda))), order, k, lda};
    DeviceMatrix<T>(A, order, k, lda).read(run, MatrixPart::StrictLower);
    const Reflectors<T> reflectors(run, stored, run.read(tau, contiguous(k)));
    run.forEach(blocksOf(side == CUBLAS_SIDE_LEFT ? n : m, kSidesPerTile), [&](int tile) {
      const int first = tile * kSidesPerTile;
      reflectors.apply(letterOf(side), letterOf(trans),
                       side == CUBLAS_SIDE_LEFT ? c.block(0, first, m, kSidesPerTile)
                                                : c.block(first, 0, kSidesPerTile));
    });
    return 0;
  });
}
HOSTWARP_SIZED_SOLVER(ormqr, unmqr);

}  // namespace

HOSTWARP_FUNCTION(cusolverDnXgeqrf_bufferSize, cusolverDnHandle_t handle, cusolverDnParams_t,
                  int64_t, int64_t, cudaDataType typeA, const void*, int64_t, cudaDataType typeTau,
                  const void*, cudaDataType computeType, size_t* device, size_t* host) {
  giveSizes(handle, device, host);
  SolverTypes{{typeA, typeTau, computeType}}.check();
}

HOSTWARP_FUNCTION(cusolverDnXgeqrf, cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m,
                  int64_t n, cudaDataType typeA, void* A, int64_t lda, cudaDataType typeTau,
                  void* tau, cudaDataType computeType, void* work, size_t, void*, size_t,
                  int* info) {
  SolverCall call(handle, info, params);
  SolverTypes{{typeA, typeTau, computeType}}.dispatch(
      [&]<class T>(T) { submitFactor<T>(call.workspace(work), m, n, A, lda, tau); });
}

HOSTWARP_FUNCTION(cusolverDnXlarft_bufferSize, cusolverDnHandle_t handle, cusolverDnParams_t,
                  cusolverDirectMode_t, cusolverStorevMode_t, int64_t, int64_t, cudaDataType typeV,
                  const void*, int64_t, cudaDataType typeTau, const void*, cudaDataType typeT,
                  void*, int64_t, cudaDataType computeType, size_t* device, size_t* host) {
  giveSizes(handle, device, host);
  SolverTypes{{typeV, typeTau, typeT, computeType}}.check();
}

HOSTWARP_FUNCTION(cusolverDnXlarft, cusolverDnHandle_t handle, cusolverDnParams_t params,
                  cusolverDirectMode_t direct, cusolverStorevMode_t storev, int64_t n, int64_t k,
                  cudaDataType typeV, const void* V, int64_t ldv, cudaDataType typeTau,
                  const void* tau, cudaDataType typeT, void* factor, int64_t ldt,
                  cudaDataType computeType, void* work, size_t, void*, size_t) {
  SolverCall call(handle, nullptr, params);
  require(direct <= CUBLAS_DIRECT_BACKWARD && storev == CUBLAS_STOREV_COLUMNWISE);
  require(n > 0 && k >= 0 && k <= n && ldv >= n && ldt >= k);
  SolverTypes{{typeV, typeTau, typeT, computeType}}.dispatch([&]<class T>(T) {
    const DeviceMatrix<T> vectors(V, n, k, ldv), scales(tau, k), result(factor, k, k, ldt);
    call.workspace(work).submit([=](Run& run, int64_t) {
      const Matrix<T> v = vectors.read(run), t = result.write(run);
      t.forEachEntry(MatrixPart::All, [](T& entry, int, int) { entry = 0; });
      lapack::larft<T>("FB"[direct], 'C', v.rows, v.columns, v.data, v.ld, scales.read(run).data,
                       t.data, t.ld);
      return 0;
    });
  });
}

}  // namespace hostwarp::libraries::cusolver
