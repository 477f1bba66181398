#include "libraries/cublas/lt/problem.h"

#include "libraries/cublas/product.h"

namespace hostwarp::libraries::cublas::lt {
namespace {

constexpr uint32_t kEpilogues[] = {
    CUBLASLT_EPILOGUE_DEFAULT,   CUBLASLT_EPILOGUE_BIAS,        CUBLASLT_EPILOGUE_RELU,
    CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_RELU_AUX,    CUBLASLT_EPILOGUE_RELU_AUX_BIAS,
    CUBLASLT_EPILOGUE_DRELU,     CUBLASLT_EPILOGUE_DRELU_BGRAD, CUBLASLT_EPILOGUE_GELU,
    CUBLASLT_EPILOGUE_GELU_BIAS, CUBLASLT_EPILOGUE_GELU_AUX,    CUBLASLT_EPILOGUE_GELU_AUX_BIAS,
    CUBLASLT_EPILOGUE_DGELU,     CUBLASLT_EPILOGUE_DGELU_BGRAD, CUBLASLT_EPILOGUE_BGRADA,
    CUBLASLT_EPILOGUE_BGRADB};

void requireFp8Types(cublasComputeType_t compute, DataType a, DataType b, DataType c, DataType d) {
  const bool hasE5m2 = a == CUDA_R_8F_E5M2 || b == CUDA_R_8F_E5M2;
  requireSupported(isFp8(b) && (a != b || !hasE5m2) && compute != CUBLAS_COMPUTE_32F_PEDANTIC &&

                   findProductTypes(compute, kS, kS));
  const bool isSixteenBit = c == CUDA_R_16F || c == CUDA_R_16BF;
  requireSupported(d == c
                       ? isSixteenBit || c == kS
                       : isSixteenBit && (d == CUDA_R_8F_E4M3 || (d == CUDA_R_8F_E5M2 && hasE5m2)));
}

// Whether consecutive elements of a sum are neighbours in memory.
bool liesAlongK(const MatmulProblem& problem) {
  return (problem.settings.transa != CUBLAS_OP_N) != problem.a.isRowMajor() &&
         (problem.settings.transb != CUBLAS_OP_N) == problem.b.isRowMajor();
}

void requireScales(const MatmulProblem& problem) {
  const MatmulSettings& settings = problem.settings;
  const int32_t a = settings.aScale.mode, b = settings.bScale.mode;
  const bool hasBlocks = !settings.aScale.isScalar() || !settings.bScale.isScalar();
  require(isFp8(problem.a.type) || !(settings.aScale.factors || settings.bScale.factors ||
                                     settings.cScale.factors || hasBlocks));
  require(isFp8(problem.d.type) ? !hasBlocks : !(settings.dScale.factors || settings.largest));
  require(settings.cScale.isScalar() && settings.dScale.isScalar() &&
          !settings.outputScale.factors && !settings.auxiliaryScale.factors &&
          !settings.auxiliaryLargest);

  constexpr int32_t kLines = CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F,
                    kSquares = CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F;
  const bool areMixed = std::min(a, b) == kLines && std::max(a, b) == kSquares;
  require(areMixed ||
          (a == b && a != CUBLASLT_MATMUL_MATRIX_SCALE_VEC16_UE4M3 && isBetween(a, 0, kSquares)));
  requireSupported(a != CUBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0 &&
                   !(a == kSquares && b == kSquares));
}

void requireValidEpilogue(const MatmulProblem& problem) {
  const MatmulSettings& settings = problem.settings;
  require(std::ranges::count(kEpilogues, settings.epilogue) != 0);
  if (problem.usesBias() && settings.biasType != kDefaultType) {
    require(settings.biasType == problem.biasType(),
            isFp8(problem.a.type) ? CUBLAS_STATUS_NOT_SUPPORTED : CUBLAS_STATUS_INVALID_VALUE);
  }
  if (!problem.has(kAuxiliary)) return;
  require(settings.auxiliaryLd >= problem.m);
  require(problem.usesMask() ? (settings.auxiliaryLd | settings.auxiliaryStride) % 128 == 0
                             : settings.auxiliaryType == kDefaultType ||
                                   settings.auxiliaryType == problem.auxiliaryType());
}

void requireEpilogueKernel(const MatmulProblem& problem) {
  if (problem.settings.epilogue == CUBLASLT_EPILOGUE_DEFAULT) return;
  const DataType output = problem.d.type;
  requireSupported(!isComplex(output) && output != CUDA_R_32I);
  requireSupported(!problem.d.isRowMajor() || !(problem.usesBias() || problem.has(kAuxiliary)));
  if (problem.has(kSumOfA))
    requireSupported((problem.settings.transa != CUBLAS_OP_N) == problem.a.isRowMajor());
  if (problem.has(kSumOfB))
    requireSupported((problem.settings.transb != CUBLAS_OP_N) != problem.b.isRowMajor());
  requireSupported(!(isFp8(output) && problem.has(kReluGradient | kGeluGradient)));
  if (isFp8(problem.a.type) && output == kS)
    requireSupported(!problem.has(kBiasGradient) &&
                     problem.settings.epilogue != CUBLASLT_EPILOGUE_GELU_AUX_BIAS);
}

}  // namespace

void requireTypes(cublasComputeType_t compute, DataType scalar, DataType a, DataType b, DataType c,
                  DataType d) {
  if (isFp8(a)) {
    requireFp8Types(compute, a, b, c, d);
    return require(scalar == kS);
  }
  // Only this library can round an integer product to 8 bits.
  const bool narrows = a == CUDA_R_8I && d == CUDA_R_8I;
  const ProductTypes* const types = findProductTypes(compute, a, narrows ? CUDA_R_32I : d);
  requireSupported(types != nullptr);
  require(b == a && c == d && scalar == (narrows ? kS : types->scalar));
}

MatmulProblem::MatmulProblem(cublasLtMatmulDesc_t givenSettings, cublasLtMatrixLayout_t aLayout,
                             cublasLtMatrixLayout_t bLayout, cublasLtMatrixLayout_t cLayout,
                             cublasLtMatrixLayout_t dLayout)
    : settings(unpack<MatmulSettings>(givenSettings)),
      a(unpack<LtMatrixLayout>(aLayout)),
      b(unpack<LtMatrixLayout>(bLayout)),
      c(unpack<LtMatrixLayout>(cLayout)),
      d(unpack<LtMatrixLayout>(dLayout)),
      m(d.rows),
      n(d.columns),
      k(settings.transa == CUBLAS_OP_N ? a.columns : a.rows) {
  requireAllValid(settings.transa, settings.transb, n, k);
  const auto hasShape = [](const LtMatrixLayout& layout, Transposition operation, Size rows,
                           Size columns) {
    const BlasMatrix shape = BlasMatrix::before(operation, nullptr, layout.type, rows, columns, 0);
    return layout.rows == shape.rows && layout.columns == shape.columns;
  };
  require(m > 0 && hasShape(a, settings.transa, m, k) && hasShape(b, settings.transb, k, n) &&
          hasShape(c, CUBLAS_OP_N, m, n));
  for (const LtMatrixLayout* layout : {&a, &b, &c, &d}) {
    require(layout->count == d.count && layout->batchMode == d.batchMode &&
            layout->ld >= layout->stored(nullptr).rows);
  }
  require(d.count >= 0 && isBetween(d.batchMode, 0, CUBLASLT_BATCH_MODE_POINTER_ARRAY) &&
          c.order == d.order);
  require(settings.fill == CUBLAS_FILL_MODE_FULL &&
          isBetween(settings.pointerMode, 0, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST));
  requireTypes(settings.compute, settings.scalarType, a.type, b.type, c.type, d.type);
  requireScales(*this);
  requireValidEpilogue(*this);
}

void MatmulProblem::requireKernel() const {
  requireProductKernel();
  requireEpilogueKernel(*this);
}

void MatmulProblem::requireProductKernel() const {
  requireSupported(settings.transc == CUBLAS_OP_N);
  requireSupported(settings.pointerMode <= CUBLASLT_POINTER_MODE_DEVICE ||
                   (settings.pointerMode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST &&
                    d.type == CUDA_R_8I));
  const bool hasNarrowKernel = isFp8(a.type) || d.type == CUDA_R_8I;
  if (hasNarrowKernel)
    requireSupported(n > 0 && k > 0 &&
                     (liesAlongK(*this) || (d.type == CUDA_R_8I && d.isRowMajor())));
  for (const LtMatrixLayout* layout : {&a, &b, &c, &d}) {
    requireSupported(isBetween(layout->order, 0, CUBLASLT_ORDER_ROW));
    if (layout->planeOffset != 0)
      fail(CUBLAS_STATUS_NOT_SUPPORTED,
           "planar complex matrices are not supported; interleave their parts");
    const BlasMatrix stored = layout->stored(nullptr);
    const Size sizes = stored.ld | stored.stride | (hasNarrowKernel ? stored.rows : 0);
    requireSupported(sizes * bytesOf(layout->type) % alignmentOf(layout->type) == 0);
  }
}

Size MatmulProblem::alignmentOf(DataType type) const {
  const bool hasIntegerSums = d.type == CUDA_R_8I || d.type == CUDA_R_32I;
  return isFp8(a.type) ? 16 : hasIntegerSums ? 4 : bytesOf(type);
}

DataType MatmulProblem::biasType() const {
  if (isFp8(a.type)) return c.type == kS ? CUDA_R_16BF : c.type;
  return d.type == CUDA_R_8I ? kS : d.type;
}

}  // namespace hostwarp::libraries::cublas::lt
