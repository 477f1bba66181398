// The search for an algorithm. It finds the only one, wherever a GPU's would find any.
#include "libraries/cublas/lt/problem.h"

namespace hostwarp::libraries::cublas::lt {
namespace {

using Result = cublasLtMatmulHeuristicResult_t;
using LayoutHandle = cublasLtMatrixLayout_t;

HOSTWARP_FUNCTION(cublasLtMatmulAlgoGetHeuristic, cublasLtHandle_t handle,
                  cublasLtMatmulDesc_t settings, LayoutHandle a, LayoutHandle b, LayoutHandle c,
                  LayoutHandle d, cublasLtMatmulPreference_t preference, int requested,
                  Result* results, int* found) {
  requireHandle(handle);
  onHost(found) = 0;
  require(requested > 0);
  std::fill_n(&onHost(results), requested, Result{.state = CUBLAS_STATUS_NOT_INITIALIZED});
  const MatmulProblem problem(settings, a, b, c, d);
  problem.requireKernel();

  const Preference wishes = unpack<Preference>(preference);
  Algorithm algorithm;
  int i = 0;
  for (const LtMatrixLayout* layout : {&problem.a, &problem.b, &problem.c, &problem.d}) {
    const Size bytes = bytesOf(layout->type), promised = wishes.alignments[i];
    requireSupported(promised >= problem.alignmentOf(layout->type));
    // The tensor cores' kernels read 16 bytes at a time, if the promise and the layout allow.
    const Size pitches = (layout->ld | layout->stride) * bytes;
    algorithm.alignments[i++] = bytes < 4 && (promised | pitches) % 16 == 0 ? 16 : 1;
  }
  results[0] = {.state = CUBLAS_STATUS_SUCCESS, .wavesCount = 1};
  pack(algorithm, &results[0].algo);
  *found = 1;
}

HOSTWARP_FUNCTION(cublasLtMatmulAlgoCheck, cublasLtHandle_t handle, cublasLtMatmulDesc_t settings,
                  LayoutHandle a, LayoutHandle b, LayoutHandle c, LayoutHandle d,
                  const cublasLtMatmulAlgo_t* algorithm, Result* result) {
  requireHandle(handle);
  MatmulProblem(settings, a, b, c, d).requireKernel();
  unpack<Algorithm>(algorithm, CUBLAS_STATUS_NOT_SUPPORTED);
  onHost(result) = {.algo = *algorithm, .state = CUBLAS_STATUS_SUCCESS, .wavesCount = 1};
}

HOSTWARP_FUNCTION(cublasLtMatmulAlgoGetIds, cublasLtHandle_t handle, cublasComputeType_t compute,
                  DataType scalar, DataType a, DataType b, DataType c, DataType d, int requested,
                  int* ids, int* found) {
  requireHandle(handle);
  onHost(found) = 0;
  require(requested > 0);
  requireTypes(compute, scalar, a, b, c, d);
  onHost(ids) = Algorithm{}.id;
  *found = 1;
}

// A program may name an algorithm that it found on a GPU, so any plausible number stands for ours.
HOSTWARP_FUNCTION(cublasLtMatmulAlgoInit, cublasLtHandle_t handle, cublasComputeType_t compute,
                  DataType scalar, DataType a, DataType b, DataType c, DataType d, int id,
                  cublasLtMatmulAlgo_t* algorithm) {
  requireHandle(handle);
  require(isBetween(id, 0, 99));
  requireTypes(compute, scalar, a, b, c, d);
  pack(Algorithm{.id = static_cast<uint32_t>(id)}, algorithm);
}

HOSTWARP_FUNCTION(cublasLtMatmulAlgoCapGetAttribute, const cublasLtMatmulAlgo_t* algorithm,
                  cublasLtMatmulAlgoCapAttributes_t name, void* value, size_t bytes,
                  size_t* written) {
  unpack<Algorithm>(algorithm, CUBLAS_STATUS_NOT_SUPPORTED);
  const auto give = [&](auto answer) {
    giveAttribute(std::as_bytes(std::span(&answer, 1)), value, bytes, written);
  };
  switch (name) {
    case CUBLASLT_ALGO_CAP_SPLITK_SUPPORT:
    case CUBLASLT_ALGO_CAP_REDUCTION_SCHEME_MASK:
    case CUBLASLT_ALGO_CAP_CTA_SWIZZLING_SUPPORT:
    case CUBLASLT_ALGO_CAP_UPLO_SUPPORT:
    case CUBLASLT_ALGO_CAP_CUSTOM_OPTION_MAX:
    case CUBLASLT_ALGO_CAP_CUSTOM_MEMORY_ORDER:
    case CUBLASLT_ALGO_CAP_LD_NEGATIVE:
    case CUBLASLT_ALGO_CAP_FLOATING_POINT_EMULATION_SUPPORT:
    case CUBLASLT_ALGO_CAP_TILE_IDS:    // A list of one, which is "undefined".
    case CUBLASLT_ALGO_CAP_STAGES_IDS:  // Likewise.
      return give(0);
    case CUBLASLT_ALGO_CAP_STRIDED_BATCH_SUPPORT:
    case CUBLASLT_ALGO_CAP_POINTER_ARRAY_BATCH_SUPPORT:
    case CUBLASLT_ALGO_CAP_OUT_OF_PLACE_RESULT_SUPPORT:
      return give(1);
    case CUBLASLT_ALGO_CAP_POINTER_MODE_MASK:
      return give(CUBLASLT_POINTER_MODE_MASK_HOST | CUBLASLT_POINTER_MODE_MASK_DEVICE);
    case CUBLASLT_ALGO_CAP_EPILOGUE_MASK:
      return give(2 * kSumOfB - 1);
    case CUBLASLT_ALGO_CAP_NUMERICAL_IMPL_FLAGS:
      return give(CUBLASLT_NUMERICAL_IMPL_FLAGS_FMA);
    case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_A_BYTES:
    case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_B_BYTES:
    case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_C_BYTES:
    case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_D_BYTES:
      return give(16);
  }
  fail(CUBLAS_STATUS_INVALID_VALUE);
}

}  // namespace
}  // namespace hostwarp::libraries::cublas::lt
