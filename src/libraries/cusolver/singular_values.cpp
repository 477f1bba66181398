// Every form of the singular value decomposition, by LAPACK's divide and conquer.
#include "libraries/cusolver/routines.h"
#include "libraries/cusolver/solver_call.h"

namespace hostwarp::libraries::cusolver {
namespace {

// A problem, and where its results go. The shapes of S, U and V say how much is wanted.
template <class T>
struct Svd {
  DeviceMatrix<T> A;
  DeviceMatrix<Real<T>> S;
  DeviceMatrix<T> U = {}, V = {};
  bool wantsAdjointOfV = false;

  // Returns whether it converged, which it cannot if A holds a NaN or an infinity.
  bool solve(Run& run, double* errorBound = nullptr) const {
    const OwnedMatrix<T> a(A.read(run));
    if (a.empty()) return true;
    const int k = a.order(),
              vectors = std::max(U.columns(), wantsAdjointOfV ? V.rows() : V.columns());
    const char job = vectors == 0 ? 'N' : vectors > k ? 'A' : 'S';
    if (job != 'N') requireRoomForVectors(k);
    auto countFor = [&](int size) { return job == 'N' ? 0 : job == 'A' ? size : k; };
    const OwnedMatrix<T> u(a.rows, countFor(a.rows)), vh(countFor(a.columns), a.columns);
    const OwnedMatrix<Real<T>> s(k, 1);
    const bool converged = a.isFinite() && decompose(job, a, s.data, u, vh) == 0;
    if (!converged) s.fillWithNan(), u.fillWithNan(), vh.fillWithNan();
    if (errorBound) *errorBound = std::numeric_limits<Real<T>>::epsilon() * s(0, 0);
    S.write(run).assign(s);
    U.write(run).assign(u);
    V.write(run).forEachEntry(MatrixPart::All, [&](T& entry, int i, int j) {
      entry = wantsAdjointOfV ? vh(i, j) : conjugate(vh(j, i));
    });
    return converged;
  }

  // The devInfo of the Jacobi methods.
  int solveAsJacobi(Run& run, double* errorBound = nullptr) const {
    return solve(run, errorBound) ? 0 : std::min(A.rows(), A.columns()) + 1;
  }

 private:
  static int decompose(char job, const Matrix<T>& a, Real<T>* s, const Matrix<T>& u,
                       const Matrix<T>& vh) {
    const uint64_t k = a.order(), longer = std::max(a.rows, a.columns);
    const Scratch<int> integers(8 * k);
    const Scratch<Real<T>> reals(
        !kIsComplex<T> || job == 'N' ? 7 * k : k * std::max(5 * k + 7, 2 * longer + 2 * k + 1));
    return lapack::withWorkspace<T>([&](T* work, int size, int* info) {
      auto call = [&](auto... more) {
        lapack::gesdd<T>(job, a.rows, a.columns, a.data, a.ld, s, u.data, u.ld, vh.data, vh.ld,
                         work, size, more..., info);
      };
      if constexpr (kIsComplex<T>) {
        call(reals.data(), integers.data());
      } else {
        call(integers.data());
      }
    });
  }
};

// The arguments of the forms that return V itself.
struct Arrays {
  int64_t m, n;
  const void* A;
  int64_t lda;
  void *S, *U;
  int64_t ldu;
  void* V;
  int64_t ldv;

  // With that many singular values, and columns of U and V.
  template <class T>
  Svd<T> problem(int64_t values, int64_t left, int64_t right) const {
    return {{A, m, n, lda}, {S, values}, {U, m, left, ldu}, {V, n, right, ldv}};
  }
  template <class T>
  Svd<T> problem(cusolverEigMode_t job, bool isEconomic) const {
    const int64_t k = std::min(m, n);
    if (job == CUSOLVER_EIG_MODE_NOVECTOR) return problem<T>(k, 0, 0);
    return problem<T>(k, isEconomic ? k : m, isEconomic ? k : n);
  }

  // For the forms in which m is the given argument, and the others follow it.
  void check(SolverCall& call, int first) const {
    call.size(first, m).size(first + 1, n).leading(first + 3, lda, m);
    call.leading(first + 6, ldu, m).leading(first + 8, ldv, n);
  }
};

template <class T>
void solveWithJobs(SolverCall& call, char jobu, char jobvt, const Arrays& arrays) {
  const auto [m, n, A, lda, S, U, ldu, VT, ldvt] = arrays;
  auto isJob = [](char job) {
    return std::string_view("ASON").find(job) != std::string_view::npos;
  };
  auto isApart = [](char job) { return job == 'A' || job == 'S'; };
  call.check(1, isJob(jobu)).check(2, isJob(jobvt) && (jobu != 'O' || jobvt != 'O'));
  call.size(3, m).size(4, n).leading(6, lda, m).leading(9, ldu, isApart(jobu) ? m : 1);
  call.leading(11, ldvt, jobvt == 'A' ? n : jobvt == 'S' ? std::min(m, n) : 1);
  require(m >= n || m == 0);
  Svd<T> svd{.A = {A, m, n, lda}, .S = {S, n}, .wantsAdjointOfV = true};
  if (jobu != 'N') svd.U = jobu == 'O' ? svd.A : DeviceMatrix<T>(U, m, jobu == 'A' ? m : n, ldu);
  if (jobvt != 'N')
    svd.V = jobvt == 'O' ? DeviceMatrix<T>(A, n, n, lda) : DeviceMatrix<T>(VT, n, n, ldvt);
  call.runAndWait([&](Run& run, int64_t) { return svd.solve(run) ? 0 : svd.A.columns(); });
}

template <class T>
void gesvd(cusolverDnHandle_t handle, signed char jobu, signed char jobvt, int m, int n, T* A,
           int lda, Real<T>* S, T* U, int ldu, T* VT, int ldvt, T* work, int, Real<T>*, int* info) {
  solveWithJobs<T>(SolverCall(handle, info).workspace(work), jobu, jobvt,
                   {m, n, A, lda, S, U, ldu, VT, ldvt});
}
HOSTWARP_SIZED_SOLVER(gesvd, gesvd);

template <class T>
void gesvdj(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int econ, int m, int n, T* A,
            int lda, Real<T>* S, T* U, int ldu, T* V, int ldv, T* work, int, int* info,
            gesvdjInfo_t params) {
  SolverCall call(handle, info);
  const Arrays arrays{m, n, A, lda, S, U, ldu, V, ldv};
  arrays.check(call.binary(1, jobz), 3);
  JacobiReport& report = *JacobiReports<gesvdjInfo_t>::get(params) = {.sweeps = 1};
  call.check(12, work != nullptr).workspace(work).runAndWait([&](Run& run, int64_t) {
    return arrays.problem<T>(jobz, econ).solveAsJacobi(run, &report.residual);
  });
}
HOSTWARP_SIZED_SOLVER(gesvdj, gesvdj, 3, 4);

template <class T>
void gesvdjBatched(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int m, int n, T* A, int lda,
                   Real<T>* S, T* U, int ldu, T* V, int ldv, T* work, int lwork, int* info,
                   gesvdjInfo_t params, int batchSize) {
  constexpr int kLargest = 32;
  SolverCall call(handle, info);
  const Arrays arrays{m, n, A, lda, S, U, ldu, V, ldv};
  arrays.check(call.needingInfo().binary(1, jobz).check(2, m <= kLargest).check(3, n <= kLargest),
               2);
  call.check(11, work != nullptr)
      .check(12, lwork >= kWorkspace)
      .size(15, batchSize)
      .workspace(work);
  JacobiReports<gesvdjInfo_t>::get(params)->isBatched = true;
  call.submit(
      [first = arrays.problem<T>(jobz, false)](Run& run, int64_t i) {
        return Svd<T>{first.A.inBatch(i), first.S.inBatch(i), first.U.inBatch(i),
                      first.V.inBatch(i)}
            .solveAsJacobi(run);
      },
      batchSize);
}
HOSTWARP_SIZED_SOLVER(gesvdjBatched, gesvdjBatched);

template <class T>
void gesvdaStridedBatched(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int rank, int m, int n,
                          const T* A, int lda, int64_t strideA, Real<T>* S, int64_t strideS, T* U,
                          int ldu, int64_t strideU, T* V, int ldv, int64_t strideV, T* work,
                          int lwork, int* info, double* residuals, int batchSize) {
  SolverCall call(handle, info);
  call.needingInfo().binary(1, jobz).check(2, rank >= 0 && rank <= n).check(3, m >= n);
  call.leading(6, lda, m).check(7, strideA >= int64_t{lda} * n).check(9, strideS >= rank);
  call.leading(11, ldu, m).check(12, strideU >= int64_t{ldu} * rank && work != nullptr);
  call.leading(14, ldv, n).check(15, strideV >= int64_t{ldv} * rank);
  call.check(17, lwork >= kWorkspace).size(20, batchSize).workspace(work);
  if (residuals) requireOnHost(residuals);
  const int vectors = jobz == CUSOLVER_EIG_MODE_VECTOR ? rank : 0;
  const Svd<T> first = Arrays{m, n, A, lda, S, U, ldu, V, ldv}.problem<T>(rank, vectors, vectors);
  call.runAndWait(
      [&](Run& run, int64_t i) {
        const Svd<T> svd{first.A.advanced(i * strideA), first.S.advanced(i * strideS),
                         first.U.advanced(i * strideU), first.V.advanced(i * strideV)};
        return svd.solveAsJacobi(run, residuals ? residuals + i : nullptr);
      },
      batchSize);
}
HOSTWARP_SIZED_SOLVER(gesvdaStridedBatched, gesvdaStridedBatched);

// A randomised method finds k triplets, and samples p more.
void checkSampling(SolverCall& call, char jobu, char jobv, int64_t k, int64_t p, int64_t steps,
                   const Arrays& arrays) {
  auto isJob = [](char job) { return std::toupper(job) == 'S' || std::toupper(job) == 'N'; };
  const int64_t order = std::min(arrays.m, arrays.n);
  call.check(2, isJob(jobu))
      .check(3, isJob(jobv))
      .size(6, k)
      .check(7, p >= 0 && k <= order && p <= order - k)
      .size(8, steps);
  call.leading(16, arrays.ldu, arrays.m)
      .leading(19, arrays.ldv, arrays.n)
      .leading(11, arrays.lda, arrays.m);
}

}  // namespace

HOSTWARP_FUNCTION(cusolverDnXgesvd_bufferSize, cusolverDnHandle_t handle, cusolverDnParams_t,
                  signed char, signed char, int64_t m, int64_t n, cudaDataType typeA, const void*,
                  int64_t, cudaDataType typeS, const void*, cudaDataType typeU, const void*,
                  int64_t, cudaDataType typeVT, const void*, int64_t, cudaDataType computeType,
                  size_t* device, size_t* host) {
  giveSizes(handle, device, host);
  SolverTypes{{typeA, typeU, typeVT, computeType}, {typeS}}.check();
  require(m >= n);
}

HOSTWARP_FUNCTION(cusolverDnXgesvd, cusolverDnHandle_t handle, cusolverDnParams_t params,
                  signed char jobu, signed char jobvt, int64_t m, int64_t n, cudaDataType typeA,
                  void* A, int64_t lda, cudaDataType typeS, void* S, cudaDataType typeU, void* U,
                  int64_t ldu, cudaDataType typeVT, void* VT, int64_t ldvt,
                  cudaDataType computeType, void* work, size_t, void*, size_t, int* info) {
  SolverCall call(handle, info, params);
  SolverTypes{{typeA, typeU, typeVT, computeType}, {typeS}}.dispatch([&]<class T>(T) {
    solveWithJobs<T>(call.workspace(work), jobu, jobvt, {m, n, A, lda, S, U, ldu, VT, ldvt});
  });
}

HOSTWARP_FUNCTION(cusolverDnXgesvdp_bufferSize, cusolverDnHandle_t handle, cusolverDnParams_t,
                  cusolverEigMode_t, int, int64_t, int64_t, cudaDataType typeA, const void*,
                  int64_t, cudaDataType typeS, const void*, cudaDataType typeU, const void*,
                  int64_t, cudaDataType typeV, const void*, int64_t, cudaDataType computeType,
                  size_t* device, size_t* host) {
  giveSizes(handle, device, host);
  SolverTypes{{typeA, typeU, typeV, computeType}, {typeS}}.check();
}

HOSTWARP_FUNCTION(cusolverDnXgesvdp, cusolverDnHandle_t handle, cusolverDnParams_t params,
                  cusolverEigMode_t jobz, int econ, int64_t m, int64_t n, cudaDataType typeA,
                  void* A, int64_t lda, cudaDataType typeS, void* S, cudaDataType typeU, void* U,
                  int64_t ldu, cudaDataType typeV, void* V, int64_t ldv, cudaDataType computeType,
                  void* work, size_t, void*, size_t, int* info, double* perturbation) {
  SolverCall call(handle, info, params);
  const Arrays arrays{m, n, A, lda, S, U, ldu, V, ldv};
  SolverTypes{{typeA, typeU, typeV, computeType}, {typeS}}.dispatch([&]<class T>(T) {
    arrays.check(call.binary(1, jobz), 3);
    onHost(perturbation) = 0;  // Only the polar decomposition has to perturb A.
    call.check(12, work != nullptr).workspace(work).runAndWait([&](Run& run, int64_t) {
      return arrays.problem<T>(jobz, econ).solveAsJacobi(run);
    });
  });
}

HOSTWARP_FUNCTION(cusolverDnXgesvdr_bufferSize, cusolverDnHandle_t handle,
                  cusolverDnParams_t params, signed char jobu, signed char jobv, int64_t m,
                  int64_t n, int64_t k, int64_t p, int64_t steps, cudaDataType typeA, const void* A,
                  int64_t lda, cudaDataType typeS, const void*, cudaDataType typeU, const void*,
                  int64_t ldu, cudaDataType typeV, const void*, int64_t ldv,
                  cudaDataType computeType, size_t* device, size_t* host) {
  SolverCall call(handle, nullptr, params);
  checkSampling(call, jobu, jobv, k, p, steps, {m, n, A, lda, nullptr, nullptr, ldu, nullptr, ldv});
  SolverTypes{{typeA, typeU, typeV, computeType}, {typeS}}.check();
  giveSizes(handle, device, host);
}

HOSTWARP_FUNCTION(cusolverDnXgesvdr, cusolverDnHandle_t handle, cusolverDnParams_t params,
                  signed char jobu, signed char jobv, int64_t m, int64_t n, int64_t k, int64_t p,
                  int64_t steps, cudaDataType typeA, void* A, int64_t lda, cudaDataType typeS,
                  void* S, cudaDataType typeU, void* U, int64_t ldu, cudaDataType typeV, void* V,
                  int64_t ldv, cudaDataType computeType, void* work, size_t, void*, size_t,
                  int* info) {
  SolverCall call(handle, info, params);
  const Arrays arrays{m, n, A, lda, S, U, ldu, V, ldv};
  checkSampling(call.needingInfo(), jobu, jobv, k, p, steps, arrays);
  auto countFor = [&](char job) { return std::toupper(job) == 'S' ? k : 0; };
  SolverTypes{{typeA, typeU, typeV, computeType}, {typeS}}.dispatch([&]<class T>(T) {
    call.workspace(work).runAndWait([&](Run& run, int64_t) {
      return arrays.problem<T>(k, countFor(jobu), countFor(jobv)).solveAsJacobi(run);
    });
  });
}

}  // namespace hostwarp::libraries::cusolver
