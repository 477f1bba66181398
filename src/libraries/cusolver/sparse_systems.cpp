// The solvers of cusolverSp. The matrix is reordered into a band, which LAPACK
// factors: by Cholesky, or by LU with pivots, which also stands in for QR.
#include <cusolverSp.h>

#include "libraries/cusolver/band_order.h"
#include "libraries/cusolver/matrix.h"
#include "libraries/cusolver/routines.h"
#include "libraries/cusolver/solver_call.h"

namespace hostwarp::libraries::cusolver {
namespace {

using Streams = Handles<cudaStream_t, cusolverSpHandle_t, CUSOLVER_STATUS_NOT_INITIALIZED>;

struct QrAnalysis {};  // Each solve makes its own.
using QrAnalyses = Handles<QrAnalysis, csrqrInfo_t, CUSOLVER_STATUS_INVALID_VALUE>;

enum class DirectMethod { Lu, Cholesky };

// The arrays of a call, which lie on the device or, for the Host forms, on the host.
struct Memory {
  Run& run;
  bool isHost;

  template <class T>
  const T* read(const T* address, int64_t count) const {
    return isHost ? &onHost(address) : run.read(address, contiguous(count));
  }
  template <class T>
  T* write(T* address, int64_t count) const {
    return isHost ? &onHost(address) : run.write(address, contiguous(count));
  }
};

template <class T>
struct Csr {
  int n, count;
  cusparseMatDescr_t description;
  const T* values;
  const int *offsets, *columns;
  int rows = n;
};

template <class T>
struct Entries {
  int n;
  std::vector<std::pair<int, int>> positions;
  std::vector<T> values;
};

template <class T>
Entries<T> load(const Memory& memory, const Csr<T>& a, int base, DirectMethod method) {
  const int* const offsets = memory.read(a.offsets, a.rows + int64_t{1});
  const int* const columns = memory.read(a.columns, a.count);
  const T* const values = memory.read(a.values, a.count);
  auto within = [](int64_t index, int64_t end) {
    if (index < 0 || index >= end)
      fail(kStatuses.invalidValue, "an index of the matrix is out of range");
    return index;
  };
  Entries<T> entries{a.n, {}, {}};
  for (int i = 0; i < a.rows; ++i) {
    for (int64_t k = int64_t{offsets[i]} - base; k < int64_t{offsets[i + 1]} - base; ++k) {
      const int j = within(int64_t{columns[within(k, a.count)]} - base, a.n);
      if (method == DirectMethod::Cholesky && j > i) continue;
      entries.positions.emplace_back(i, j);
      entries.values.push_back(values[k]);
    }
  }
  return entries;
}

// The factors of a - shift * I.
template <class T>
class BandFactors {
 public:
  BandFactors(const Entries<T>& a, DirectMethod method, T shift = 0)
      : method_(method),
        order_(narrowBand(a.n, a.positions)),
        diagonal_(method == DirectMethod::Lu ? 2 * int64_t{order_.width} : 0),
        band_(lapackSize(diagonal_ + order_.width + 1), a.n),
        pivots_(a.n) {
    band_.forEachEntry(MatrixPart::All,
                       [&](T& entry, int i, int) { entry = i == diagonal_ ? -shift : 0; });
    for (size_t k = 0; k < a.values.size(); ++k) {
      const int i = order_.places[a.positions[k].first], j = order_.places[a.positions[k].second];
      if (method == DirectMethod::Cholesky && i < j) {
        band_(j - i, i) += conjugate(a.values[k]);
      } else {
        band_(diagonal_ + i - j, j) += a.values[k];
      }
    }
    const int width = order_.width;
    if (method == DirectMethod::Lu) {
      lapack::gbtrf<T>(a.n, a.n, width, width, band_.data, band_.ld, pivots_.data(), &failure_);
    } else {
      lapack::pbtrf<T>('L', a.n, width, band_.data, band_.ld, &failure_);
    }
  }

  // The first column whose pivot is no larger than the tolerance, or -1.
  int singularity(double tolerance) const {
    for (int j = 0; j < band_.columns; ++j) {
      const int place = order_.places[j];
      if (place + 1 == failure_ || std::abs(band_(diagonal_, place)) <= tolerance) return j;
    }
    return -1;
  }

  void solve(const T* b, T* x) const {
    const int n = band_.columns, width = order_.width;
    const OwnedMatrix<T> y(n, 1);
    for (int i = 0; i < n; ++i) y(order_.places[i], 0) = b[i];
    int unused = 0;
    if (method_ == DirectMethod::Lu) {
      lapack::gbtrs<T>('N', n, width, width, 1, band_.data, band_.ld, pivots_.data(), y.data, n,
                       &unused);
    } else if (failure_ == 0) {
      lapack::pbtrs<T>('L', n, width, 1, band_.data, band_.ld, y.data, n, &unused);
    } else {
      y.fillWithNan();
    }
    for (int i = 0; i < n; ++i) x[i] = y(order_.places[i], 0);
  }

 private:
  DirectMethod method_;
  BandOrder order_;
  int64_t diagonal_;  // The row of the band that holds it.
  OwnedMatrix<T> band_;
  Scratch<int> pivots_;
  int failure_ = 0;
};

// Checks the matrix, and returns its index base.
template <class T>
int baseOf(const Csr<T>& a) {
  require(a.n > 0 && a.rows >= a.n && a.count > 0 && a.description != nullptr);
  require(HOSTWARP_RUNTIME(cusparseGetMatType)(a.description) == CUSPARSE_MATRIX_TYPE_GENERAL,
          CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
  return HOSTWARP_RUNTIME(cusparseGetMatIndexBase)(a.description);
}

// Calls body(memory, entries) when the stream has come to it.
template <bool kIsHost, class T, class Body>
void withEntries(cusolverSpHandle_t handle, const Csr<T>& a, DirectMethod method, Body body) {
  const cudaStream_t stream = *Streams::get(handle);
  const int base = baseOf(a);
  auto work = [&](Run& run) {
    const Memory memory{run, kIsHost};
    body(memory, load(memory, a, base, method));
  };
  kIsHost ? runOnHost(work) : runAndWait(stream, work);
}

template <class T, DirectMethod kMethod, bool kIsHost>
void solveSystem(cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descr,
                 const T* values, const int* offsets, const int* columns, const T* b,
                 Real<T> tolerance, int reorder, T* x, int* singularity) {
  require(reorder >= 0 && reorder <= 3);
  requireOnHost(singularity);
  const Csr<T> a{n, nnz, descr, values, offsets, columns};
  withEntries<kIsHost>(handle, a, kMethod, [&](const Memory& memory, const Entries<T>& entries) {
    const BandFactors<T> factors(entries, kMethod);
    *singularity = factors.singularity(tolerance);
    const T* const right = memory.read(b, n);
    factors.solve(right, memory.write(x, n));
  });
}

// Inverse iteration, towards the eigenvalue that is nearest to the guess.
template <class T, bool kIsHost>
void findEigenvalue(cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descr,
                    const T* values, const int* offsets, const int* columns, T guess,
                    const T* start, int steps, Real<T> tolerance, T* mu, T* result) {
  const Csr<T> a{n, nnz, descr, values, offsets, columns};
  withEntries<kIsHost>(handle, a, DirectMethod::Lu,
                       [&](const Memory& memory, const Entries<T>& entries) {
                         const BandFactors<T> factors(entries, DirectMethod::Lu, guess);
                         const T* const first = memory.read(start, n);
                         std::vector<T> x(first, first + n), product;
                         T value = guess;
                         for (int step = 0; step < steps; ++step) {
                           factors.solve(x.data(), x.data());
                           blas::scal<T>(n, 1 / blas::nrm2<T>(n, x.data(), 1), x.data(), 1);
                           product.assign(n, 0);
                           for (size_t k = 0; k < entries.values.size(); ++k)
                             product[entries.positions[k].first] +=
                                 entries.values[k] * x[entries.positions[k].second];
                           value = 0;
                           for (int i = 0; i < n; ++i) value += conjugate(x[i]) * product[i];
                           blas::axpy<T>(n, -value, x.data(), 1, product.data(), 1);
                           if (!(blas::nrm2<T>(n, product.data(), 1) > tolerance)) break;
                         }
                         *memory.write(mu, 1) = value;
                         std::ranges::copy(x, memory.write(result, n));
                       });
}

// A tall matrix has no band, so its least squares are found as a dense one's.
template <class T>
void fit(const Entries<T>& entries, int rows, const T* b, T* x) {
  if (rows == entries.n) return BandFactors<T>(entries, DirectMethod::Lu).solve(b, x);
  const OwnedMatrix<T> a(rows, entries.n), y(Matrix<T>{const_cast<T*>(b), rows, 1, rows});
  a.forEachEntry(MatrixPart::All, [](T& entry, int, int) { entry = 0; });
  for (size_t k = 0; k < entries.values.size(); ++k)
    a(entries.positions[k].first, entries.positions[k].second) += entries.values[k];
  const int zero = lapack::withWorkspace<T>([&](auto... rest) {
    lapack::gels<T>('N', rows, a.columns, 1, a.data, a.ld, y.data, y.ld, rest...);
  });
  if (zero != 0) y.fillWithNan();
  std::copy_n(y.data, a.columns, x);
}

void analyseBatch(cusolverSpHandle_t handle, int m, int n, int nnz, cusparseMatDescr_t descr,
                  const int* offsets, const int* columns, csrqrInfo_t info) {
  Streams::get(handle);
  QrAnalyses::get(info);
  baseOf<float>({n, nnz, descr, nullptr, offsets, columns, m});
}

void sizeBatch(cusolverSpHandle_t handle, int m, int n, int nnz, cusparseMatDescr_t descr,
               const void*, const int* offsets, const int* columns, int batchSize, csrqrInfo_t info,
               size_t* internalBytes, size_t* bufferBytes) {
  analyseBatch(handle, m, n, nnz, descr, offsets, columns, info);
  require(batchSize > 0);
  onHost(internalBytes) = 0;
  onHost(bufferBytes) = kWorkspace;
}

template <class T>
void solveBatch(cusolverSpHandle_t handle, int m, int n, int nnz, cusparseMatDescr_t descr,
                const T* values, const int* offsets, const int* columns, const T* b, T* x,
                int batchSize, csrqrInfo_t info, void* buffer) {
  analyseBatch(handle, m, n, nnz, descr, offsets, columns, info);
  require(batchSize > 0 && buffer != nullptr);
  const Csr<T> first{n, nnz, descr, values, offsets, columns, m};
  submit(*Streams::get(handle), [=, base = baseOf(first)](Run& run) {
    run.forEach(batchSize, [&](int64_t i) {
      Csr<T> a = first;
      a.values += i * nnz;
      const T* const right = run.read(b + i * m, contiguous(m));
      fit(load({run, false}, a, base, DirectMethod::Lu), m, right,
          run.write(x + i * n, contiguous(n)));
    });
  });
}

}  // namespace

HOSTWARP_FUNCTION(cusolverSpCreateCsrqrInfo, csrqrInfo_t* info) {
  onHost(info) = QrAnalyses::create();
}
HOSTWARP_FUNCTION(cusolverSpDestroyCsrqrInfo, csrqrInfo_t info) { QrAnalyses::destroy(info); }
HOSTWARP_DEFINE(cusolverSpXcsrqrAnalysisBatched, analyseBatch);

HOSTWARP_FUNCTION(cusolverSpCreate, cusolverSpHandle_t* handle) {
  requireOnHost(handle);
  useDevice();
  *handle = Streams::create();
}

HOSTWARP_FUNCTION(cusolverSpDestroy, cusolverSpHandle_t handle) { Streams::destroy(handle); }

HOSTWARP_FUNCTION(cusolverSpSetStream, cusolverSpHandle_t handle, cudaStream_t stream) {
  *Streams::get(handle) = stream;
}

HOSTWARP_FUNCTION(cusolverSpGetStream, cusolverSpHandle_t handle, cudaStream_t* stream) {
  onHost(stream) = *Streams::get(handle);
}

#define HOSTWARP_SPARSE_SOLVERS(P, T)                                                           \
  HOSTWARP_DEFINE(cusolverSp##P##csrlsvqr, solveSystem<T, DirectMethod::Lu, false>);            \
  HOSTWARP_DEFINE(cusolverSp##P##csrlsvqrHost, solveSystem<T, DirectMethod::Lu, true>);         \
  HOSTWARP_DEFINE(cusolverSp##P##csrlsvluHost, solveSystem<T, DirectMethod::Lu, true>);         \
  HOSTWARP_DEFINE(cusolverSp##P##csrlsvchol, solveSystem<T, DirectMethod::Cholesky, false>);    \
  HOSTWARP_DEFINE(cusolverSp##P##csrlsvcholHost, solveSystem<T, DirectMethod::Cholesky, true>); \
  HOSTWARP_DEFINE(cusolverSp##P##csrqrBufferInfoBatched, sizeBatch);                            \
  HOSTWARP_DEFINE(cusolverSp##P##csrqrsvBatched, solveBatch<T>);                                \
  HOSTWARP_DEFINE(cusolverSp##P##csreigvsi, findEigenvalue<T, false>);                          \
  HOSTWARP_DEFINE(cusolverSp##P##csreigvsiHost, findEigenvalue<T, true>)
HOSTWARP_SPARSE_SOLVERS(S, float);
HOSTWARP_SPARSE_SOLVERS(D, double);
HOSTWARP_SPARSE_SOLVERS(C, ComplexFloat);
HOSTWARP_SPARSE_SOLVERS(Z, ComplexDouble);

}  // namespace hostwarp::libraries::cusolver
