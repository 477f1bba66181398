// A product as cuBLASLt describes it, and whether a Hopper GPU has a kernel for it.
#pragma once

#include "libraries/cublas/lt/descriptors.h"

namespace hostwarp::libraries::cublas::lt {

// The bits of a cublasLtEpilogue_t.
enum EpilogueStep : uint32_t {
  kRelu = 2,
  kBias = 4,
  kReluGradient = 8,
  kBiasGradient = 16,
  kGelu = 32,
  kGeluGradient = 64,
  kAuxiliary = 128,
  kSumOfA = 256,
  kSumOfB = 512,
};

inline bool isFp8(DataType type) { return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2; }

void requireTypes(cublasComputeType_t compute, DataType scalar, DataType a, DataType b, DataType c,
                  DataType d);

struct MatmulProblem {
  // Fails if the descriptors contradict each other.
  MatmulProblem(cublasLtMatmulDesc_t settings, cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d);

  void requireKernel() const;
  // The part of that which leaves out the epilogue.
  void requireProductKernel() const;
  // What the address of one of the matrices must be a multiple of, for any kernel.
  Size alignmentOf(DataType type) const;

  bool has(uint32_t steps) const { return settings.epilogue & steps; }
  bool usesBias() const { return has(kBias | kBiasGradient | kSumOfA | kSumOfB); }
  bool usesMask() const { return has(kAuxiliary) && has(kRelu | kReluGradient); }
  DataType biasType() const;
  DataType auxiliaryType() const { return isFp8(d.type) ? c.type : d.type; }

  MatmulSettings settings;
  LtMatrixLayout a, b, c, d;
  Size m, n, k;
};

}  // namespace hostwarp::libraries::cublas::lt
