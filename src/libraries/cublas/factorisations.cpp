// The batched factorisations and solvers. Each matrix is one worker's.
#include "libraries/cublas/definitions.h"
#include "libraries/numeric/lapack.h"

namespace hostwarp::libraries::cublas {
namespace {

BlasMatrix batchOf(RoutineForm form, const void* pointers, Size rows, Size columns, Size ld) {
  return {pointers, form.type, rows, columns, ld, 0, true};
}

template <class T>
T* open(Run& run, const BlasMatrix& batch, MemoryUse use, Size index) {
  return static_cast<T*>(batch.open(run, use, index).data);
}

// Calls body(run, index, a zero of the element type) for each member of the batch.
template <class Body>
void submitForEach(const BlasContext& context, const BlasMatrix& batch, Size count, Body body) {
  if (count == 0) return;
  submit(context.stream, [=](Run& run) {
    forEachRun(run, count, 256 + 1.0 * batch.rows * batch.columns * batch.columns / 4,
               [&](Size first, Size taken) {
                 inWorkingType(batch.type, [&](auto zero) {
                   for (Size index = first; index < first + taken; ++index) body(run, index, zero);
                 });
               });
  });
}

// Says in `info` which argument is the first bad one, by the numbers that NVIDIA's library gives.
void requireAll(int* info, std::initializer_list<std::pair<int, bool>> conditions) {
  onHost(info) = 0;
  for (const auto& [position, holds] : conditions) {
    if (!holds) *info = -position;
    require(holds);
  }
}

// Counts from 1, and is 0 if there is none.
template <class T>
int firstZeroOnDiagonal(int n, const T* a, Size ld) {
  for (int i = 0; i < n; ++i) {
    if (a[i * ld + i] == T{0}) return i + 1;
  }
  return 0;
}

// Without pivots, no rows are exchanged. LAPACK would rank complex pivots by |re| + |im|, where
// cuBLAS goes by their modulus.
template <class T>
int factorLu(int n, T* a, Size ld, int* pivots) {
  if (pivots && !kIsComplex<T>) {
    int info = 0;
    lapack::getrf<T>(n, n, a, ld, pivots, &info);
    return info;
  }
  for (int j = 0; j < n; ++j) {
    T* const corner = a + j * ld + j;
    if (pivots) {
      const auto isSmaller = [](ComplexDouble x, ComplexDouble y) {
        return std::norm(x) < std::norm(y);
      };
      const int row = j + (std::max_element(corner, corner + n - j, isSmaller) - corner);
      blas::swap<T>(n, a + j, ld, a + row, ld);
      pivots[j] = row + 1;
    }
    for (int i = 1; i < n - j && *corner != T{0}; ++i) corner[i] /= *corner;
    blas::geru<T>(n - j - 1, n - j - 1, T{-1}, corner + 1, 1, corner + ld, ld, corner + ld + 1, ld);
  }
  return firstZeroOnDiagonal(n, a, ld);
}

template <class T>
void solveLu(Transposition trans, int n, int columns, const T* a, int lda, const int* pivots, T* b,
             int ldb) {
  const bool isDirect = trans == CUBLAS_OP_N;
  if (pivots && isDirect) lapack::laswp<T>(columns, b, ldb, 1, n, pivots, 1);
  for (const bool isLower : {isDirect, !isDirect})
    blas::trsm<T>('L', isLower ? 'L' : 'U', "NTC"[trans], isLower ? 'U' : 'N', n, columns, T{1}, a,
                  lda, b, ldb);
  if (pivots && !isDirect) lapack::laswp<T>(columns, b, ldb, 1, n, pivots, -1);
}

template <class T>
void invertLu(int n, const T* a, int lda, const int* pivots, T* inverse, int ld) {
  lapack::laset<T>('A', n, n, T{0}, T{1}, inverse, ld);
  solveLu(CUBLAS_OP_N, n, n, a, lda, pivots, inverse, ld);
}

// A copy, so that no other stream can change them once they are checked.
Scratch<int> readPivots(Run& run, const int* all, int n, Size index) {
  if (!all) return {};
  Scratch<int> pivots(n);
  std::copy_n(run.read(all + index * n, contiguous(n)), n, pivots.data());
  if (!std::all_of(pivots.data(), pivots.data() + n, [&](int row) { return isBetween(row, 1, n); }))
    run.fault("was given a pivot that is not a row of its matrix");
  return pivots;
}

template <class T>
void factorQr(int m, int n, T* a, int ld, T* tau) {
  const Size room = Size{64} * n;
  int info = 0;
  lapack::geqrf<T>(m, n, a, ld, tau, Scratch<T>(room).data(), room, &info);
}

void getrfBatched(RoutineForm form, Handle handle, int n, const void* matrices, int lda,
                  int* pivots, int* infos, Size count) {
  const BlasContext context = contextOf(handle);
  const BlasMatrix a = batchOf(form, matrices, n, n, lda);
  require(n >= 0 && lda >= n && count >= 0);
  if (n == 0) return;
  submitForEach(context, a, count, [=]<class T>(Run& run, Size index, T) {
    int* const rows = pivots ? run.write(pivots + index * n, contiguous(n)) : nullptr;
    const int info = factorLu(n, open<T>(run, a, MemoryUse::Update, index), lda, rows);
    if (infos) *run.write(infos + index) = info;
  });
}

void getrsBatched(RoutineForm form, Handle handle, Transposition trans, int n, int columns,
                  const void* factors, int lda, const int* pivots, const void* sides, int ldb,
                  int* info, Size count) {
  // NVIDIA's library reports some failures of a transposed solve as internal errors.
  const bool isDirect = trans == CUBLAS_OP_N;
  const BlasContext context = *BlasContexts::get(
      handle, isDirect ? CUBLAS_STATUS_NOT_INITIALIZED : CUBLAS_STATUS_INTERNAL_ERROR);
  requireAll(info, {{1, isBetween(trans, 0, CUBLAS_OP_C)},
                    {2, n >= 0},
                    {3, columns >= 0},
                    {5, lda >= std::max(n, 1)},
                    {8, ldb >= std::max(n, 1)}});
  if (n == 0 || columns == 0) return;
  require(count >= 0 || isDirect, CUBLAS_STATUS_INTERNAL_ERROR);
  require(count > 0, CUBLAS_STATUS_EXECUTION_FAILED);
  const BlasMatrix a = batchOf(form, factors, n, n, lda), b = batchOf(form, sides, n, columns, ldb);
  submitForEach(context, a, count, [=]<class T>(Run& run, Size index, T) {
    solveLu(trans, n, columns, open<T>(run, a, MemoryUse::Read, index), lda,
            readPivots(run, pivots, n, index).data(), open<T>(run, b, MemoryUse::Update, index),
            ldb);
  });
}

void getriBatched(RoutineForm form, Handle handle, int n, const void* factors, int lda,
                  const int* pivots, const void* inverses, int ldc, int* infos, Size count) {
  const BlasContext context = contextOf(handle);
  const BlasMatrix a = batchOf(form, factors, n, n, lda), c = batchOf(form, inverses, n, n, ldc);
  require(n >= 0 && lda >= n && ldc >= n && count >= 0);
  if (n == 0) return;
  submitForEach(context, a, count, [=]<class T>(Run& run, Size index, T) {
    const T* const lu = open<T>(run, a, MemoryUse::Read, index);
    *run.write(infos + index) = firstZeroOnDiagonal(n, lu, lda);
    invertLu(n, lu, lda, readPivots(run, pivots, n, index).data(),
             open<T>(run, c, MemoryUse::Write, index), ldc);
  });
}

void matinvBatched(RoutineForm form, Handle handle, int n, const void* matrices, int lda,
                   const void* inverses, int ldc, int* infos, Size count) {
  constexpr int kLargestOrder = 32;
  const BlasContext context = contextOf(handle);
  const BlasMatrix a = batchOf(form, matrices, n, n, lda), c = batchOf(form, inverses, n, n, ldc);
  require(isBetween(n, 0, kLargestOrder) && lda >= n && ldc >= n && count >= 0);
  if (n == 0) return;
  submitForEach(context, a, count, [=]<class T>(Run& run, Size index, T) {
    const Scratch<T> lu(n * n);
    int pivots[kLargestOrder];
    a.open(run, MemoryUse::Read, index).load(n, n, lu.data(), n);
    *run.write(infos + index) = factorLu(n, lu.data(), n, pivots);
    invertLu(n, lu.data(), n, pivots, open<T>(run, c, MemoryUse::Write, index), ldc);
  });
}

void geqrfBatched(RoutineForm form, Handle handle, int m, int n, const void* matrices, int lda,
                  const void* taus, int* info, Size count) {
  const BlasContext context = contextOf(handle);
  requireAll(info, {{1, m >= 0}, {2, n >= 0}, {4, lda >= std::max(m, 1)}, {7, count >= 0}});
  if (m == 0 || n == 0) return;
  const BlasMatrix a = batchOf(form, matrices, m, n, lda),
                   tau = batchOf(form, taus, 1, std::min(m, n), 1);
  submitForEach(context, a, count, [=]<class T>(Run& run, Size index, T) {
    factorQr(m, n, open<T>(run, a, MemoryUse::Update, index), lda,
             open<T>(run, tau, MemoryUse::Write, index));
  });
}

void gelsBatched(RoutineForm form, Handle handle, Transposition trans, int m, int n, int columns,
                 const void* matrices, int lda, const void* sides, int ldc, int* info, int* infos,
                 Size count) {
  const BlasContext context = contextOf(handle);
  requireAll(info, {{1, m >= 0},
                    {3, n >= 0},
                    {2, columns >= 0},
                    {5, lda >= std::max(m, 1)},
                    {7, ldc >= std::max(m, 1)},
                    {8, count >= 0}});
  if (m == 0 || n == 0 || count == 0) return;
  requireSupported(trans == CUBLAS_OP_N && m >= n);
  if (columns == 0) return;
  const BlasMatrix a = batchOf(form, matrices, m, n, lda),
                   c = batchOf(form, sides, m, columns, ldc);
  submitForEach(context, a, count, [=]<class T>(Run& run, Size index, T) {
    T *const qr = open<T>(run, a, MemoryUse::Update, index), *const b = open<T>(
                                                                 run, c, MemoryUse::Update, index);
    const Scratch<T> tau(n), work(columns);
    factorQr(m, n, qr, lda, tau.data());
    int status = 0;
    lapack::unmqr<T>('L', kIsComplex<T> ? 'C' : 'T', m, columns, n, qr, lda, tau.data(), b, ldc,
                     work.data(), columns, &status);
    blas::trsm<T>('L', 'U', 'N', 'N', n, columns, T{1}, qr, lda, b, ldc);
    if (infos) *run.write(infos + index) = firstZeroOnDiagonal(n, qr, lda);
  });
}

FOR_ALL(DEFINE_32_BIT, getrfBatched, getrfBatched);
FOR_ALL(DEFINE_32_BIT, getrsBatched, getrsBatched);
FOR_ALL(DEFINE_32_BIT, getriBatched, getriBatched);
FOR_ALL(DEFINE_32_BIT, matinvBatched, matinvBatched);
FOR_ALL(DEFINE_32_BIT, geqrfBatched, geqrfBatched);
FOR_ALL(DEFINE_32_BIT, gelsBatched, gelsBatched);

}  // namespace
}  // namespace hostwarp::libraries::cublas
