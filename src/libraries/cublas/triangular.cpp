// trmm and trsm. Each tile has some columns of B, or some rows if the triangle is on the right.
#include <climits>

#include "libraries/cublas/definitions.h"
#include "libraries/numeric/blas.h"

namespace hostwarp::libraries::cublas {
namespace {

struct TriangularCall {
  bool solves;
  Side side;
  FillMode fill;
  Transposition trans;
  Diagonal diagonal;
  BlasMatrix a, b, result;
  Size count = 1;

  bool isLeft() const { return side == CUBLAS_SIDE_LEFT; }

  MatrixPart storedPart() const {
    if (fill == CUBLAS_FILL_MODE_LOWER)
      return diagonal == CUBLAS_DIAG_UNIT ? MatrixPart::StrictLower : MatrixPart::Lower;
    return diagonal == CUBLAS_DIAG_UNIT ? MatrixPart::StrictUpper : MatrixPart::Upper;
  }

  template <class T>
  void computeTile(T alpha, const View& triangle, const View& from, const View& to, Size rows,
                   Size columns) const {
    T* const data = static_cast<T*>(to.data);
    if (from.data != to.data) from.load(rows, columns, data, result.ld);
    // BLAS would write zeros, where the GPU's solver lets a NaN through.
    if (solves && alpha == T{0}) {
      for (Size j = 0; j < columns; ++j) {
        for (Size i = 0; i < rows; ++i) data[j * result.ld + i] *= Real<T>{0};
      }
      alpha = 1;
    }
    (solves ? blas::trsm<T>
            : blas::trmm<T>)("LR"[side], "LU"[fill], "NTC"[trans], "NU"[diagonal], rows, columns,
                             alpha, static_cast<const T*>(triangle.data), a.ld, data, result.ld);
  }

  void performOne(Run& run, ComplexDouble alpha, Size index) const {
    const View triangle = a.open(run, MemoryUse::Read, index, storedPart());
    const bool isInPlace = b.data == result.data;
    const View from = b.open(run, isInPlace ? MemoryUse::Update : MemoryUse::Read, index);
    const View to = isInPlace ? from : result.open(run, MemoryUse::Write, index);
    // Each tile packs the whole triangle, so it needs many lines to make up for that.
    const Size lines = isLeft() ? b.columns : b.rows;
    forEachRun(
        run, lines, 1.0 * a.rows * a.rows / 32,
        [&](Size first, Size taken) {
          const Size row = isLeft() ? 0 : first, column = isLeft() ? first : 0;
          inWorkingType(a.type, [&]<class T>(T) {
            computeTile(convert<T>(alpha), triangle, from.from(row, column), to.from(row, column),
                        isLeft() ? b.rows : taken, isLeft() ? taken : b.columns);
          });
        },
        std::clamp<Size>(lines / 64 * 16, 32, 256));
  }

  void submit(Handle handle, const void* alpha) const {
    const BlasContext context = contextOf(handle);
    requireAllValid(side, fill, trans, diagonal, a, b, result, count);
    if (b.rows == 0 || b.columns == 0 || count == 0) return;
    require(solves ||
            (a.data && b.data && result.data && (b.data != result.data || b.ld == result.ld)));
    if (std::max(a.ld, result.ld) > INT_MAX)
      fail(CUBLAS_STATUS_NOT_SUPPORTED, "a leading dimension must be less than 2^31");
    libraries::submit(context.stream, [*this, scalar = scalarOf(context, alpha, a.type)](Run& run) {
      const ComplexDouble factor = scalar.read(run);
      forEachRun(run, count, 64 + 1.0 * a.rows * b.rows * b.columns / 8,
                 [&](Size first, Size taken) {
                   for (Size index = first; index < first + taken; ++index)
                     performOne(run, factor, index);
                 });
    });
  }
};

TriangularCall describe(bool solves, DataType type, Side side, FillMode fill, Transposition trans,
                        Diagonal diagonal, Size m, Size n, const void* a, Size lda, const void* b,
                        Size ldb) {
  const Size order = side == CUBLAS_SIDE_LEFT ? m : n;
  return {solves,
          side,
          fill,
          trans,
          diagonal,
          {a, type, order, order, lda},
          {b, type, m, n, ldb},
          {b, type, m, n, ldb}};
}

void trmm(RoutineForm form, Handle handle, Side side, FillMode fill, Transposition trans,
          Diagonal diagonal, Size m, Size n, const void* alpha, const void* a, Size lda,
          const void* b, Size ldb, void* c, Size ldc) {
  TriangularCall call =
      describe(false, form.type, side, fill, trans, diagonal, m, n, a, lda, b, ldb);
  call.result = {c, form.type, m, n, ldc};
  call.submit(handle, alpha);
}

void trsm(RoutineForm form, Handle handle, Side side, FillMode fill, Transposition trans,
          Diagonal diagonal, Size m, Size n, const void* alpha, const void* a, Size lda, void* b,
          Size ldb) {
  describe(true, form.type, side, fill, trans, diagonal, m, n, a, lda, b, ldb)
      .submit(handle, alpha);
}

void trsmBatched(RoutineForm form, Handle handle, Side side, FillMode fill, Transposition trans,
                 Diagonal diagonal, Size m, Size n, const void* alpha, const void* a, Size lda,
                 const void* b, Size ldb, Size count) {
  TriangularCall call =
      describe(true, form.type, side, fill, trans, diagonal, m, n, a, lda, b, ldb);
  call.a.isPointerArray = call.b.isPointerArray = call.result.isPointerArray = true;
  call.count = count;
  call.submit(handle, alpha);
}

DEFINE_ALL(trmm_v2, trmm);
DEFINE_ALL(trsm_v2, trsm);
DEFINE_ALL(trsmBatched, trsmBatched);

}  // namespace
}  // namespace hostwarp::libraries::cublas
