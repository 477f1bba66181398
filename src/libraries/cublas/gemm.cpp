// The general matrix products: plain, batched, strided, grouped and Ex.
#include "libraries/cublas/gemm.h"

#include <optional>
#include <vector>

namespace hostwarp::libraries::cublas {

ProductOperands Gemm::open(Run& run, Size index) const {
  ProductOperands operands{alpha.read(run), beta.read(run)};
  if (operands.alpha != 0.0) {
    operands.a = a.open(run, MemoryUse::Read, index).after(aOperation);
    operands.b = b.open(run, MemoryUse::Read, index).after(bOperation);
  }
  operands.c = operands.d =
      c.open(run, useFor(operands.beta), index, product.part).after(cOperation);
  return operands;
}

void Gemm::perform(Run& run) const {
  computeProduct(run, product, [&](Size index) { return open(run, index); });
}

void Gemm::submit(cudaStream_t stream) const {
  require(c.data && ((a.data && b.data) || product.k == 0 || alpha.isKnownZero()));
  libraries::submit(stream, [*this](Run& run) { perform(run); });
}

namespace {

using Compute = cublasComputeType_t;

// Programs in C, and CuPy, still pass a cudaDataType as the compute type.
Compute computeTypeFor(int given, cublasMath_t mode) {
  const int pedantry = mode % 16 == CUBLAS_PEDANTIC_MATH;
  const DataType type = realTypeOf(static_cast<DataType>(given));
  return static_cast<Compute>(type == CUDA_R_16F   ? CUBLAS_COMPUTE_16F + pedantry
                              : type == CUDA_R_32F ? CUBLAS_COMPUTE_32F + pedantry
                              : type == CUDA_R_64F ? CUBLAS_COMPUTE_64F + pedantry
                              : type == CUDA_R_32I ? CUBLAS_COMPUTE_32I + pedantry
                                                   : given);
}

struct GemmArgument {
  const void* data;
  DataType type;
  Size ld;
};

// Nothing, if there is nothing to do.
std::optional<Gemm> describe(const BlasContext& context, Transposition transa, Transposition transb,
                             Size m, Size n, Size k, const void* alpha, GemmArgument first,
                             GemmArgument second, const void* beta, GemmArgument result,
                             const BatchLayout& batch, int computeType) {
  requireSupported(first.type == second.type);
  requireNoFp8({first.type, result.type});
  const Compute compute = computeTypeFor(computeType, context.mathMode);
  const ProductTypes* const types = findProductTypes(compute, first.type, result.type);
  requireSupported(types != nullptr);

  BlasMatrix a = BlasMatrix::before(transa, first.data, first.type, m, k, first.ld);
  BlasMatrix b = BlasMatrix::before(transb, second.data, second.type, k, n, second.ld);
  BlasMatrix c{result.data, result.type, m, n, result.ld};
  batch.place(a, b, c);
  requireAllValid(transa, transb, a, b, c, batch.count);
  if (m == 0 || n == 0 || batch.count == 0) return {};
  for (const BlasMatrix* matrix : {&a, &b, &c})
    requireSupported(matrix->isPointerArray || isAligned(matrix->data, bytesOf(matrix->type)));
  if (result.type == CUDA_R_32I) {
    const bool transposesBoth = transa != CUBLAS_OP_N && transb != CUBLAS_OP_N;
    requireSupported(suitsIntegerKernels(a, b) && (!transposesBoth || (m | n | k | c.ld) % 4 == 0));
  }
  const bool rounds = roundsToTf32(compute, context.mathMode, first.type, m, n, k);
  return Gemm{{m, n, k, result.type, rounds, batch.count},
              scalarOf(context, alpha, types->scalar),
              scalarOf(context, beta, types->scalar),
              a,
              b,
              c,
              transa,
              transb};
}

void general(Handle handle, Transposition transa, Transposition transb, Size m, Size n, Size k,
             const void* alpha, GemmArgument a, GemmArgument b, const void* beta, GemmArgument c,
             const BatchLayout& batch, int compute, int algorithm = CUBLAS_GEMM_DEFAULT) {
  const BlasContext context = contextOf(handle);
  require(isBetween(algorithm, CUBLAS_GEMM_DEFAULT, CUBLAS_GEMM_ALGO23) ||
          algorithm == CUBLAS_GEMM_AUTOTUNE ||
          isBetween(algorithm, CUBLAS_GEMM_DEFAULT_TENSOR_OP, CUBLAS_GEMM_ALGO15_TENSOR_OP));
  if (const auto gemm =
          describe(context, transa, transb, m, n, k, alpha, a, b, beta, c, batch, compute))
    gemm->submit(context.stream);
}

void gemmStridedBatched(RoutineForm form, Handle handle, Transposition transa, Transposition transb,
                        Size m, Size n, Size k, const void* alpha, const void* a, Size lda,
                        Size aStride, const void* b, Size ldb, Size bStride, const void* beta,
                        void* c, Size ldc, Size cStride, Size count) {
  general(handle, transa, transb, m, n, k, alpha, {a, form.type, lda}, {b, form.type, ldb}, beta,
          {c, form.type, ldc}, {count, aStride, bStride, cStride}, form.type);
}

void gemm(RoutineForm form, Handle handle, Transposition transa, Transposition transb, Size m,
          Size n, Size k, const void* alpha, const void* a, Size lda, const void* b, Size ldb,
          const void* beta, void* c, Size ldc) {
  gemmStridedBatched(form, handle, transa, transb, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c,
                     ldc, 0, 1);
}

void gemmBatched(RoutineForm form, Handle handle, Transposition transa, Transposition transb,
                 Size m, Size n, Size k, const void* alpha, const void* a, Size lda, const void* b,
                 Size ldb, const void* beta, const void* c, Size ldc, Size count) {
  general(handle, transa, transb, m, n, k, alpha, {a, form.type, lda}, {b, form.type, ldb}, beta,
          {c, form.type, ldc}, BatchLayout::ofPointers(count), form.type);
}

template <class Int>
void gemmStridedBatchedEx(Handle handle, Transposition transa, Transposition transb, Int m, Int n,
                          Int k, const void* alpha, const void* a, DataType aType, Int lda,
                          Size aStride, const void* b, DataType bType, Int ldb, Size bStride,
                          const void* beta, void* c, DataType cType, Int ldc, Size cStride,
                          Int count, int compute, int algorithm) {
  general(handle, transa, transb, m, n, k, alpha, {a, aType, lda}, {b, bType, ldb}, beta,
          {c, cType, ldc}, {count, aStride, bStride, cStride}, compute, algorithm);
}

template <class Int>
void gemmEx(Handle handle, Transposition transa, Transposition transb, Int m, Int n, Int k,
            const void* alpha, const void* a, DataType aType, Int lda, const void* b,
            DataType bType, Int ldb, const void* beta, void* c, DataType cType, Int ldc,
            int compute, int algorithm) {
  general(handle, transa, transb, m, n, k, alpha, {a, aType, lda}, {b, bType, ldb}, beta,
          {c, cType, ldc}, {}, compute, algorithm);
}

template <class Int>
void gemmBatchedEx(Handle handle, Transposition transa, Transposition transb, Int m, Int n, Int k,
                   const void* alpha, const void* a, DataType aType, Int lda, const void* b,
                   DataType bType, Int ldb, const void* beta, const void* c, DataType cType,
                   Int ldc, Int count, int compute, int algorithm) {
  general(handle, transa, transb, m, n, k, alpha, {a, aType, lda}, {b, bType, ldb}, beta,
          {c, cType, ldc}, BatchLayout::ofPointers(count), compute, algorithm);
}

// The form's type is that of the scalars.
void typedGemmEx(RoutineForm form, Handle handle, Transposition transa, Transposition transb,
                 Size m, Size n, Size k, const void* alpha, const void* a, DataType aType, Size lda,
                 const void* b, DataType bType, Size ldb, const void* beta, void* c, DataType cType,
                 Size ldc) {
  contextOf(handle);
  requireSupported(isComplex(cType) == isComplex(form.type) &&
                   findProductTypes(CUBLAS_COMPUTE_32F, aType, cType));
  general(handle, transa, transb, m, n, k, alpha, {a, aType, lda}, {b, bType, ldb}, beta,
          {c, cType, ldc}, {}, form.type);
}

// The arrays of pointers are on the device, and all others on the host.
template <class Int>
void groupedEx(Handle handle, const Transposition* transa, const Transposition* transb,
               const Int* m, const Int* n, const Int* k, const void* alphas, const void* const* a,
               DataType aType, const Int* lda, const void* const* b, DataType bType, const Int* ldb,
               const void* betas, const void* const* c, DataType cType, const Int* ldc, Size groups,
               const Int* members, int compute) {
  const BlasContext context = contextOf(handle);
  const bool isPlain = compute == (cType == kD ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F);
  const bool isForFloats =
      compute == CUBLAS_COMPUTE_32F_PEDANTIC || compute == CUBLAS_COMPUTE_32F_FAST_TF32;
  requireSupported(aType == cType && bType == cType &&
                   isOneOf(cType, {kS, kD, CUDA_R_16F, CUDA_R_16BF}) &&
                   (isPlain || (isForFloats && cType == kS)) && !context.hasDeviceScalars());
  requireValid(groups);
  if (groups == 0) return;
  for (const void* array :
       std::initializer_list<const void*>{transa, transb, m, n, k, lda, ldb, ldc, members})
    requireOnHost(array);
  require(a && b && c && alphas && betas);

  std::vector<Gemm> gemms;
  for (Size i = 0, first = 0; i < groups; first += members[i++]) {
    const Size offset = i * bytesOf(workingTypeOf(cType));
    if (const auto gemm =
            describe(context, transa[i], transb[i], m[i], n[i], k[i],
                     static_cast<const char*>(alphas) + offset, {a + first, aType, lda[i]},
                     {b + first, bType, ldb[i]}, static_cast<const char*>(betas) + offset,
                     {c + first, cType, ldc[i]}, BatchLayout::ofPointers(members[i]), compute))
      gemms.push_back(*gemm);
  }
  submit(context.stream, [gemms = std::move(gemms)](Run& run) {
    for (const Gemm& gemm : gemms) gemm.perform(run);
  });
}

template <class T, class Int>
void grouped(Handle handle, const Transposition* transa, const Transposition* transb, const Int* m,
             const Int* n, const Int* k, const T* alphas, const T* const* a, const Int* lda,
             const T* const* b, const Int* ldb, const T* betas, T* const* c, const Int* ldc,
             Size groups, const Int* members) {
  const auto erased = [](const T* const* array) {
    return reinterpret_cast<const void* const*>(array);
  };
  constexpr DataType kType = kDataType<T>;
  groupedEx(handle, transa, transb, m, n, k, alphas, erased(a), kType, lda, erased(b), kType, ldb,
            betas, erased(c), kType, ldc, groups, members,
            kType == kD ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F);
}

DEFINE_ALL(gemm_v2, gemm);
DEFINE_ALL(gemmBatched, gemmBatched);
DEFINE_ALL(gemmStridedBatched, gemmStridedBatched);
DEFINE_FORM(Hgemm, gemm, CUDA_R_16F);
DEFINE_FORM(HgemmBatched, gemmBatched, CUDA_R_16F);
DEFINE_FORM(HgemmStridedBatched, gemmStridedBatched, CUDA_R_16F);
DEFINE_COMPLEX(gemm3m, gemm);
DEFINE_FORM(Cgemm3mBatched, gemmBatched, kC);
DEFINE_FORM(Cgemm3mStridedBatched, gemmStridedBatched, kC);
DEFINE_FORM(SgemmEx, typedGemmEx, kS);
DEFINE_FORM(CgemmEx, typedGemmEx, kC);
DEFINE_FORM(Cgemm3mEx, typedGemmEx, kC);
HOSTWARP_DEFINE(cublasGemmEx_64, gemmEx<Size>);
HOSTWARP_DEFINE(cublasGemmBatchedEx_64, gemmBatchedEx<Size>);
HOSTWARP_DEFINE(cublasGemmStridedBatchedEx_64, gemmStridedBatchedEx<Size>);
// The header overloads these, so it cannot say which signature is meant.
HOSTWARP_DEFINE_UNDECLARED(cublasGemmEx, gemmEx<int>);
HOSTWARP_DEFINE_UNDECLARED(cublasGemmBatchedEx, gemmBatchedEx<int>);
HOSTWARP_DEFINE_UNDECLARED(cublasGemmStridedBatchedEx, gemmStridedBatchedEx<int>);
HOSTWARP_DEFINE(cublasSgemmGroupedBatched, grouped<float, int>);
HOSTWARP_DEFINE(cublasDgemmGroupedBatched, grouped<double, int>);
HOSTWARP_DEFINE(cublasGemmGroupedBatchedEx, groupedEx<int>);
HOSTWARP_DEFINE(cublasSgemmGroupedBatched_64, grouped<float, Size>);
HOSTWARP_DEFINE(cublasDgemmGroupedBatched_64, grouped<double, Size>);
HOSTWARP_DEFINE(cublasGemmGroupedBatchedEx_64, groupedEx<Size>);

}  // namespace
}  // namespace hostwarp::libraries::cublas
