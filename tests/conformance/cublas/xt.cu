// libs: -lcublas
// cublasXt, on matrices in host memory.
#include <cublasXt.h>

#include "blas_check.h"

const float one = 1, two = 2;

int main() {
  cublasXtHandle_t handle;
  int device = 0, size;
  const HostArray a(S, random_values(64, 1)), c(S, random_values(64, 2));
  MUST(cublasXtCreate(&handle));
  SHOW(cublasXtDeviceSelect(handle, 1, &device));
  SHOW(cublasXtGetBlockDim(handle, &size) + size);
  SHOW(cublasXtSetBlockDim(handle, 0));
  SHOW(cublasXtSetBlockDim(handle, 4));
  SHOW(cublasXtSetPinningMemMode(handle, CUBLASXT_PINNING_DISABLED));
  SHOW(cublasXtSetCpuRatio(handle, CUBLASXT_GEMM, CUBLASXT_FLOAT, 0));
  SHOW(cublasXtSgemm(handle, N, T, 7, 6, 5, &two, a, 8, a, 7, &one, c, 8));
  SHOW(cublasXtSgemm(handle, N, T, 7, 6, 5, &two, a, 6, a, 7, &one, c, 8));
  SHOW(cublasXtSgemm(handle, T, N, 7, 6, 5, &two, Array(S, 64, 3), 8, a, 7, &one, c, 8));
  SAY("%08x\n", digest_of(c.values()));
  SHOW(cublasXtSsyrk(handle, CUBLAS_FILL_MODE_LOWER, N, 7, 5, &two, a, 8, &one, c, 8));
  SHOW(cublasXtSsymm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, 7, 5, &two, a, 8, a, 7, &one, c, 8));
  SHOW(cublasXtStrsm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, N, CUBLAS_DIAG_UNIT, 4, 5, &two, a, 8, c, 8));
  SAY("%08x\n", digest_of(c.values()));
  SHOW(cublasXtDestroy(handle));
}
