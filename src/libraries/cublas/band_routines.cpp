// The routines of level 2 on symmetric, triangular, banded and packed matrices. They go through the
// matrix once, a column at a time, on one worker.
#include "libraries/cublas/band.h"
#include "libraries/cublas/vectors.h"
#include "libraries/numeric/blas.h"

namespace hostwarp::libraries::cublas {
namespace {

template <class T>
void addMultiple(Size count, T factor, const T* x, T* y) {
  blas::axpy<T>(count, factor, x, 1, y, 1);
}

// How the stored band acts on a vector. A symmetric matrix does so in both ways.
struct BandEffect {
  bool isDirect, isTransposed, conjugates;

  static BandEffect of(Transposition operation) {
    requireValid(operation);
    return {operation == CUBLAS_OP_N, operation != CUBLAS_OP_N, operation == CUBLAS_OP_C};
  }
};

template <class T>
Scratch<T> apply(Run& run, const Band& band, BandEffect action, const T* x) {
  const Size count = action.isDirect ? band.rows : band.columns;
  Scratch<T> y(count);
  std::fill_n(y.data(), count, T{0});
  for (Size j = 0; j < band.columns; ++j) {
    Band::Column<T> column = band.open<T>(run, MemoryUse::Read, j);
    if (!band.isGeneral) {
      T diagonal = band.takeDiagonal(column);
      if (action.conjugates) diagonal = action.isDirect ? std::real(diagonal) : conjugate(diagonal);
      y[j] += multiply(diagonal, x[j]);
    }
    if (column.count == 0) continue;
    if (action.isDirect) addMultiple(column.count, x[j], column.data, &y[column.first]);
    if (action.isTransposed)
      y[j] += dotOf<T>(column.count, column.data, x + column.first, action.conjugates);
  }
  return y;
}

// y = alpha A x + beta y
void multiplyVector(const BlasContext& context, const Band& band, BandEffect action,
                    const void* alpha, const void* xData, Size incx, const void* beta, void* yData,
                    Size incy) {
  require(incx != 0 && incy != 0);
  if (band.rows == 0 || band.columns == 0) return;
  const Size m = action.isDirect ? band.rows : band.columns,
             n = action.isDirect ? band.columns : band.rows;
  submit(context.stream, [=, first = scalarOf(context, alpha, band.type),
                          second = scalarOf(context, beta, band.type)](Run& run) {
    const ComplexDouble ofProduct = first.read(run), ofOld = second.read(run);
    inWorkingType(band.type, [&]<class T>(T) {
      const Slice<T> x(BlasMatrix::vector(xData, band.type, n, incx).open(run, MemoryUse::Read), 0,
                       n);
      const Scratch<T> product = apply(run, band, action, x.data());
      const Slice<T> y(BlasMatrix::vector(yData, band.type, m, incy).open(run, useFor(ofOld)), 0,
                       m);
      for (Size i = 0; i < m; ++i) {
        const T old = ofOld == 0.0 ? 0 : multiply(convert<T>(ofOld), y.data()[i]);
        y.data()[i] = multiply(convert<T>(ofProduct), product[i]) + old;
      }
      y.save();
    });
  });
}

template <class T>
void substitute(Run& run, const Band& band, BandEffect action, T* x) {
  for (Size step = 0; step < band.columns; ++step) {
    const Size j = band.isLower() == action.isDirect ? step : band.columns - 1 - step;
    Band::Column<T> column = band.open<T>(run, MemoryUse::Read, j);
    const T diagonal = band.takeDiagonal(column);
    if (action.isTransposed)
      x[j] -= dotOf<T>(column.count, column.data, x + column.first, action.conjugates);
    if (!band.hasUnitDiagonal) x[j] /= action.conjugates ? conjugate(diagonal) : diagonal;
    if (action.isDirect) addMultiple(column.count, -x[j], column.data, x + column.first);
  }
}

// x = A x, or the solution of A x = x.
void useTriangle(bool solves, const BlasContext& context, Band band, Transposition trans,
                 Diagonal diagonal, void* data, Size incx) {
  const BandEffect action = BandEffect::of(trans);
  requireValid(diagonal);
  require(incx != 0);
  band.hasUnitDiagonal = diagonal == CUBLAS_DIAG_UNIT;
  if (band.rows == 0) return;
  submit(context.stream, [=](Run& run) {
    inWorkingType(band.type, [&]<class T>(T) {
      const Slice<T> x(
          BlasMatrix::vector(data, band.type, band.rows, incx).open(run, MemoryUse::Update), 0,
          band.rows);
      if (solves) {
        substitute(run, band, action, x.data());
      } else {
        std::copy_n(apply(run, band, action, x.data()).data(), band.rows, x.data());
      }
      x.save();
    });
  });
}

// A += alpha x y' + alpha' y x', or only alpha x x' if the rank is 1.
void updateRank(int rank, RoutineForm form, const BlasContext& context, const Band& band,
                const void* alpha, const void* xData, Size incx, const void* yData, Size incy) {
  require(incx != 0 && incy != 0);
  const Size n = band.rows;
  if (n == 0) return;
  const DataType alphaType = rank == 1 && form.conjugates ? realTypeOf(form.type) : form.type;
  submit(context.stream, [=, scalar = scalarOf(context, alpha, alphaType)](Run& run) {
    inWorkingType(form.type, [&]<class T>(T) {
      const T factor = convert<T>(scalar.read(run));
      if (factor == T{0}) return;
      const auto mirrored = [&](T value) { return form.conjugates ? conjugate(value) : value; };
      const Slice<T> x(BlasMatrix::vector(xData, form.type, n, incx).open(run, MemoryUse::Read), 0,
                       n);
      const Slice<T> y(BlasMatrix::vector(yData, form.type, n, incy).open(run, MemoryUse::Read), 0,
                       n);
      for (Size j = 0; j < n; ++j) {
        const auto [column, first, count] = band.open<T>(run, MemoryUse::Update, j);
        addMultiple(count, multiply(factor, mirrored(y.data()[j])), x.data() + first, column);
        if (rank == 2)
          addMultiple(count, mirrored(multiply(factor, x.data()[j])), y.data() + first, column);
        if (form.conjugates) column[j - first] = std::real(column[j - first]);
      }
    });
  });
}

void repack(const BlasContext& context, const Band& from, const Band& to) {
  if (from.rows == 0) return;
  submit(context.stream, [=](Run& run) {
    inWorkingType(from.type, [&]<class T>(T) {
      for (Size j = 0; j < from.columns; ++j) {
        const Band::Column<T> column = from.open<T>(run, MemoryUse::Read, j);
        std::copy_n(column.data, column.count, to.open<T>(run, MemoryUse::Write, j).data);
      }
    });
  });
}

// The routines differ in how they describe the matrix. A bad handle is found before all else.

void gbmv(RoutineForm form, Handle handle, Transposition trans, Size m, Size n, Size below,
          Size above, const void* alpha, const void* a, Size lda, const void* x, Size incx,
          const void* beta, void* y, Size incy) {
  const BlasContext context = contextOf(handle);
  requireAllValid(m, n, below, above);
  require(lda > above && lda - above > below);
  multiplyVector(context, {a, form.type, Band::Storage::Banded, m, n, below, above, lda, true},
                 BandEffect::of(trans), alpha, x, incx, beta, y, incy);
}

void symv(RoutineForm form, Handle handle, FillMode fill, Size n, const void* alpha, const void* a,
          Size lda, const void* x, Size incx, const void* beta, void* y, Size incy) {
  const BlasContext context = contextOf(handle);
  const Size ld = n == 0 && lda == 0 ? 1 : lda;  // Only this routine lets that pass.
  multiplyVector(context, Band::triangle(form, fill, n, a, ld), {true, true, form.conjugates},
                 alpha, x, incx, beta, y, incy);
}

void sbmv(RoutineForm form, Handle handle, FillMode fill, Size n, Size k, const void* alpha,
          const void* a, Size lda, const void* x, Size incx, const void* beta, void* y, Size incy) {
  const BlasContext context = contextOf(handle);
  multiplyVector(context, Band::narrow(form, fill, n, k, a, lda), {true, true, form.conjugates},
                 alpha, x, incx, beta, y, incy);
}

void spmv(RoutineForm form, Handle handle, FillMode fill, Size n, const void* alpha, const void* a,
          const void* x, Size incx, const void* beta, void* y, Size incy) {
  const BlasContext context = contextOf(handle);
  multiplyVector(context, Band::packed(form, fill, n, a), {true, true, form.conjugates}, alpha, x,
                 incx, beta, y, incy);
}

template <bool kSolves>
void fullTriangle(RoutineForm form, Handle handle, FillMode fill, Transposition trans,
                  Diagonal diagonal, Size n, const void* a, Size lda, void* x, Size incx) {
  const BlasContext context = contextOf(handle);
  useTriangle(kSolves, context, Band::triangle(form, fill, n, a, lda), trans, diagonal, x, incx);
}

template <bool kSolves>
void narrowTriangle(RoutineForm form, Handle handle, FillMode fill, Transposition trans,
                    Diagonal diagonal, Size n, Size k, const void* a, Size lda, void* x,
                    Size incx) {
  const BlasContext context = contextOf(handle);
  useTriangle(kSolves, context, Band::narrow(form, fill, n, k, a, lda), trans, diagonal, x, incx);
}

template <bool kSolves>
void packedTriangle(RoutineForm form, Handle handle, FillMode fill, Transposition trans,
                    Diagonal diagonal, Size n, const void* a, void* x, Size incx) {
  const BlasContext context = contextOf(handle);
  useTriangle(kSolves, context, Band::packed(form, fill, n, a), trans, diagonal, x, incx);
}

void syr(RoutineForm form, Handle handle, FillMode fill, Size n, const void* alpha, const void* x,
         Size incx, void* a, Size lda) {
  const BlasContext context = contextOf(handle);
  updateRank(1, form, context, Band::triangle(form, fill, n, a, lda), alpha, x, incx, x, incx);
}

void spr(RoutineForm form, Handle handle, FillMode fill, Size n, const void* alpha, const void* x,
         Size incx, void* a) {
  const BlasContext context = contextOf(handle);
  updateRank(1, form, context, Band::packed(form, fill, n, a), alpha, x, incx, x, incx);
}

void syr2(RoutineForm form, Handle handle, FillMode fill, Size n, const void* alpha, const void* x,
          Size incx, const void* y, Size incy, void* a, Size lda) {
  const BlasContext context = contextOf(handle);
  updateRank(2, form, context, Band::triangle(form, fill, n, a, lda), alpha, x, incx, y, incy);
}

void spr2(RoutineForm form, Handle handle, FillMode fill, Size n, const void* alpha, const void* x,
          Size incx, const void* y, Size incy, void* a) {
  const BlasContext context = contextOf(handle);
  updateRank(2, form, context, Band::packed(form, fill, n, a), alpha, x, incx, y, incy);
}

void tpttr(RoutineForm form, Handle handle, FillMode fill, Size n, const void* packed, void* a,
           Size lda) {
  const BlasContext context = contextOf(handle);
  repack(context, Band::packed(form, fill, n, packed), Band::triangle(form, fill, n, a, lda));
}

void trttp(RoutineForm form, Handle handle, FillMode fill, Size n, const void* a, Size lda,
           void* packed) {
  const BlasContext context = contextOf(handle);
  repack(context, Band::triangle(form, fill, n, a, lda), Band::packed(form, fill, n, packed));
}

DEFINE_ALL(gbmv_v2, gbmv);
DEFINE_ALL(symv_v2, symv);
DEFINE_REAL(sbmv_v2, sbmv);
DEFINE_REAL(spmv_v2, spmv);
DEFINE_CONJUGATING(hemv_v2, symv);
DEFINE_CONJUGATING(hbmv_v2, sbmv);
DEFINE_CONJUGATING(hpmv_v2, spmv);
DEFINE_ALL(trmv_v2, fullTriangle<false>);
DEFINE_ALL(trsv_v2, fullTriangle<true>);
DEFINE_ALL(tbmv_v2, narrowTriangle<false>);
DEFINE_ALL(tbsv_v2, narrowTriangle<true>);
DEFINE_ALL(tpmv_v2, packedTriangle<false>);
DEFINE_ALL(tpsv_v2, packedTriangle<true>);
DEFINE_ALL(syr_v2, syr);
DEFINE_ALL(syr2_v2, syr2);
DEFINE_REAL(spr_v2, spr);
DEFINE_REAL(spr2_v2, spr2);
DEFINE_CONJUGATING(her_v2, syr);
DEFINE_CONJUGATING(her2_v2, syr2);
DEFINE_CONJUGATING(hpr_v2, spr);
DEFINE_CONJUGATING(hpr2_v2, spr2);
FOR_ALL(DEFINE_32_BIT, tpttr, tpttr);
FOR_ALL(DEFINE_32_BIT, trttp, trttp);

}  // namespace
}  // namespace hostwarp::libraries::cublas
