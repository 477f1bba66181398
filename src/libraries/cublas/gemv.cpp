// The routines of level 2 on general matrices, which are thin matrix products.
#include "libraries/cublas/gemm.h"

namespace hostwarp::libraries::cublas {
namespace {

struct GemvTypes {
  DataType input, output;

  constexpr GemvTypes(DataType input, DataType output) : input(input), output(output) {}
  constexpr GemvTypes(RoutineForm form)
      : GemvTypes(form.type, form.type) {}  // NOLINT(*-explicit-*)
};

void general(GemvTypes types, Handle handle, Transposition trans, Size m, Size n, const void* alpha,
             const void* data, Size lda, const void* xData, Size incx, const void* beta,
             const void* yData, Size incy, const BatchLayout& batch) {
  const BlasContext context = contextOf(handle);
  BlasMatrix a{data, types.input, m, n, lda};
  // NVIDIA's gemv lets more pass than its other routines do.
  if (m <= 0 || n <= 0 || batch.count == 0) return;
  requireValid(a);
  require(batch.count > 0, CUBLAS_STATUS_EXECUTION_FAILED);
  if (trans != CUBLAS_OP_N && trans != CUBLAS_OP_C) trans = CUBLAS_OP_T;
  if (trans != CUBLAS_OP_N) std::swap(m, n);
  BlasMatrix x = BlasMatrix::vector(xData, types.input, n, incx),
             y = BlasMatrix::vector(yData, types.output, m, incy);
  batch.place(a, x, y);
  const DataType scalar = workingTypeOf(types.output);
  Gemm{{.m = m, .n = 1, .k = n, .sumType = scalar, .count = batch.count},
       scalarOf(context, alpha, scalar),
       scalarOf(context, beta, scalar),
       a,
       x,
       y,
       trans,
       CUBLAS_OP_T,
       CUBLAS_OP_T}
      .submit(context.stream);
}

void gemv(RoutineForm form, Handle handle, Transposition trans, Size m, Size n, const void* alpha,
          const void* a, Size lda, const void* x, Size incx, const void* beta, void* y, Size incy) {
  general(form, handle, trans, m, n, alpha, a, lda, x, incx, beta, y, incy, {});
}

void gemvBatched(GemvTypes types, Handle handle, Transposition trans, Size m, Size n,
                 const void* alpha, const void* a, Size lda, const void* x, Size incx,
                 const void* beta, const void* y, Size incy, Size count) {
  general(types, handle, trans, m, n, alpha, a, lda, x, incx, beta, y, incy,
          BatchLayout::ofPointers(count));
}

void gemvStridedBatched(GemvTypes types, Handle handle, Transposition trans, Size m, Size n,
                        const void* alpha, const void* a, Size lda, Size aStride, const void* x,
                        Size incx, Size xStride, const void* beta, void* y, Size incy, Size yStride,
                        Size count) {
  general(types, handle, trans, m, n, alpha, a, lda, x, incx, beta, y, incy,
          {count, aStride, xStride, yStride});
}

void ger(RoutineForm form, Handle handle, Size m, Size n, const void* alpha, const void* x,
         Size incx, const void* y, Size incy, void* data, Size lda) {
  const BlasContext context = contextOf(handle);
  const BlasMatrix a{data, form.type, m, n, lda};
  requireValid(a);
  require(incx != 0 && incy != 0);
  if (m == 0 || n == 0) return;
  Gemm{{m, n, 1, form.type},
       scalarOf(context, alpha, form.type),
       BlasScalar(1),
       BlasMatrix::vector(x, form.type, m, incx),
       BlasMatrix::vector(y, form.type, n, incy),
       a,
       CUBLAS_OP_T,
       form.conjugates ? CUBLAS_OP_CONJG : CUBLAS_OP_N}
      .submit(context.stream);
}

#define DEFINE_MIXED(letters, input, output)                                                    \
  DEFINE_BOTH_WIDTHS(letters##gemvBatched, Bound<gemvBatched, GemvTypes{input, output}>::call); \
  DEFINE_BOTH_WIDTHS(letters##gemvStridedBatched,                                               \
                     Bound<gemvStridedBatched, GemvTypes{input, output}>::call)

DEFINE_ALL(gemv_v2, gemv);
DEFINE_ALL(gemvBatched, gemvBatched);
DEFINE_ALL(gemvStridedBatched, gemvStridedBatched);
DEFINE_MIXED(HSH, CUDA_R_16F, CUDA_R_16F);
DEFINE_MIXED(HSS, CUDA_R_16F, kS);
DEFINE_MIXED(TST, CUDA_R_16BF, CUDA_R_16BF);
DEFINE_MIXED(TSS, CUDA_R_16BF, kS);
DEFINE_REAL(ger_v2, ger);
DEFINE_COMPLEX(geru_v2, ger);
DEFINE_CONJUGATING(gerc_v2, ger);

}  // namespace
}  // namespace hostwarp::libraries::cublas
