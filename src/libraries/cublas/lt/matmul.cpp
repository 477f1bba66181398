// cublasLtMatmul.
#include <deque>

#include "libraries/cublas/lt/epilogue.h"

namespace hostwarp::libraries::cublas::lt {
namespace {

// Scales A or B, which has so many lines. One factor for the whole goes into `alpha`.
BlockScales openScale(Run& run, const Scale& scale, Size lines, Size depth, Size index,
                      ComplexDouble& alpha) {
  if (!scale.factors) return {};
  if (scale.isScalar()) {
    alpha *= *run.read(scale.factors);
    return {};
  }
  constexpr Size kSide = BlockScales::kDepthPerBlock;
  const Size blocksDeep = divideUp(depth, kSide);
  BlockScales scales;
  Size count = lines;
  if (scale.mode == CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F) {
    scales.depthStep = lines;
    count *= blocksDeep;
  } else if (scale.mode == CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F) {
    scales = {.linesPerBlock = kSide, .lineStep = divideUp(blocksDeep, 4) * 4, .depthStep = 1};
    const Size blocksAcross = divideUp(lines, kSide);
    scales.factors = run.read(scale.factors + index * blocksAcross * scales.lineStep,
                              matrix(blocksDeep, blocksAcross, scales.lineStep));
    return scales;
  }
  scales.factors = run.read(scale.factors + index * count, contiguous(count));
  return scales;
}

struct Matmul {
  MatmulProblem problem;
  BlasScalar alpha, beta;
  const float* alphaForRows;
  const void *a, *b, *c, *d;

  ProductOperands open(Run& run, Size index) const {
    const MatmulSettings& settings = problem.settings;
    ProductOperands operands{alpha.read(run), beta.read(run)};
    if (operands.alpha != 0.0 || problem.has(kSumOfA | kSumOfB)) {
      operands.a = problem.a.open(run, a, MemoryUse::Read, index).after(settings.transa);
      operands.b = problem.b.open(run, b, MemoryUse::Read, index).after(settings.transb);
    }
    operands.aScales = openScale(run, settings.aScale, problem.m, problem.k, index, operands.alpha);
    operands.bScales = openScale(run, settings.bScale, problem.n, problem.k, index, operands.alpha);
    if (alphaForRows)
      operands.aScales = {
          run.read(alphaForRows + index * settings.alphaStride, contiguous(problem.m))};
    if (operands.beta != 0.0) {
      operands.c = problem.c.open(run, c, MemoryUse::Read, index);
      if (settings.cScale.factors) operands.beta *= *run.read(settings.cScale.factors);
    }
    operands.d = problem.d.open(run, d, MemoryUse::Write, index);
    return operands;
  }

  void operator()(Run& run) const {
    const auto [m, n, k] = std::tuple(problem.m, problem.n, problem.k);
    const BatchedProduct product{
        m,
        n,
        k,
        problem.d.type == CUDA_R_8I ? CUDA_R_32I : problem.d.type,
        roundsToTf32(problem.settings.compute, CUBLAS_DEFAULT_MATH, problem.a.type, m, n, k),
        problem.d.count};
    if (!Epilogue::isNeededFor(problem))
      return computeProduct(run, product, [&](Size index) { return open(run, index); });

    std::deque<Epilogue> epilogues;
    std::vector<ProductOperands> batch;
    for (Size index = 0; index < product.count; ++index) {
      ProductOperands& operands = batch.emplace_back(open(run, index));
      operands.finish =
          std::bind_front(&Epilogue::apply, &epilogues.emplace_back(run, problem, index));
    }
    computeProduct(run, product, [&](Size index) { return batch[index]; });
    float largest = 0;
    for (Size index = 0; index < product.count; ++index) {
      epilogues[index].storeBiasGradient(run, batch[index]);
      largest = std::max(largest, epilogues[index].largest());
    }
    if (problem.settings.largest) *run.write(problem.settings.largest) = largest;
  }
};

HOSTWARP_FUNCTION(cublasLtMatmul, cublasLtHandle_t handle, cublasLtMatmulDesc_t givenSettings,
                  const void* alpha, const void* a, cublasLtMatrixLayout_t aLayout, const void* b,
                  cublasLtMatrixLayout_t bLayout, const void* beta, const void* c,
                  cublasLtMatrixLayout_t cLayout, void* d, cublasLtMatrixLayout_t dLayout,
                  const cublasLtMatmulAlgo_t* givenAlgorithm, void* /*workspace*/,
                  size_t /*workspaceBytes*/, cudaStream_t stream) {
  requireHandle(handle);
  const MatmulProblem problem(givenSettings, aLayout, bLayout, cLayout, dLayout);
  const MatmulSettings& settings = problem.settings;
  const bool hasVector = settings.pointerMode > CUBLASLT_POINTER_MODE_DEVICE;
  const auto scalarAt = [&](const void* pointer) {
    return BlasScalar(pointer, settings.scalarType,
                      settings.pointerMode == CUBLASLT_POINTER_MODE_DEVICE);
  };
  // With several faults at once, the order of the checks decides the status.
  if (hasVector || isFp8(problem.a.type)) problem.requireProductKernel();
  if (problem.has(kSumOfA | kSumOfB)) problem.requireKernel();
  const Matmul matmul{problem,
                      hasVector ? BlasScalar(1) : scalarAt(alpha),
                      scalarAt(beta),
                      hasVector ? static_cast<const float*>(alpha) : nullptr,
                      a,
                      b,
                      c,
                      d};

  require(alpha && d && (c || matmul.beta.isKnownZero()) &&
          ((a && b) || problem.k == 0 || matmul.alpha.isKnownZero()));
  require(c != d || (problem.c.type == problem.d.type && problem.c.ld == problem.d.ld &&
                     problem.c.stored(c).stride == problem.d.stored(d).stride));
  require(problem.usesBias() == (settings.bias != nullptr));
  require(settings.auxiliary || !problem.has(kReluGradient | kGeluGradient));
  problem.requireKernel();
  requireSupported(settings.auxiliary || !problem.has(kAuxiliary));

  const Algorithm algorithm =
      givenAlgorithm ? unpack<Algorithm>(givenAlgorithm, CUBLAS_STATUS_NOT_SUPPORTED) : Algorithm{};
  const uint32_t* promised = algorithm.alignments;
  for (const BlasMatrix& stored :
       {problem.a.stored(a), problem.b.stored(b), problem.c.stored(c), problem.d.stored(d)}) {
    const Size alignment = std::max<Size>(*promised++, problem.alignmentOf(stored.type));
    requireSupported(stored.isPointerArray || isAligned(stored.data, alignment));
  }
  require(problem.n > 0, CUBLAS_STATUS_EXECUTION_FAILED);
  submit(stream, matmul);
}

}  // namespace
}  // namespace hostwarp::libraries::cublas::lt
