// geam and dgmm.
#include "libraries/cublas/elementwise.h"

#include "libraries/cublas/definitions.h"
#include "libraries/cublas/vectors.h"

namespace hostwarp::libraries::cublas {
namespace {

template <class T>
void addBlock(T factor, const View& block, Size height, Size width, T* __restrict sums,
              T* __restrict spare) {
  if (block.rowStep == 1) {
    block.load(height, width, spare, height);
    for (Size i = 0; i < height * width; ++i) sums[i] += multiply(factor, spare[i]);
    return;
  }
  block.transposed().load(width, height, spare, width);
  for (Size j = 0; j < width; ++j) {
    for (Size i = 0; i < height; ++i)
      sums[j * height + i] += multiply(factor, spare[i * width + j]);
  }
}

}  // namespace

void addMatrices(Run& run, DataType sumType, Size rows, Size columns, const ScaledTerm& a,
                 const ScaledTerm& b, const View& c) {
  if (c.rowStep > 1 && c.columnStep == 1) {
    return addMatrices(run, sumType, columns, rows, {a.factor, a.matrix.transposed()},
                       {b.factor, b.matrix.transposed()}, c.transposed());
  }
  // The cache holds a block, so it can be read along its rows or its columns, as it is stored.
  constexpr Size kRows = 64, kColumns = 64;
  const Size down = divideUp(rows, kRows);
  forEachRun(run, down * divideUp(columns, kColumns), std::min(rows, kRows) * kColumns,
             [&](Size first, Size count) {
               inWorkingType(sumType, [&]<class T>(T) {
                 const Scratch<T> sums(kRows * kColumns), term(kRows * kColumns);
                 for (Size block = first; block < first + count; ++block) {
                   const Size row = block % down * kRows, column = block / down * kColumns;
                   const Size height = std::min(kRows, rows - row),
                              width = std::min(kColumns, columns - column);
                   std::fill_n(sums.data(), height * width, T{0});
                   for (const ScaledTerm* source : {&a, &b}) {
                     if (source->factor == 0.0) continue;
                     addBlock(convert<T>(source->factor), source->matrix.from(row, column), height,
                              width, sums.data(), term.data());
                   }
                   for (Size i = 0; isOneOf(c.type, {CUDA_R_8I, CUDA_R_32I}) && i < height * width;
                        ++i) {
                     const int32_t whole = convert<int32_t>(std::trunc(std::real(sums[i])));
                     sums[i] = c.type == CUDA_R_8I ? static_cast<int8_t>(whole) : whole;
                   }
                   c.from(row, column).store(height, width, sums.data(), height);
                 }
               });
             });
}

namespace {

void geam(RoutineForm form, Handle handle, Transposition transa, Transposition transb, Size m,
          Size n, const void* alpha, const void* aData, Size lda, const void* beta,
          const void* bData, Size ldb, void* cData, Size ldc) {
  const BlasContext context = contextOf(handle);
  const BlasMatrix a = BlasMatrix::before(transa, aData, form.type, m, n, lda),
                   b = BlasMatrix::before(transb, bData, form.type, m, n, ldb);
  const BlasMatrix c{cData, form.type, m, n, ldc};
  requireAllValid(transa, transb, a, b, c);
  if (m == 0 || n == 0) return;
  require(aData != cData || (transa == CUBLAS_OP_N && lda == ldc));
  require(bData != cData || (transb == CUBLAS_OP_N && ldb == ldc));
  const auto factorAt = [&](const void* pointer) {
    return pointer ? scalarOf(context, pointer, form.type) : BlasScalar(0);
  };
  submit(context.stream, [=, ofA = factorAt(alpha), ofB = factorAt(beta)](Run& run) {
    ScaledTerm first{ofA.read(run)}, second{ofB.read(run)};
    if (first.factor != 0.0) first.matrix = a.open(run, MemoryUse::Read).after(transa);
    if (second.factor != 0.0) second.matrix = b.open(run, MemoryUse::Read).after(transb);
    addMatrices(run, form.type, m, n, first, second, c.open(run, MemoryUse::Write));
  });
}

void dgmm(RoutineForm form, Handle handle, Side side, Size m, Size n, const void* aData, Size lda,
          const void* xData, Size incx, void* cData, Size ldc) {
  const BlasContext context = contextOf(handle);
  const BlasMatrix a{aData, form.type, m, n, lda}, c{cData, form.type, m, n, ldc};
  requireAllValid(side, a, c);
  if (m == 0 || n == 0) return;
  const bool scalesRows = side == CUBLAS_SIDE_LEFT;
  const BlasMatrix diagonal = BlasMatrix::vector(xData, form.type, scalesRows ? m : n, incx);
  submit(context.stream, [=](Run& run) {
    inWorkingType(form.type, [&]<class T>(T) {
      const Slice<T> factors(diagonal.open(run, MemoryUse::Read), 0, diagonal.columns);
      const T *const from = static_cast<const T*>(a.open(run, MemoryUse::Read).data),
                     *const x = factors.data();
      T* const to = static_cast<T*>(c.open(run, MemoryUse::Write).data);
      forEachRun(run, n, m, [&](Size first, Size count) {
        for (Size j = first; j < first + count; ++j) {
          for (Size i = 0; i < m; ++i)
            to[j * ldc + i] = multiply(from[j * lda + i], x[scalesRows ? i : j]);
        }
      });
    });
  });
}

DEFINE_ALL(geam, geam);
DEFINE_ALL(dgmm, dgmm);

}  // namespace
}  // namespace hostwarp::libraries::cublas
