// Cholesky, LU, LDL and QR in four types: each factor gives back its matrix, and each solve solves.
// libs: -lcusolver
#include "dense_check.h"

constexpr cublasFillMode_t kFills[] = {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER};

Matrix from_cholesky(const Matrix& stored, bool lower) {
  const Matrix factor = triangle(stored, lower);
  return lower ? factor * adjoint(factor) : adjoint(factor) * factor;
}

// The whole matrix, from one triangle.
Matrix mirrored(const Matrix& a, bool lower, bool conjugate) {
  return tabulate(a.rows, a.rows, [&](int i, int j) {
    return i == j || (i > j) == lower ? a(i, j) : conjugate ? std::conj(a(j, i)) : a(j, i);
  });
}

void cholesky(cublasFillMode_t fill, int n) {
  const bool lower = fill == CUBLAS_FILL_MODE_LOWER;
  const Matrix a = type.positive_definite(n), b = type.random(n, 3);
  auto A = on_device(triangle(a, lower)), B = on_device(b);
  SIZE_AND_CALL(potrf, potrf, fill, n, A, A.ld);
  const Matrix factor = A.get();
  report("potrf", same(from_cholesky(factor, lower) * b, a * b));
  CALL(potrs, potrs, fill, n, 3, A, A.ld, B, B.ld, info);
  report("potrs", same(a * B.get(), b));
  SIZE_AND_CALL(potri, potri, fill, n, A, A.ld);
  report("potri", same(a * (mirrored(A.get(), lower, true) * b), b));

  A = on_device(a), B = on_device(b);
  WIDE_CALL(Xpotrf, params, fill, n, type.id, A, A.ld, type.id);
  MUST(cusolverDnXpotrs(handle, params, fill, n, 3, type.id, A, A.ld, type.id, B, B.ld, info));
  report("Xpotrs", same(a * B.get(), b));
  WIDE_CALL(Xtrtri, fill, CUBLAS_DIAG_NON_UNIT, n, type.id, A, A.ld);
  report("Xtrtri", same(triangle(A.get(), lower) * (triangle(factor, lower) * b), b));

  Matrix indefinite = a;
  indefinite(n - 2, n - 2) = -1;
  A = on_device(indefinite);
  SIZE_AND_CALL(potrf, potrf, fill, n, A, A.ld);
  report("potrf of an indefinite matrix");
}

void batched_cholesky(cublasFillMode_t fill) {
  const Matrix a = type.positive_definite(6), b = type.random(6, 1);
  const auto A = on_device(a), bad = on_device(-1.0 * a), B = on_device(b);
  const DevicePointer As = upload<void*>({A, bad}), Bs = upload<void*>({B});
  CALL(potrfBatched, potrfBatched, fill, 6, As, A.ld, info, 2);
  report("potrfBatched", download(info, 2)[1], same(from_cholesky(A.get(), !fill), a));
  CALL(potrsBatched, potrsBatched, fill, 6, 1, As, A.ld, Bs, B.ld, info, 1);
  report("potrsBatched", same(a * B.get(), b));
}

bool is_lu_of(Matrix a, const Matrix& stored, const std::vector<int>& pivots) {
  for (size_t i = 0; i < pivots.size(); ++i)
    for (int j = 0; j < a.columns; ++j) std::swap(a(i, j), a(pivots[i] - 1, j));
  const int k = std::min(a.rows, a.columns);
  const Matrix x = type.random(a.columns, 2);
  return same(triangle(part(stored, a.rows, k), true, true) *
                  (triangle(part(stored, k, a.columns), false) * x),
              a * x);
}

void lu(int m, int n) {
  const int k = std::min(m, n);
  const Matrix a = type.random(m, n);
  const auto A = on_device(a);
  int* pivots = device_bytes(k * sizeof(int));
  SIZE(getrf, getrf, m, n, A, A.ld, &lwork);
  CALL(getrf, getrf, m, n, A, A.ld, work(), pivots, info);
  report("getrf", is_lu_of(a, A.get(), download(pivots, k)));
  if (k > 10) return;
  const auto exchanged = on_device(a);
  CALL(laswp, laswp, n, exchanged, A.ld, 1, k, pivots, 1);
  show("pivots", download(pivots, k), is_lu_of(exchanged.get(), A.get(), {}));
}

void lu_solves(int n) {
  const Matrix dominant = type.random(n, n) + 1.0 * n * identity(n), b = type.random(n, 2);
  const Matrix a = tabulate(n, n, [&](int i, int j) { return dominant((i + 3) % n, j); });
  const auto A = on_device(a), wide = on_device(a), unpivoted = on_device(dominant);
  const DevicePointer pivots = device_bytes(4 * n), wide_pivots = device_bytes(8 * n);
  SIZE(getrf, getrf, n, n, A, A.ld, &lwork);
  CALL(getrf, getrf, n, n, A, A.ld, work(), pivots, info);
  CALL(getrf, getrf, n, n, unpivoted, A.ld, work(), nullptr, info);
  report("getrf without pivots", is_lu_of(dominant, unpivoted.get(), {}));
  WIDE_SIZE(Xgetrf, params, n, n, type.id, wide, A.ld, type.id);
  MUST(cusolverDnXgetrf(handle, params, n, n, type.id, wide, A.ld, wide_pivots, type.id, WIDE_WORK,
                        info));
  for (auto operation : {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C}) {
    const auto B = on_device(b), C = on_device(b), D = on_device(b);
    CALL(getrs, getrs, operation, n, 2, A, A.ld, pivots, B, B.ld, info);
    CALL(getrs, getrs, operation, n, 2, unpivoted, A.ld, nullptr, D, B.ld, info);
    MUST(cusolverDnXgetrs(handle, params, operation, n, 2, type.id, wide, A.ld, wide_pivots,
                          type.id, C, C.ld, info));
    report("getrs", same(applied(operation, a) * B.get(), b), same(B.get(), C.get()),
           same(applied(operation, dominant) * D.get(), b));
  }
  const auto singular =
      on_device(tabulate(n, n, [&](int i, int j) { return j == n - 3 ? 0 : a(i, j); }));
  CALL(getrf, getrf, n, n, singular, A.ld, work(), pivots, info);
  report("getrf of a singular matrix");
}

void ldl(cublasFillMode_t fill) {
  const int n = 7;
  const Matrix half = type.random(n, n), a = half + transposed(half), b = type.random(n, 2);
  const auto A = on_device(a), B = on_device(b);
  int* pivots = device_bytes(n * sizeof(int));
  SIZE(sytrf, sytrf, n, A, A.ld, &lwork);
  CALL(sytrf, sytrf, fill, n, A, A.ld, pivots, work(), lwork, info);
  const std::vector<int> chosen = download(pivots, n);
  const DevicePointer wide_pivots = upload(std::vector<int64_t>(chosen.begin(), chosen.end()));
  WIDE_CALL(Xsytrs, fill, n, 2, type.id, A, A.ld, wide_pivots, type.id, B, B.ld);
  report("sytrs", chosen, same(a * B.get(), b));

  const Matrix dominant = a + 20.0 * identity(n);
  const auto C = on_device(dominant), D = on_device(b);
  CALL(sytrf, sytrf, fill, n, C, C.ld, nullptr, work(), lwork, info);
  WIDE_CALL(Xsytrs, fill, n, 2, type.id, C, C.ld, nullptr, type.id, D, D.ld);
  report("sytrs without pivots", same(dominant * D.get(), b));
}

void qr(int m, int n) {
  const int k = std::min(m, n);
  const Matrix a = type.random(m, n);
  const auto A = on_device(a), wide = on_device(a), tau = room(k), wide_tau = room(k);
  SIZE(geqrf, geqrf, m, n, A, A.ld, &lwork);
  CALL(geqrf, geqrf, m, n, A, A.ld, tau, work(), lwork, info);
  WIDE_CALL(Xgeqrf, params, m, n, type.id, wide, A.ld, type.id, wide_tau, type.id);
  const Matrix stored = A.get(), r = triangle(stored, false);
  const auto Q = on_device(tabulate(m, m, [&](int i, int j) { return j < k ? stored(i, j) : 0; }));
  SIZE_AND_CALL(orgqr, ungqr, m, m, k, Q, Q.ld, tau);
  const Matrix q = Q.get();
  report("geqrf", same(q * r, a), orthonormal(q), same(wide.get(), stored),
         std::lround(r(0, 0).real() * 4));
  for (auto operation : {CUBLAS_OP_N, type.is_complex ? CUBLAS_OP_C : CUBLAS_OP_T}) {
    const Matrix c = type.random(m, 3);
    const auto C = on_device(c), D = on_device(transposed(c));
    SIZE_AND_CALL(ormqr, unmqr, CUBLAS_SIDE_LEFT, operation, m, 3, k, A, A.ld, tau, C, C.ld);
    SIZE_AND_CALL(ormqr, unmqr, CUBLAS_SIDE_RIGHT, operation, 3, m, k, A, A.ld, tau, D, D.ld);
    report("ormqr", same(C.get(), applied(operation, q) * c),
           same(D.get(), transposed(c) * applied(operation, q)));
  }
}

template <class Solver, class Query, class Fitter, class FitQuery>
void refined_solvers(Query gesv_size, Solver gesv, FitQuery gels_size, Fitter gels) {
  const Matrix a = type.positive_definite(9), b = type.random(9, 2), tall = part(a, 9, 4);
  auto A = on_device(a), B = on_device(b), X = room(9, 2);
  const DevicePointer pivots = device_bytes(9 * sizeof(int));
  size_t bytes;
  int steps;
  MUST(gesv_size(handle, 9, 2, A, A.ld, pivots, B, B.ld, X, X.ld, nullptr, &bytes));
  MUST(gesv(handle, 9, 2, A, A.ld, pivots, B, B.ld, X, X.ld, device_bytes(bytes), bytes, &steps,
            info));
  report("gesv", steps >= 0, same(a * X.get(), b), same(A.get(), a), same(B.get(), b));
  A = on_device(tall), X = room(4, 2);
  MUST(gels_size(handle, 9, 4, 2, A, A.ld, B, B.ld, X, X.ld, nullptr, &bytes));
  MUST(gels(handle, 9, 4, 2, A, A.ld, B, B.ld, X, X.ld, device_bytes(bytes), bytes, &steps, info));
  report("gels", same(adjoint(tall) * tall * X.get(), adjoint(tall) * b));
}
#define REFINED_SOLVERS(precisions)                                                      \
  refined_solvers(cusolverDn##precisions##gesv_bufferSize, cusolverDn##precisions##gesv, \
                  cusolverDn##precisions##gels_bufferSize, cusolverDn##precisions##gels)

void expert_solver() {
  const Matrix a = type.positive_definite(9), b = type.random(9, 1);
  const auto A = on_device(a), B = on_device(b), X = room(9);
  const auto precision = type.is_complex ? (type.is_double ? CUSOLVER_C_64F : CUSOLVER_C_32F)
                                         : (type.is_double ? CUSOLVER_R_64F : CUSOLVER_R_32F);
  cusolverDnIRSParams_t options;
  cusolverDnIRSInfos_t infos;
  size_t bytes;
  int steps, counted, most;
  MUST(cusolverDnIRSParamsCreate(&options));
  MUST(cusolverDnIRSInfosCreate(&infos));
  MUST(cusolverDnIRSParamsSetSolverPrecisions(options, precision,
                                              type.is_complex ? CUSOLVER_C_32F : CUSOLVER_R_32F));
  MUST(cusolverDnIRSParamsSetRefinementSolver(options, CUSOLVER_IRS_REFINE_CLASSICAL));
  MUST(cusolverDnIRSParamsSetMaxIters(options, 20));
  MUST(cusolverDnIRSXgesv_bufferSize(handle, options, 9, 1, &bytes));
  MUST(cusolverDnIRSXgesv(handle, options, infos, 9, 1, A, A.ld, B, B.ld, X, X.ld,
                          device_bytes(bytes), bytes, &steps, info));
  MUST(cusolverDnIRSInfosGetNiters(infos, &counted));
  MUST(cusolverDnIRSInfosGetMaxIters(infos, &most));
  report("IRSXgesv", counted == steps, most, same(a * X.get(), b));
}

int main() {
  for_each_type([] {
    for (auto fill : kFills) cholesky(fill, 5), batched_cholesky(fill), ldl(fill);
    lu(1, 1), lu(7, 4), lu(4, 7), lu_solves(6);
    qr(1, 1), qr(9, 4), qr(4, 9);
    expert_solver();
    if (type.id == CUDA_R_32F) REFINED_SOLVERS(SS);
    if (type.id == CUDA_R_64F) REFINED_SOLVERS(DS);
    if (type.id == CUDA_C_32F) REFINED_SOLVERS(CC);
    if (type.id == CUDA_C_64F) REFINED_SOLVERS(ZC);
    if (type.id != CUDA_C_32F) return;
    // Large enough to be cut into tiles.
    for (auto fill : kFills) cholesky(fill, 301);
    lu(530, 290), lu(290, 530), lu_solves(333), qr(200, 140), qr(70, 150);
  });
}
