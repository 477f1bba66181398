// The routines of level 3 in which an operand or the result is symmetric or Hermitian.
#include "libraries/cublas/gemm.h"

namespace hostwarp::libraries::cublas {
namespace {

MatrixPart partOf(FillMode fill) {
  return fill == CUBLAS_FILL_MODE_LOWER ? MatrixPart::Lower : MatrixPart::Upper;
}

template <class T>
Scratch<T> mirror(Run& run, const BlasMatrix& half, MatrixPart part, bool conjugates) {
  const T* const stored = static_cast<const T*>(half.open(run, MemoryUse::Read, 0, part).data);
  const Size n = half.rows;
  Scratch<T> whole(n * n);
  forEachRun(run, n, n, [&](Size first, Size count) {
    for (Size j = first; j < first + count; ++j) {
      for (Size i = 0; i < n; ++i) {
        const bool isStored = part == MatrixPart::Lower ? i >= j : i <= j;
        const T value = isStored ? stored[j * half.ld + i] : stored[i * half.ld + j];
        whole[j * n + i] = !conjugates ? value
                           : i == j    ? std::real(value)
                           : isStored  ? value
                                       : conjugate(value);
      }
    }
  });
  return whole;
}

void symm(RoutineForm form, Handle handle, Side side, FillMode fill, Size m, Size n,
          const void* alpha, const void* aData, Size lda, const void* bData, Size ldb,
          const void* beta, void* cData, Size ldc) {
  const BlasContext context = contextOf(handle);
  const Size k = side == CUBLAS_SIDE_LEFT ? m : n;
  const BlasMatrix a{aData, form.type, k, k, lda}, b{bData, form.type, m, n, ldb},
      c{cData, form.type, m, n, ldc};
  requireAllValid(side, fill, a, b, c);
  if (m == 0 || n == 0) return;
  require(cData != nullptr);
  submit(context.stream, [=, first = scalarOf(context, alpha, form.type),
                          second = scalarOf(context, beta, form.type)](Run& run) {
    inWorkingType(form.type, [&]<class T>(T) {
      ProductOperands operands{first.read(run), second.read(run)};
      Scratch<T> whole;
      if (operands.alpha != 0.0) {
        whole = mirror<T>(run, a, partOf(fill), form.conjugates);
        operands.a = View::of(whole.data(), 1, k);
        operands.b = b.open(run, MemoryUse::Read);
        if (side == CUBLAS_SIDE_RIGHT) std::swap(operands.a, operands.b);
      }
      operands.c = operands.d = c.open(run, useFor(operands.beta));
      computeProduct(run, {m, n, k, form.type}, [&](Size) { return operands; });
    });
  });
}

void makeDiagonalReal(const Tile& tile, const View& results) {
  if (tile.row != tile.column) return;
  inWorkingType(results.type, [&]<class T>(T) {
    for (Size i = 0; i < tile.rows; ++i) {
      T& element = *static_cast<T*>(results.address(i, i));
      element = std::real(element);
    }
  });
}

enum class RankUpdate { OfOne, OfTwo, OfTwoBothWays };  // As in syrk, syrkx and syr2k.

template <RankUpdate kUpdate>
void updateTriangle(RoutineForm form, Handle handle, FillMode fill, Transposition trans, Size n,
                    Size k, const void* alpha, const void* aData, Size lda, const void* bData,
                    Size ldb, const void* beta, void* cData, Size ldc) {
  const BlasContext context = contextOf(handle);
  const DataType type = form.type;
  const BlasMatrix a = BlasMatrix::before(trans, aData, type, n, k, lda),
                   b = BlasMatrix::before(trans, bData, type, n, k, ldb);
  const BlasMatrix c{cData, type, n, n, ldc};
  requireAllValid(fill, trans, a, b, c);
  const Transposition flip = form.conjugates ? CUBLAS_OP_C : CUBLAS_OP_T;
  if (trans != CUBLAS_OP_N) trans = flip;
  if (n == 0) return;
  require(cData != nullptr);

  const DataType betaType = form.conjugates ? realTypeOf(type) : type;
  const Gemm gemm{{.m = n, .n = n, .k = k, .sumType = type, .part = partOf(fill)},
                  scalarOf(context, alpha, kUpdate == RankUpdate::OfOne ? betaType : type),
                  scalarOf(context, beta, betaType),
                  a,
                  b,
                  c,
                  trans,
                  trans};
  submit(context.stream, [=](Run& run) {
    ProductOperands operands = gemm.open(run, 0);
    operands.b = operands.b.after(flip);
    if (form.conjugates) operands.finish = makeDiagonalReal;
    computeProduct(run, gemm.product, [&](Size) { return operands; });
    if (kUpdate != RankUpdate::OfTwoBothWays) return;
    operands.a = std::exchange(operands.b, operands.a.after(flip)).after(flip);
    if (form.conjugates) operands.alpha = std::conj(operands.alpha);
    operands.beta = 1;
    computeProduct(run, gemm.product, [&](Size) { return operands; });
  });
}

void syrk(RoutineForm form, Handle handle, FillMode fill, Transposition trans, Size n, Size k,
          const void* alpha, const void* a, Size lda, const void* beta, void* c, Size ldc) {
  updateTriangle<RankUpdate::OfOne>(form, handle, fill, trans, n, k, alpha, a, lda, a, lda, beta, c,
                                    ldc);
}

void syrkEx(RoutineForm form, Handle handle, FillMode fill, Transposition trans, Size n, Size k,
            const void* alpha, const void* a, DataType aType, Size lda, const void* beta, void* c,
            DataType cType, Size ldc) {
  contextOf(handle);
  requireNoFp8({aType, cType});
  requireSupported(aType == form.type && cType == form.type);
  syrk(form, handle, fill, trans, n, k, alpha, a, lda, beta, c, ldc);
}

DEFINE_ALL(symm_v2, symm);
DEFINE_ALL(syrk_v2, syrk);
DEFINE_ALL(syrkx, updateTriangle<RankUpdate::OfTwo>);
DEFINE_ALL(syr2k_v2, updateTriangle<RankUpdate::OfTwoBothWays>);
DEFINE_CONJUGATING(hemm_v2, symm);
DEFINE_CONJUGATING(herk_v2, syrk);
DEFINE_CONJUGATING(herkx, updateTriangle<RankUpdate::OfTwo>);
DEFINE_CONJUGATING(her2k_v2, updateTriangle<RankUpdate::OfTwoBothWays>);
DEFINE_FORM(CsyrkEx, syrkEx, kC);
DEFINE_FORM(Csyrk3mEx, syrkEx, kC);
DEFINE_FORM(CherkEx, syrkEx, kC, true);
DEFINE_FORM(Cherk3mEx, syrkEx, kC, true);

}  // namespace
}  // namespace hostwarp::libraries::cublas
