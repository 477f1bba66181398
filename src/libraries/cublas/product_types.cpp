// Which products an H200 has, and how exact they are.
#include "libraries/cublas/product.h"

namespace hostwarp::libraries::cublas {
namespace {

constexpr ProductTypes kProductTypes[] = {
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_16F, CUDA_R_32F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_8I, CUDA_R_32F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
    {CUBLAS_COMPUTE_32F, CUDA_C_8I, CUDA_C_32F, CUDA_C_32F},
    {CUBLAS_COMPUTE_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {CUBLAS_COMPUTE_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
    {CUBLAS_COMPUTE_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F},
    {CUBLAS_COMPUTE_32I, CUDA_R_8I, CUDA_R_32I, CUDA_R_32I},
};

bool isFast(cublasComputeType_t compute) {
  return compute == CUBLAS_COMPUTE_32F_FAST_16F || compute == CUBLAS_COMPUTE_32F_FAST_16BF ||
         compute == CUBLAS_COMPUTE_32F_FAST_TF32;
}

cublasComputeType_t plainFormOf(cublasComputeType_t compute) {
  switch (compute) {
    case CUBLAS_COMPUTE_16F_PEDANTIC:
      return CUBLAS_COMPUTE_16F;
    case CUBLAS_COMPUTE_32I_PEDANTIC:
      return CUBLAS_COMPUTE_32I;
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9:
      return CUBLAS_COMPUTE_32F;
    case CUBLAS_COMPUTE_64F_PEDANTIC:
    case CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT:
      return CUBLAS_COMPUTE_64F;
    default:
      return isFast(compute) ? CUBLAS_COMPUTE_32F : compute;
  }
}

}  // namespace

const ProductTypes* findProductTypes(cublasComputeType_t compute, DataType input, DataType output) {
  for (const ProductTypes& types : kProductTypes) {
    if (types.compute == plainFormOf(compute) && types.input == input && types.output == output)
      return &types;
  }
  return nullptr;
}

// All the fast forms use TF32 there. Products with a vector do not go to the tensor cores.
bool roundsToTf32(cublasComputeType_t compute, cublasMath_t mode, DataType input, Size m, Size n,
                  Size k) {
  const int kind = mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
  const bool modeAllows = kind == CUBLAS_TENSOR_OP_MATH || kind == CUBLAS_TF32_TENSOR_OP_MATH;
  return (isFast(compute) || (compute == CUBLAS_COMPUTE_32F && modeAllows)) &&
         realTypeOf(input) == CUDA_R_32F && std::min({m, n, k}) > 1;
}

bool suitsIntegerKernels(const BlasMatrix& a, const BlasMatrix& b) {
  return (a.ld | a.stride | b.ld | b.stride) % 4 == 0 && isAligned(a.data, 4) &&
         isAligned(b.data, 4);
}

}  // namespace hostwarp::libraries::cublas
