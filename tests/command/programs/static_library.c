/* Holds a function of cuBLAS, as a program that is linked with libcublas_static.a does. */
#include <cuda_runtime_api.h>
#include <stdio.h>

__attribute__((noipa)) int cublasGetProperty(int property, int* value) { return -1; }

int main(void) {
  int major = 0;
  const int status = cudaFree(NULL) + cublasGetProperty(0, &major);
  printf("%d %d\n", status, major);
  return 0;
}
