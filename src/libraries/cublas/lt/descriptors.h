// cuBLASLt's descriptors. They lie in memory that the program may own, so they are plain bytes.
// Their attributes take any value, and are checked when they are used.
#pragma once

#include <cublasLt.h>

#include <cstring>
#include <span>

#include "libraries/cublas/definitions.h"

namespace hostwarp::libraries::cublas::lt {

constexpr int32_t kDefaultType = -1;

struct LtMatrixLayout {
  using Opaque = cublasLtMatrixLayoutOpaque_t;
  uint32_t tag = 0x4c61790a;
  DataType type;
  Size rows, columns, ld;
  int32_t order = CUBLASLT_ORDER_COL, count = 1, batchMode = CUBLASLT_BATCH_MODE_STRIDED;
  Size stride = 0, planeOffset = 0;

  bool isRowMajor() const { return order == CUBLASLT_ORDER_ROW; }

  // For the two plain orders. A row-major matrix is stored as its transpose.
  BlasMatrix stored(const void* data) const {
    return {data,
            type,
            isRowMajor() ? columns : rows,
            isRowMajor() ? rows : columns,
            ld,
            count > 1 ? stride : 0,
            batchMode == CUBLASLT_BATCH_MODE_POINTER_ARRAY};
  }
  View open(Run& run, const void* data, MemoryUse use, Size index) const {
    return stored(data).open(run, use, index).after(isRowMajor() ? CUBLAS_OP_T : CUBLAS_OP_N);
  }
};

struct Scale {
  const float* factors = nullptr;
  int32_t mode = CUBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F;

  bool isScalar() const { return mode == CUBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F; }
};

struct MatmulSettings {
  using Opaque = cublasLtMatmulDescOpaque_t;
  uint32_t tag = 0x4d756c0a;
  cublasComputeType_t compute = CUBLAS_COMPUTE_32F;
  DataType scalarType;
  int32_t pointerMode = CUBLASLT_POINTER_MODE_HOST;
  Transposition transa = CUBLAS_OP_N, transb = CUBLAS_OP_N, transc = CUBLAS_OP_N;
  FillMode fill = CUBLAS_FILL_MODE_FULL;
  uint32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  int32_t biasType = kDefaultType, auxiliaryType = kDefaultType, smCountTarget = 0;
  int8_t accumulatesFast = 0;
  void *bias = nullptr, *auxiliary = nullptr;
  Size biasStride = 0, auxiliaryLd = 0, auxiliaryStride = 0, alphaStride = 0;
  Scale aScale, bScale, cScale, dScale, auxiliaryScale, outputScale;
  float *largest = nullptr, *auxiliaryLargest = nullptr;
};

struct Preference {
  using Opaque = cublasLtMatmulPreferenceOpaque_t;
  uint32_t tag = 0x5072650a;
  uint32_t searchMode = CUBLASLT_SEARCH_BEST_FIT, reductionSchemes = CUBLASLT_REDUCTION_SCHEME_MASK;
  uint32_t alignments[4] = {256, 256, 256, 256};
  float mostWaves = 0;
  uint64_t workspaceBytes = 0, implementations = UINT64_MAX;
};

struct TransformSettings {
  using Opaque = cublasLtMatrixTransformDescOpaque_t;
  uint32_t tag = 0x5472610a;
  DataType scalarType;
  int32_t pointerMode = CUBLASLT_POINTER_MODE_HOST;
  Transposition transa = CUBLAS_OP_N, transb = CUBLAS_OP_N;
};

// There is one algorithm. Its configuration is kept only to be read back.
struct Algorithm {
  using Opaque = cublasLtMatmulAlgo_t;
  uint32_t tag = 0x416c670a;
  uint32_t id = 0, tile = 0, splitsOfK = 1, reductionScheme = 0, swizzling = 0, option = 0,
           stages = 0;
  uint16_t innerShape = 0, clusterShape = 0;
  // What the heuristic was told of the four matrices, on which a GPU's kernel would rely.
  uint32_t alignments[4] = {1, 1, 1, 1};
};

// Set in the tag of a descriptor that we allocated.
constexpr uint32_t kAllocated = 1;

template <class Descriptor>
Descriptor unpack(const typename Descriptor::Opaque* opaque,
                  LibraryStatus ifUnknown = CUBLAS_STATUS_NOT_INITIALIZED) {
  static_assert(sizeof(Descriptor) <= sizeof *opaque);
  Descriptor descriptor;
  std::memcpy(static_cast<void*>(&descriptor), &onHost(opaque), sizeof descriptor);
  require((descriptor.tag & ~kAllocated) == Descriptor{}.tag, ifUnknown);
  return descriptor;
}

template <class Descriptor>
void pack(const Descriptor& descriptor, typename Descriptor::Opaque* opaque) {
  onHost(opaque) = {};
  std::memcpy(opaque, &descriptor, sizeof descriptor);
}

// Gives an attribute to the program. With no room, it gets only the size.
void giveAttribute(std::span<const std::byte> attribute, void* value, size_t bytes,
                   size_t* written);

inline void requireHandle(cublasLtHandle_t handle) {
  BlasContexts::get(reinterpret_cast<Handle>(handle));
}

}  // namespace hostwarp::libraries::cublas::lt
