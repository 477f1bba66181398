#include "libraries/cublas/lt/descriptors.h"

namespace hostwarp::libraries::cublas::lt {

void giveAttribute(std::span<const std::byte> attribute, void* value, size_t bytes,
                   size_t* written) {
  if (bytes != 0) {
    require(bytes == attribute.size());
    requireOnHost(value);
    std::memcpy(value, attribute.data(), bytes);
  }
  if (bytes == 0 || written) onHost(written) = attribute.size();
}

namespace {

using Bytes = std::span<std::byte>;

#define FIELD(name, field) \
  case CUBLASLT_##name:    \
    return std::as_writable_bytes(std::span(&descriptor.field, 1))

Bytes attributeOf(LtMatrixLayout& descriptor, int name) {
  switch (name) {
    FIELD(MATRIX_LAYOUT_TYPE, type);
    FIELD(MATRIX_LAYOUT_ORDER, order);
    FIELD(MATRIX_LAYOUT_ROWS, rows);
    FIELD(MATRIX_LAYOUT_COLS, columns);
    FIELD(MATRIX_LAYOUT_LD, ld);
    FIELD(MATRIX_LAYOUT_BATCH_COUNT, count);
    FIELD(MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, stride);
    FIELD(MATRIX_LAYOUT_PLANE_OFFSET, planeOffset);
    FIELD(MATRIX_LAYOUT_BATCH_MODE, batchMode);
    default:
      fail(CUBLAS_STATUS_INVALID_VALUE);
  }
}

Bytes attributeOf(MatmulSettings& descriptor, int name) {
  switch (name) {
    FIELD(MATMUL_DESC_COMPUTE_TYPE, compute);
    FIELD(MATMUL_DESC_SCALE_TYPE, scalarType);
    FIELD(MATMUL_DESC_POINTER_MODE, pointerMode);
    FIELD(MATMUL_DESC_TRANSA, transa);
    FIELD(MATMUL_DESC_TRANSB, transb);
    FIELD(MATMUL_DESC_TRANSC, transc);
    FIELD(MATMUL_DESC_FILL_MODE, fill);
    FIELD(MATMUL_DESC_EPILOGUE, epilogue);
    FIELD(MATMUL_DESC_BIAS_POINTER, bias);
    FIELD(MATMUL_DESC_BIAS_BATCH_STRIDE, biasStride);
    FIELD(MATMUL_DESC_BIAS_DATA_TYPE, biasType);
    FIELD(MATMUL_DESC_EPILOGUE_AUX_POINTER, auxiliary);
    FIELD(MATMUL_DESC_EPILOGUE_AUX_LD, auxiliaryLd);
    FIELD(MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, auxiliaryStride);
    FIELD(MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, auxiliaryType);
    FIELD(MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER, auxiliaryScale.factors);
    FIELD(MATMUL_DESC_EPILOGUE_AUX_SCALE_MODE, auxiliaryScale.mode);
    FIELD(MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER, auxiliaryLargest);
    FIELD(MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE, alphaStride);
    FIELD(MATMUL_DESC_SM_COUNT_TARGET, smCountTarget);
    FIELD(MATMUL_DESC_FAST_ACCUM, accumulatesFast);
    FIELD(MATMUL_DESC_A_SCALE_POINTER, aScale.factors);
    FIELD(MATMUL_DESC_B_SCALE_POINTER, bScale.factors);
    FIELD(MATMUL_DESC_C_SCALE_POINTER, cScale.factors);
    FIELD(MATMUL_DESC_D_SCALE_POINTER, dScale.factors);
    FIELD(MATMUL_DESC_D_OUT_SCALE_POINTER, outputScale.factors);
    FIELD(MATMUL_DESC_A_SCALE_MODE, aScale.mode);
    FIELD(MATMUL_DESC_B_SCALE_MODE, bScale.mode);
    FIELD(MATMUL_DESC_C_SCALE_MODE, cScale.mode);
    FIELD(MATMUL_DESC_D_SCALE_MODE, dScale.mode);
    FIELD(MATMUL_DESC_D_OUT_SCALE_MODE, outputScale.mode);
    FIELD(MATMUL_DESC_AMAX_D_POINTER, largest);
    default:
      fail(CUBLAS_STATUS_INVALID_VALUE);
  }
}

Bytes attributeOf(Preference& descriptor, int name) {
  switch (name) {
    FIELD(MATMUL_PREF_SEARCH_MODE, searchMode);
    FIELD(MATMUL_PREF_MAX_WORKSPACE_BYTES, workspaceBytes);
    FIELD(MATMUL_PREF_REDUCTION_SCHEME_MASK, reductionSchemes);
    FIELD(MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, alignments[0]);
    FIELD(MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, alignments[1]);
    FIELD(MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, alignments[2]);
    FIELD(MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, alignments[3]);
    FIELD(MATMUL_PREF_MAX_WAVES_COUNT, mostWaves);
    FIELD(MATMUL_PREF_IMPL_MASK, implementations);
    default:
      fail(CUBLAS_STATUS_INVALID_VALUE);
  }
}

Bytes attributeOf(TransformSettings& descriptor, int name) {
  switch (name) {
    FIELD(MATRIX_TRANSFORM_DESC_SCALE_TYPE, scalarType);
    FIELD(MATRIX_TRANSFORM_DESC_POINTER_MODE, pointerMode);
    FIELD(MATRIX_TRANSFORM_DESC_TRANSA, transa);
    FIELD(MATRIX_TRANSFORM_DESC_TRANSB, transb);
    default:
      fail(CUBLAS_STATUS_INVALID_VALUE);
  }
}

Bytes attributeOf(Algorithm& descriptor, int name) {
  switch (name) {
    FIELD(ALGO_CONFIG_ID, id);
    FIELD(ALGO_CONFIG_TILE_ID, tile);
    FIELD(ALGO_CONFIG_SPLITK_NUM, splitsOfK);
    FIELD(ALGO_CONFIG_REDUCTION_SCHEME, reductionScheme);
    FIELD(ALGO_CONFIG_CTA_SWIZZLING, swizzling);
    FIELD(ALGO_CONFIG_CUSTOM_OPTION, option);
    FIELD(ALGO_CONFIG_STAGES_ID, stages);
    FIELD(ALGO_CONFIG_INNER_SHAPE_ID, innerShape);
    FIELD(ALGO_CONFIG_CLUSTER_SHAPE_ID, clusterShape);
    default:
      fail(CUBLAS_STATUS_INVALID_VALUE);
  }
}

// `First` are the fields that follow the tag, which the program gives at the start.
template <class Descriptor, class... First>
struct Functions {
  using Opaque = typename Descriptor::Opaque;

  static void initialize(Opaque* opaque, size_t bytes, First... first) {
    require(bytes >= sizeof(Descriptor), CUBLAS_STATUS_ALLOC_FAILED);
    pack(Descriptor{Descriptor{}.tag, first...}, opaque);
  }

  static void create(Opaque** result, First... first) {
    requireOnHost(result);
    *result = new Opaque;
    pack(Descriptor{Descriptor{}.tag | kAllocated, first...}, *result);
  }

  static void destroy(Opaque* opaque) {
    if (!opaque) return;
    require(unpack<Descriptor>(opaque).tag & kAllocated);
    explicit_bzero(opaque, sizeof *opaque);
    delete opaque;
  }

  static void set(Opaque* opaque, int name, const void* value, size_t bytes) {
    Descriptor descriptor = unpack<Descriptor>(opaque);
    const Bytes attribute = attributeOf(descriptor, name);
    require(bytes == attribute.size());
    requireOnHost(value);
    std::memcpy(attribute.data(), value, bytes);
    pack(descriptor, opaque);
  }

  static void get(const Opaque* opaque, int name, void* value, size_t bytes, size_t* written) {
    Descriptor descriptor = unpack<Descriptor>(opaque);
    giveAttribute(attributeOf(descriptor, name), value, bytes, written);
  }
};

#define DEFINE_ATTRIBUTES(name, ...)                                          \
  HOSTWARP_DEFINE(cublasLt##name##SetAttribute, Functions<__VA_ARGS__>::set); \
  HOSTWARP_DEFINE(cublasLt##name##GetAttribute, Functions<__VA_ARGS__>::get)
#define DEFINE_DESCRIPTOR(name, ...)                                                  \
  HOSTWARP_DEFINE(cublasLt##name##Init_internal, Functions<__VA_ARGS__>::initialize); \
  HOSTWARP_DEFINE(cublasLt##name##Create, Functions<__VA_ARGS__>::create);            \
  HOSTWARP_DEFINE(cublasLt##name##Destroy, Functions<__VA_ARGS__>::destroy);          \
  DEFINE_ATTRIBUTES(name, __VA_ARGS__)

DEFINE_DESCRIPTOR(MatrixLayout, LtMatrixLayout, DataType, Size, Size, Size);
DEFINE_DESCRIPTOR(MatmulDesc, MatmulSettings, cublasComputeType_t, DataType);
DEFINE_DESCRIPTOR(MatmulPreference, Preference);
DEFINE_DESCRIPTOR(MatrixTransformDesc, TransformSettings, DataType);
DEFINE_ATTRIBUTES(MatmulAlgoConfig, Algorithm);

}  // namespace
}  // namespace hostwarp::libraries::cublas::lt
