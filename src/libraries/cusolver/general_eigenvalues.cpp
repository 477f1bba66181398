// geev: the eigenvalues and right eigenvectors of any square matrix.
#include "libraries/cusolver/routines.h"
#include "libraries/cusolver/solver_call.h"

namespace hostwarp::libraries::cusolver {
namespace {

// Returns LAPACK's info. The values of a real matrix come as all the real parts and then all the
// imaginary parts.
template <class T>
int decompose(const Matrix<T>& a, T* values, const Matrix<T>& vectors) {
  const int n = a.rows;
  const char job = vectors.empty() ? 'N' : 'V';
  T* const noLeftVectors = nullptr;
  const OwnedMatrix<Real<T>> reals(n, 2);
  return lapack::withWorkspace<T>([&](T* work, int size, int* info) {
    if constexpr (kIsComplex<T>) {
      lapack::geev<T>('N', job, n, a.data, a.ld, values, noLeftVectors, 1, vectors.data, vectors.ld,
                      work, size, reals.data, info);
    } else {
      lapack::geev<T>('N', job, n, a.data, a.ld, values, values + n, noLeftVectors, 1, vectors.data,
                      vectors.ld, work, size, info);
    }
  });
}

// W may be complex even if A is real.
void checkTypes(cudaDataType typeA, cudaDataType typeW, cudaDataType typeVL, cudaDataType typeVR,
                cudaDataType computeType) {
  SolverTypes{{typeA, typeVL, typeVR, computeType}}.dispatch(
      [&]<class T>(T) { require(typeW == typeA || typeW == kDataType<std::complex<Real<T>>>); });
}

void checkShapes(SolverCall& call, cusolverEigMode_t jobvl, cusolverEigMode_t jobvr, int64_t n,
                 int64_t lda, int64_t ldvl, int64_t ldvr) {
  // NVIDIA's library finds no left eigenvectors either.
  require(jobvl != CUSOLVER_EIG_MODE_VECTOR, kStatuses.internalError);
  constexpr int kAny = SolverCall::kUnreported;
  call.size(kAny, n).leading(kAny, lda, n).leading(kAny, ldvl, 1);
  call.leading(kAny, ldvr, jobvr == CUSOLVER_EIG_MODE_VECTOR ? n : 1);
}

}  // namespace

HOSTWARP_FUNCTION(cusolverDnXgeev_bufferSize, cusolverDnHandle_t handle, cusolverDnParams_t params,
                  cusolverEigMode_t jobvl, cusolverEigMode_t jobvr, int64_t n, cudaDataType typeA,
                  const void*, int64_t lda, cudaDataType typeW, const void*, cudaDataType typeVL,
                  const void*, int64_t ldvl, cudaDataType typeVR, const void*, int64_t ldvr,
                  cudaDataType computeType, size_t* device, size_t* host) {
  SolverCall call(handle, nullptr, params);
  checkTypes(typeA, typeW, typeVL, typeVR, computeType);
  checkShapes(call, jobvl, jobvr, n, lda, ldvl, ldvr);
  giveSizes(handle, device, host);
}

HOSTWARP_FUNCTION(cusolverDnXgeev, cusolverDnHandle_t handle, cusolverDnParams_t params,
                  cusolverEigMode_t jobvl, cusolverEigMode_t jobvr, int64_t n, cudaDataType typeA,
                  void* A, int64_t lda, cudaDataType typeW, void* W, cudaDataType typeVL, void*,
                  int64_t ldvl, cudaDataType typeVR, void* VR, int64_t ldvr,
                  cudaDataType computeType, void* work, size_t, void*, size_t, int* info) {
  SolverCall call(handle, info, params);
  checkTypes(typeA, typeW, typeVL, typeVR, computeType);
  checkShapes(call.needingInfo().failingWith(kStatuses.internalError), jobvl, jobvr, n, lda, ldvl,
              ldvr);
  SolverTypes{{typeA}}.dispatch([&]<class T>(T) {
    call.workspace(work).runAndWait([&](Run& run, int64_t) {
      const Matrix<T> a = DeviceMatrix<T>(A, n, n, lda).update(run);
      if (a.empty()) return 0;
      require(a.isFinite(), kStatuses.internalError);
      const DeviceMatrix<T> vectors(VR, n, jobvr == CUSOLVER_EIG_MODE_VECTOR ? n : 0, ldvr);
      const OwnedMatrix<T> values(n, kIsComplex<T> ? 1 : 2);
      const int result = decompose(a, values.data, vectors.write(run));
      T* const w = DeviceMatrix<T>(W, n, values.columns).write(run).data;
      values.forEachEntry(MatrixPart::All, [&](T value, int64_t i, int part) {
        w[typeW == typeA ? i + part * n : 2 * i + part] = value;
      });
      return result;
    });
  });
}

}  // namespace hostwarp::libraries::cusolver
