/* Gets a small result from each library that Hostwarp replaces. */
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <stdio.h>

static void must(int status) {
  if (status != 0) printf("status %d\n", status);
}

int main(void) {
  struct {
    float pair[2], square[1], work[256];
    cufftComplex signal[2];
    int rows[2], offsets[3], info;
    unsigned random[1];
  }* data;
  cublasHandle_t blas;
  cublasLtHandle_t light;
  cufftHandle plan;
  curandGenerator_t generator;
  cusolverDnHandle_t solver;
  cusparseHandle_t sparse;
  float norm;

  must(cudaMallocManaged((void**)&data, sizeof *data, cudaMemAttachGlobal));
  data->pair[0] = data->signal[0].x = 3;
  data->pair[1] = data->signal[1].x = 4;
  data->signal[0].y = data->signal[1].y = 0;
  data->square[0] = 36;
  data->rows[0] = data->rows[1] = 0;

  must(cublasLtCreate(&light));
  must(cublasCreate(&blas));
  must(cublasSnrm2(blas, 2, data->pair, 1, &norm));
  must(cusolverDnCreate(&solver));
  must(cusolverDnSpotrf(solver, CUBLAS_FILL_MODE_LOWER, 1, data->square, 1, data->work, 256,
                        &data->info));
  must(cufftPlan1d(&plan, 2, CUFFT_C2C, 1));
  must(cufftExecC2C(plan, data->signal, data->signal, CUFFT_FORWARD));
  must(cusparseCreate(&sparse));
  must(cusparseXcoo2csr(sparse, data->rows, 2, 2, data->offsets, CUSPARSE_INDEX_BASE_ZERO));
  must(curandCreateGenerator(&generator, CURAND_RNG_QUASI_SOBOL32));
  must(curandSetGeneratorOffset(generator, 1));
  must(curandGenerate(generator, data->random, 1));
  must(cudaDeviceSynchronize());
  printf("%g %g %g %d %x\n", norm, data->square[0], data->signal[0].x, data->offsets[1],
         data->random[0]);
  return 0;
}
