// The routines of level 2 on general matrices, which are thin matrix products.
#include "libraries/cublas/gemm.h"

namespace hostwarp::libraries::cublas {
namespace {

struct Types {
  Type input, output;

  constexpr Types(Type input, Type output) : input(input), output(output) {}
  constexpr Types(Form form) : Types(form.type, form.type) {}  // NOLINT(*-explicit-*)
};

void general(Types types, Handle handle, Operation trans, Size m, Size n, const void* alpha,
             const void* data, Size lda, const void* xData, Size incx, const void* beta,
             const void* yData, Size incy, const Batch& batch) {
  const Context context = contextOf(handle);
  Matrix a{data, types.input, m, n, lda};
  // NVIDIA's gemv lets more pass than its other routines do.
  if (m <= 0 || n <= 0 || batch.count == 0) return;
  requireValid(a);
  require(batch.count > 0, CUBLAS_STATUS_EXECUTION_FAILED);
  if (trans != CUBLAS_OP_N && trans != CUBLAS_OP_C) trans = CUBLAS_OP_T;
  if (trans != CUBLAS_OP_N) std::swap(m, n);
  Matrix x = Matrix::vector(xData, types.input, n, incx),
         y = Matrix::vector(yData, types.output, m, incy);
  batch.place(a, x, y);
  const Type scalar = workingTypeOf(types.output);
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

void gemv(Form form, Handle handle, Operation trans, Size m, Size n, const void* alpha,
          const void* a, Size lda, const void* x, Size incx, const void* beta, void* y, Size incy) {
  general(form, handle, trans, m, n, alpha, a, lda, x, incx, beta, y, incy, {});
}

void gemvBatched(Types types, Handle handle, Operation trans, Size m, Size n, const void* alpha,
                 const void* a, Size lda, const void* x, Size incx, const void* beta, const void* y,
                 Size incy, Size count) {
  general(types, handle, trans, m, n, alpha, a, lda, x, incx, beta, y, incy,
          Batch::ofPointers(count));
}

void gemvStridedBatched(Types types, Handle handle, Operation trans, Size m, Size n,
                        const void* alpha, const void* a, Size lda, Size aStride, const void* x,
                        Size incx, Size xStride, const void* beta, void* y, Size incy, Size yStride,
                        Size count) {
  general(types, handle, trans, m, n, alpha, a, lda, x, incx, beta, y, incy,
          {count, aStride, xStride, yStride});
}

void ger(Form form, Handle handle, Size m, Size n, const void* alpha, const void* x, Size incx,
         const void* y, Size incy, void* data, Size lda) {
  const Context context = contextOf(handle);
  const Matrix a{data, form.type, m, n, lda};
  requireValid(a);
  require(incx != 0 && incy != 0);
  if (m == 0 || n == 0) return;
  Gemm{{m, n, 1, form.type},
       scalarOf(context, alpha, form.type),
       Scalar(1),
       Matrix::vector(x, form.type, m, incx),
       Matrix::vector(y, form.type, n, incy),
       a,
       CUBLAS_OP_T,
       form.conjugates ? CUBLAS_OP_CONJG : CUBLAS_OP_N}
      .submit(context.stream);
}

#define DEFINE_MIXED(letters, input, output)                                                \
  DEFINE_BOTH_WIDTHS(letters##gemvBatched, Bound<gemvBatched, Types{input, output}>::call); \
  DEFINE_BOTH_WIDTHS(letters##gemvStridedBatched,                                           \
                     Bound<gemvStridedBatched, Types{input, output}>::call)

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
