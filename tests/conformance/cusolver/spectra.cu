// Singular values and eigenvalues in four types. The signs of vectors are open, so only equations
// are checked.
// libs: -lcusolver
#include "dense_check.h"

constexpr auto kVectors = CUSOLVER_EIG_MODE_VECTOR, kValues = CUSOLVER_EIG_MODE_NOVECTOR;

// One argument that stands for a number of either precision.
struct Real {
  double value;
  template <class T>
  operator T() const {
    return static_cast<T>(value);
  }
};

bool ascends(const Matrix& column) {
  return std::is_sorted(column.values.begin(), column.values.end(),
                        [](Number a, Number b) { return a.real() < b.real(); });
}

bool is_svd(const Matrix& a, const Matrix& u, const Matrix& s, const Matrix& v) {
  return same(part(u, a.rows, s.rows) * diagonal(s) * adjoint(part(v, a.columns, s.rows)), a) &&
         orthonormal(u) && orthonormal(v) && ascends(-1.0 * s);
}

void svd_by_qr(int m, int n) {
  const Matrix a = type.random(m, n);
  SIZE(gesvd, gesvd, m, n, &lwork);
  for (const char* jobs : {"AA", "SS", "OS", "AO"}) {
    const auto A = on_device(a), U = room(m, jobs[0] == 'A' ? m : n), VT = room(n, n),
               S = real_room(n);
    CALL(gesvd, gesvd, jobs[0], jobs[1], m, n, A, A.ld, S, U, U.ld, VT, VT.ld, work(), lwork,
         nullptr, info);
    const Matrix u = (jobs[0] == 'O' ? A : U).get(),
                 vt = part((jobs[1] == 'O' ? A : VT).get(), n, n);
    report(std::string("gesvd ") + jobs, is_svd(a, u, S.get(), adjoint(vt)));
  }
  auto A = on_device(a);
  const auto U = room(m, n), V = room(n, n), S = real_room(n), alone = real_room(n);
  const auto real = type.real().id;
  WIDE_CALL(Xgesvd, params, 'S', 'S', m, n, type.id, A, A.ld, real, S, type.id, U, U.ld, type.id, V,
            V.ld, type.id);
  report("Xgesvd", is_svd(a, U.get(), S.get(), adjoint(V.get())));
  A = on_device(a);
  CALL(gesvd, gesvd, 'N', 'N', m, n, A, A.ld, alone, nullptr, m, nullptr, n, work(), lwork, nullptr,
       info);
  report("gesvd NN", same(alone.get(), S.get()));

  A = on_device(a);
  double error;
  WIDE_SIZE(Xgesvdp, params, kVectors, 1, m, n, type.id, A, A.ld, real, S, type.id, U, U.ld,
            type.id, V, V.ld, type.id);
  MUST(cusolverDnXgesvdp(handle, params, kVectors, 1, m, n, type.id, A, A.ld, real, S, type.id, U,
                         U.ld, type.id, V, V.ld, type.id, WIDE_WORK, info, &error));
  report("Xgesvdp", is_svd(a, U.get(), S.get(), V.get()), error < 1e-4);
}

void svd_by_jacobi(int m, int n) {
  const int k = std::min(m, n);
  gesvdjInfo_t jacobi;
  MUST(cusolverDnCreateGesvdjInfo(&jacobi));
  const Matrix a = type.random(m, 2 * n), first = part(a, m, n), second = part(a, m, n, n);
  for (int economy : {0, 1}) {
    const auto A = on_device(first), S = real_room(k);
    const auto U = room(m, economy ? k : m), V = room(n, economy ? k : n);
    SIZE(gesvdj, gesvdj, kVectors, economy, m, n, A, A.ld, S, U, U.ld, V, V.ld, &lwork, jacobi);
    CALL(gesvdj, gesvdj, kVectors, economy, m, n, A, A.ld, S, U, U.ld, V, V.ld, work(), lwork, info,
         jacobi);
    double residual;
    int sweeps;
    MUST(cusolverDnXgesvdjGetResidual(handle, jacobi, &residual));
    MUST(cusolverDnXgesvdjGetSweeps(handle, jacobi, &sweeps));
    report("gesvdj", is_svd(first, U.get(), S.get(), V.get()), residual < 1e-3,
           sweeps > 0 && sweeps < 100);
  }
  auto A = on_device(a);
  const auto U = room(m, 2 * m), V = room(n, 2 * n), S = real_room(k, 2);
  SIZE(gesvdjBatched, gesvdjBatched, kVectors, m, n, A, A.ld, S, U, U.ld, V, V.ld, &lwork, jacobi,
       2);
  CALL(gesvdjBatched, gesvdjBatched, kVectors, m, n, A, A.ld, S, U, U.ld, V, V.ld, work(), lwork,
       info, jacobi, 2);
  report("gesvdjBatched",
         is_svd(second, part(U.get(), m, m, m), part(S.get(), k, 1, 1), part(V.get(), n, n, n)));
  MUST(cusolverDnDestroyGesvdjInfo(jacobi));
  if (m < n) return;

  A = on_device(a);
  double norms[2];
  SIZE(gesvdaStridedBatched, gesvdaStridedBatched, kVectors, n, m, n, A, A.ld, A.ld * n, S, n, U,
       U.ld, U.ld * n, V, V.ld, V.ld * n, &lwork, 2);
  CALL(gesvdaStridedBatched, gesvdaStridedBatched, kVectors, n, m, n, A, A.ld, A.ld * n, S, n, U,
       U.ld, U.ld * n, V, V.ld, V.ld * n, work(), lwork, info, norms, 2);
  report("gesvda",
         is_svd(second, part(U.get(), m, n, n), part(S.get(), k, 1, 1), part(V.get(), n, n, n)),
         norms[1] < 1e-3);
}

void reductions(int m, int n) {
  const Matrix a = type.random(m, n), h = type.positive_definite(n);
  const auto A = on_device(a), D = real_room(n), E = real_room(n), left = room(n), right = room(n);
  auto banded = [&](bool symmetric) {
    const Matrix d = D.get(), e = E.get();
    return tabulate(n, n, [&](int i, int j) {
      return i == j ? d(i, 0) : j == i + 1 || (symmetric && i == j + 1) ? e(std::min(i, j), 0) : 0;
    });
  };
  SIZE(gebrd, gebrd, m, n, &lwork);
  CALL(gebrd, gebrd, m, n, A, A.ld, D, E, left, right, work(), lwork, info);
  const auto P = on_device(part(A.get(), n, n));
  SIZE_AND_CALL(orgbr, ungbr, CUBLAS_SIDE_LEFT, m, n, n, A, A.ld, left);
  SIZE_AND_CALL(orgbr, ungbr, CUBLAS_SIDE_RIGHT, n, n, m, P, P.ld, right);
  report("gebrd", same(A.get() * banded(false) * P.get(), a));
  for (auto fill : {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER}) {
    const auto H = on_device(h), C = on_device(h);
    SIZE_AND_CALL(sytrd, hetrd, fill, n, H, H.ld, D, E, left);
    SIZE_AND_CALL(ormtr, unmtr, CUBLAS_SIDE_LEFT, fill, CUBLAS_OP_N, n, n, H, H.ld, left, C, C.ld);
    SIZE_AND_CALL(orgtr, ungtr, fill, n, H, H.ld, left);
    const Matrix q = H.get();
    report("sytrd", same(q * banded(true) * adjoint(q), h), same(C.get(), q * h));
  }
}

void hermitian(cublasFillMode_t fill, int n) {
  const Matrix half = type.random(n, n), a = half + adjoint(half), stored = triangle(a, !fill);
  auto A = on_device(stored), W = real_room(n);
  auto check = [&](const char* label, int count) {
    const Matrix v = part(A.get(), n, count), w = part(W.get(), count, 1);
    report(label, count, same(a * v, v * diagonal(w)), orthonormal(v), ascends(w));
    A = on_device(stored), W = real_room(n);
    return w;
  };
  SIZE_AND_CALL(syevd, heevd, kVectors, fill, n, A, A.ld, W);
  const Matrix all = check("syevd", n);
  WIDE_CALL(Xsyevd, params, kVectors, fill, n, type.id, A, A.ld, type.real().id, W, type.id);
  check("Xsyevd", n);
  int found;
  const Real low{(all(0, 0) + all(1, 0)).real() / 2}, high{(all(3, 0) + all(4, 0)).real() / 2};
  for (auto range : {CUSOLVER_EIG_RANGE_I, CUSOLVER_EIG_RANGE_V}) {
    SIZE_AND_CALL(syevdx, heevdx, kVectors, range, fill, n, A, A.ld, low, high, 2, 3, &found, W);
    show("first", same(part(check("syevdx", found), 1, 1), part(transposed(all), 1, 1, 1)));
  }
  syevjInfo_t jacobi;
  MUST(cusolverDnCreateSyevjInfo(&jacobi));
  SIZE(syevj, heevj, kVectors, fill, n, A, A.ld, W, &lwork, jacobi);
  CALL(syevj, heevj, kVectors, fill, n, A, A.ld, W, work(), lwork, info, jacobi);
  check("syevj", n);

  const Matrix pair =
      tabulate(n, 2 * n, [&](int i, int j) { return stored(i, j % n) * (j / n + 1.0); });
  const Matrix expected = tabulate(n, 2, [&](int i, int j) { return all(i, 0) * (j + 1.0); });
  A = on_device(pair), W = real_room(n, 2);
  SIZE(syevjBatched, heevjBatched, kValues, fill, n, A, A.ld, W, &lwork, jacobi, 2);
  CALL(syevjBatched, heevjBatched, kValues, fill, n, A, A.ld, W, work(), lwork, info, jacobi, 2);
  report("syevjBatched", same(W.get(), expected));
  A = on_device(pair), W = real_room(n, 2);
  MUST(cusolverDnXsyevBatched_bufferSize(handle, params, kVectors, fill, n, type.id, A, A.ld,
                                         type.real().id, W, type.id, &device_size, &host_size, 2));
  MUST(cusolverDnXsyevBatched(handle, params, kVectors, fill, n, type.id, A, A.ld, type.real().id,
                              W, type.id, WIDE_WORK, info, 2));
  report("XsyevBatched", same(W.get(), expected));

  const Matrix b = type.positive_definite(n);
  for (auto problem : {CUSOLVER_EIG_TYPE_1, CUSOLVER_EIG_TYPE_2, CUSOLVER_EIG_TYPE_3}) {
    auto B = on_device(b);
    auto solves = [&](int count) {
      const Matrix v = part(A.get(), n, count), scaled = v * diagonal(part(W.get(), count, 1));
      A = on_device(stored), B = on_device(b);
      return problem == 1 ? same(a * v, b * scaled)
                          : same((problem == 2 ? a * b : b * a) * v, scaled);
    };
    A = on_device(stored);
    SIZE_AND_CALL(sygvd, hegvd, problem, kVectors, fill, n, A, A.ld, B, B.ld, W);
    report("sygvd", solves(n));
    SIZE_AND_CALL(sygvdx, hegvdx, problem, kVectors, CUSOLVER_EIG_RANGE_I, fill, n, A, A.ld, B,
                  B.ld, low, high, 2, 3, &found, W);
    report("sygvdx", found, solves(found));
    SIZE(sygvj, hegvj, problem, kVectors, fill, n, A, A.ld, B, B.ld, W, &lwork, jacobi);
    CALL(sygvj, hegvj, problem, kVectors, fill, n, A, A.ld, B, B.ld, W, work(), lwork, info,
         jacobi);
    report("sygvj", solves(n));
  }
  MUST(cusolverDnDestroySyevjInfo(jacobi));
}

void general(int n) {
  const Matrix a = type.random(n, n);
  const auto A = on_device(a), V = room(n, n);
  const DeviceMatrix W(type.complex(), Matrix(n, 1));
  WIDE_CALL(Xgeev, params, kValues, kVectors, n, type.id, A, A.ld, W.type.id, W, type.id, nullptr,
            1, type.id, V, V.ld, type.id);
  const Matrix w = W.get(), packed = V.get();
  // Of a real matrix, two columns hold the parts of a conjugate pair.
  const Matrix v = tabulate(n, n, [&](int i, int j) {
    if (type.is_complex || w(j, 0).imag() == 0) return packed(i, j);
    return w(j, 0).imag() > 0 ? Number(packed(i, j).real(), packed(i, j + 1).real())
                              : Number(packed(i, j - 1).real(), -packed(i, j).real());
  });
  report("Xgeev", same(a * v, v * diagonal(w)), same(part(adjoint(v) * v, 1, 1), identity(1)));
}

int main() {
  for_each_type([] {
    svd_by_qr(9, 5), svd_by_qr(40, 40);
    svd_by_jacobi(9, 5), svd_by_jacobi(4, 7);
    reductions(8, 5);
    hermitian(CUBLAS_FILL_MODE_LOWER, 6), hermitian(CUBLAS_FILL_MODE_UPPER, 35);
    general(8);
  });
}
