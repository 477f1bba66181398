// Every form of the symmetric and Hermitian eigenproblem, by LAPACK's divide and conquer.
#include <optional>

#include "libraries/cusolver/routines.h"
#include "libraries/cusolver/solver_call.h"

namespace hostwarp::libraries::cusolver {
namespace {

// Which eigenvalues are wanted: all, those in (low, high], or those from first to last, from 1.
struct Selection {
  cusolverEigRange_t range;
  double low, high;
  int64_t first, last;

  // The position is that of `low`, and the other bounds follow it.
  void check(SolverCall& call, int position, int64_t n) const {
    if (range == CUSOLVER_EIG_RANGE_V) call.check(position + 1, n == 0 || low < high);
    if (range != CUSOLVER_EIG_RANGE_I) return;
    call.check(position + 2, first >= 1 && first <= std::max<int64_t>(n, 1));
    call.check(position + 3, last >= std::min(n, first) && last <= n);
  }
};

bool isRange(cusolverEigRange_t range) {
  return range >= CUSOLVER_EIG_RANGE_ALL && range <= CUSOLVER_EIG_RANGE_V;
}
bool isType(cusolverEigType_t type) {
  return type >= CUSOLVER_EIG_TYPE_1 && type <= CUSOLVER_EIG_TYPE_3;
}

template <class T>
struct Eigenproblem {
  cusolverEigMode_t job;
  cublasFillMode_t fill;
  DeviceMatrix<T> A;
  DeviceMatrix<Real<T>> W;
  // Of a generalised problem.
  std::optional<cusolverEigType_t> type = {};
  DeviceMatrix<T> B = {};

  Eigenproblem(cusolverEigMode_t job, cublasFillMode_t fill, int64_t n, void* a, int64_t lda,
               void* w)
      : job(job), fill(fill), A(a, n, n, lda), W(w, n) {
    if (job == CUSOLVER_EIG_MODE_VECTOR) requireRoomForVectors(n);
  }

  Eigenproblem generalised(cusolverEigType_t how, void* b, int64_t ldb) && {
    type = how;
    B = {b, A.rows(), A.rows(), ldb};
    return *this;
  }

  Eigenproblem inBatch(int64_t index) const {
    Eigenproblem other = *this;
    other.A = A.inBatch(index);
    other.W = W.inBatch(index);
    return other;
  }

  struct Solution {
    Matrix<T> vectors;
    Matrix<Real<T>> values;
    int info;  // Up to n if it did not converge, and above n if B is not positive definite.
  };

  Solution solve(Run& run) const {
    const bool wantsVectors = job == CUSOLVER_EIG_MODE_VECTOR;
    const MatrixPart part = partOf(fill);
    const Matrix<T> a = wantsVectors ? A.replace(run, part) : A.update(run, part),
                    b = B.update(run, part);
    const Matrix<Real<T>> w = W.write(run);
    const int info = a.empty()                              ? 0
                     : a.isFinite(part) && b.isFinite(part) ? decompose(a, b, w.data)
                                                            : 1;
    if (info != 0) w.fillWithNan(), a.fillWithNan(wantsVectors ? MatrixPart::All : part);
    return {wantsVectors ? a : Matrix<T>{}, w, info};
  }

  // Moves the wanted pairs to the front.
  template <class Count>
  int solveForSome(Run& run, const Selection& wanted, Count& count) const {
    const auto [vectors, values, info] = solve(run);
    Real<T>*const all = values.data, *begin = all, *end = all + values.rows;
    if (wanted.range == CUSOLVER_EIG_RANGE_I && all) {
      begin = all + wanted.first - 1;
      end = all + wanted.last;
    } else if (wanted.range == CUSOLVER_EIG_RANGE_V) {
      begin = std::upper_bound(begin, end, wanted.low);
      end = std::upper_bound(begin, end, wanted.high);
    }
    count = end - begin;
    if (begin == all) return info;
    std::copy(begin, end, all);
    if (!vectors.empty())
      vectors.block(0, 0, vectors.rows, count).assign(vectors.block(0, begin - all));
    return info;
  }

  int solveAsJacobi(Run& run, double* errorBound = nullptr) const {
    const auto [vectors, values, info] = solve(run);
    const int n = values.rows;
    if (errorBound && n > 0)
      *errorBound =
          std::numeric_limits<Real<T>>::epsilon() * std::max(-values(0, 0), values(n - 1, 0));
    return info == 0 ? 0 : info > n ? info - n : n + 1;
  }

 private:
  int decompose(const Matrix<T>& a, const Matrix<T>& b, Real<T>* w) const {
    const uint64_t n = a.rows, integerCount = 3 + 5 * n;
    const uint64_t realCount =
        kIsComplex<T> && job == CUSOLVER_EIG_MODE_VECTOR ? 1 + 5 * n + 2 * n * n : n + 1;
    const Scratch<int> integers(integerCount);
    const Scratch<Real<T>> reals(realCount);
    return lapack::withWorkspace<T>([&](T* work, int size, int* info) {
      auto call = [&](auto... more) {
        const char jobz = "NV"[job], uplo = letterOf(fill);
        if (!type)
          return lapack::heevd<T>(jobz, uplo, n, a.data, a.ld, w, work, size, more..., info);
        lapack::hegvd<T>(int{*type}, jobz, uplo, n, a.data, a.ld, b.data, b.ld, w, work, size,
                         more..., info);
      };
      if constexpr (kIsComplex<T>) {
        call(reals.data(), lapackSize(realCount), integers.data(), integerCount);
      } else {
        call(integers.data(), integerCount);
      }
    });
  }
};

// The checks of the forms whose arguments begin with jobz, uplo, n, A and lda.
SolverCall checked(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n,
                   int lda, int* info) {
  return SolverCall(handle, info).binary(1, jobz).binary(2, uplo).size(3, n).leading(5, lda, n);
}

// The same for itype, jobz, uplo, n, A, lda, B and ldb.
SolverCall checked(cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz,
                   cublasFillMode_t uplo, int n, int lda, int ldb, const void* work, int* info) {
  SolverCall call(handle, info);
  call.needingInfo().check(1, isType(itype)).binary(2, jobz).binary(3, uplo).size(4, n);
  return call.leading(6, lda, n).leading(8, ldb, n).check(SolverCall::kUnreported, work != nullptr);
}

template <class T>
void runAsJacobi(const SolverCall& call, const Eigenproblem<T>& problem, syevjInfo_t params) {
  JacobiReport& report = *JacobiReports<syevjInfo_t>::get(params) = {.sweeps = 1};
  call.runAndWait([&](Run& run, int64_t) { return problem.solveAsJacobi(run, &report.residual); });
}

template <class T>
void runForAll(const SolverCall& call, const Eigenproblem<T>& problem) {
  call.runAndWait([&](Run& run, int64_t) { return problem.solve(run).info; });
}

template <class T, class Count>
void runForSome(const SolverCall& call, const Eigenproblem<T>& problem, const Selection& wanted,
                Count* found) {
  call.runAndWait([&, &count = onHost(found)](Run& run, int64_t) {
    return problem.solveForSome(run, wanted, count);
  });
}

template <class T>
void heevd(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, T* A,
           int lda, Real<T>* W, T* work, int, int* info) {
  SolverCall call = checked(handle, jobz, uplo, n, lda, info);
  require(work != nullptr);
  runForAll<T>(call.workspace(work), {jobz, uplo, n, A, lda, W});
}
HOSTWARP_SIZED_SOLVER(syevd, heevd, 3);

template <class T>
void heevj(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, T* A,
           int lda, Real<T>* W, T* work, int, int* info, syevjInfo_t params) {
  SolverCall call = checked(handle, jobz, uplo, n, lda, info);
  runAsJacobi<T>(call.needingInfo().check(7, work != nullptr).workspace(work),
                 {jobz, uplo, n, A, lda, W}, params);
}
HOSTWARP_SIZED_SOLVER(syevj, heevj, 3);

template <class T>
void heevjBatched(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n,
                  T* A, int lda, Real<T>* W, T* work, int, int* info, syevjInfo_t params,
                  int batchSize) {
  SolverCall call = checked(handle, jobz, uplo, n, lda, info);
  call.needingInfo().check(7, work != nullptr).workspace(work);
  JacobiReports<syevjInfo_t>::get(params)->isBatched = true;
  const Eigenproblem<T> first(jobz, uplo, n, A, lda, W);
  call.submit([=](Run& run, int64_t i) { return first.inBatch(i).solveAsJacobi(run); }, batchSize);
}
HOSTWARP_SIZED_SOLVER(syevjBatched, heevjBatched, 3, 9);

template <class T>
void heevdx(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cusolverEigRange_t range,
            cublasFillMode_t uplo, int n, T* A, int lda, Real<T> vl, Real<T> vu, int il, int iu,
            int* meig, Real<T>* W, T* work, int, int* info) {
  SolverCall call(handle, info);
  const Selection wanted{range, vl, vu, il, iu};
  wanted.check(
      call.binary(1, jobz).check(2, isRange(range)).binary(3, uplo).size(4, n).leading(6, lda, n),
      7, n);
  require(work != nullptr);
  runForSome<T>(call.workspace(work), {jobz, uplo, n, A, lda, W}, wanted, meig);
}
HOSTWARP_SIZED_SOLVER(syevdx, heevdx, 4);

template <class T>
void hegvd(cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz,
           cublasFillMode_t uplo, int n, T* A, int lda, T* B, int ldb, Real<T>* W, T* work, int,
           int* info) {
  SolverCall call = checked(handle, itype, jobz, uplo, n, lda, ldb, work, info);
  runForAll(call.workspace(work),
            Eigenproblem<T>(jobz, uplo, n, A, lda, W).generalised(itype, B, ldb));
}
HOSTWARP_SIZED_SOLVER(sygvd, hegvd, 3, 4);

template <class T>
void hegvj(cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz,
           cublasFillMode_t uplo, int n, T* A, int lda, T* B, int ldb, Real<T>* W, T* work, int,
           int* info, syevjInfo_t params) {
  SolverCall call = checked(handle, itype, jobz, uplo, n, lda, ldb, work, info);
  runAsJacobi(call.workspace(work),
              Eigenproblem<T>(jobz, uplo, n, A, lda, W).generalised(itype, B, ldb), params);
}
HOSTWARP_SIZED_SOLVER(sygvj, hegvj, 3, 4, 6);

template <class T>
void hegvdx(cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz,
            cusolverEigRange_t range, cublasFillMode_t uplo, int n, T* A, int lda, T* B, int ldb,
            Real<T> vl, Real<T> vu, int il, int iu, int* meig, Real<T>* W, T* work, int,
            int* info) {
  SolverCall call(handle, info);
  const Selection wanted{range, vl, vu, il, iu};
  call.needingInfo()
      .check(1, isType(itype))
      .binary(2, jobz)
      .check(3, isRange(range))
      .binary(4, uplo);
  wanted.check(call.size(5, n).leading(7, lda, n).leading(9, ldb, n), 10, n);
  require(work != nullptr);
  runForSome(call.workspace(work),
             Eigenproblem<T>(jobz, uplo, n, A, lda, W).generalised(itype, B, ldb), wanted, meig);
}
HOSTWARP_SIZED_SOLVER(sygvdx, hegvdx, 4, 5, 7);

}  // namespace

HOSTWARP_FUNCTION(cusolverDnXsyevd_bufferSize, cusolverDnHandle_t handle, cusolverDnParams_t,
                  cusolverEigMode_t, cublasFillMode_t, int64_t, cudaDataType typeA, const void*,
                  int64_t, cudaDataType typeW, const void*, cudaDataType computeType,
                  size_t* device, size_t* host) {
  giveSizes(handle, device, host);
  SolverTypes{{typeA, computeType}, {typeW}}.check();
}

HOSTWARP_FUNCTION(cusolverDnXsyevd, cusolverDnHandle_t handle, cusolverDnParams_t params,
                  cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n, cudaDataType typeA,
                  void* A, int64_t lda, cudaDataType typeW, void* W, cudaDataType computeType,
                  void* work, size_t, void*, size_t, int* info) {
  SolverCall call(handle, info, params);
  call.binary(2, jobz).binary(3, uplo).size(4, n).leading(7, lda, n).workspace(work);
  SolverTypes{{typeA, computeType}, {typeW}}.dispatch(
      [&]<class T>(T) { runForAll<T>(call, {jobz, uplo, n, A, lda, W}); });
}

HOSTWARP_FUNCTION(cusolverDnXsyevBatched_bufferSize, cusolverDnHandle_t handle, cusolverDnParams_t,
                  cusolverEigMode_t, cublasFillMode_t, int64_t, cudaDataType typeA, const void*,
                  int64_t, cudaDataType typeW, const void*, cudaDataType computeType,
                  size_t* device, size_t* host, int64_t) {
  giveSizes(handle, device, host);
  SolverTypes{{typeA, computeType}, {typeW}}.check();
}

HOSTWARP_FUNCTION(cusolverDnXsyevBatched, cusolverDnHandle_t handle, cusolverDnParams_t params,
                  cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n, cudaDataType typeA,
                  void* A, int64_t lda, cudaDataType typeW, void* W, cudaDataType computeType,
                  void* work, size_t, void*, size_t, int* info, int64_t batchSize) {
  SolverCall call(handle, info, params);
  call.needingInfo().binary(2, jobz).binary(3, uplo).size(4, n).leading(7, lda, n).check(
      16, batchSize > 0);
  SolverTypes{{typeA, computeType}, {typeW}}.dispatch([&]<class T>(T) {
    const Eigenproblem<T> first(jobz, uplo, n, A, lda, W);
    call.workspace(work).submit(
        [=](Run& run, int64_t i) { return first.inBatch(i).solve(run).info; }, batchSize);
  });
}

HOSTWARP_FUNCTION(cusolverDnXsyevdx_bufferSize, cusolverDnHandle_t handle, cusolverDnParams_t,
                  cusolverEigMode_t, cusolverEigRange_t, cublasFillMode_t, int64_t,
                  cudaDataType typeA, const void*, int64_t, void*, void*, int64_t, int64_t,
                  int64_t*, cudaDataType typeW, const void*, cudaDataType computeType,
                  size_t* device, size_t* host) {
  giveSizes(handle, device, host);
  SolverTypes{{typeA, computeType}, {typeW}}.check();
}

HOSTWARP_FUNCTION(cusolverDnXsyevdx, cusolverDnHandle_t handle, cusolverDnParams_t params,
                  cusolverEigMode_t jobz, cusolverEigRange_t range, cublasFillMode_t uplo,
                  int64_t n, cudaDataType typeA, void* A, int64_t lda, void* vl, void* vu,
                  int64_t il, int64_t iu, int64_t* meig, cudaDataType typeW, void* W,
                  cudaDataType computeType, void* work, size_t, void*, size_t, int* info) {
  SolverCall call(handle, info, params);
  call.binary(2, jobz).check(3, isRange(range)).binary(4, uplo).size(5, n).leading(8, lda, n);
  SolverTypes{{typeA, computeType}, {typeW}}.dispatch([&]<class T>(T) {
    auto bound = [&](void* value) {
      return range == CUSOLVER_EIG_RANGE_V ? onHost(static_cast<Real<T>*>(value)) : 0;
    };
    const Selection wanted{range, bound(vl), bound(vu), il, iu};
    wanted.check(call, 9, n);
    runForSome<T>(call.workspace(work), {jobz, uplo, n, A, lda, W}, wanted, meig);
  });
}

}  // namespace hostwarp::libraries::cusolver
