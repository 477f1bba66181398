// libs: -lcublas
// The interface without handles.
#include <cublas.h>

#include <cstdio>

#define SHOW(...) printf("%s: %g\n", #__VA_ARGS__, double(__VA_ARGS__))

void show(const char* label, const float* device) {
  float host[4];
  cublasGetVector(4, sizeof(float), device, 1, host, 1);
  printf("%s: %g %g %g %g, error %d\n", label, host[0], host[1], host[2], host[3], cublasGetError());
}

int main() {
  const float values[] = {1, -2, 3, 4};
  float *a, *b;
  SHOW(cublasInit());
  SHOW(cublasAlloc(0, sizeof(float), (void**)&a));
  SHOW(cublasGetError());
  SHOW(cublasAlloc(4, sizeof(float), (void**)&a) + cublasAlloc(4, sizeof(float), (void**)&b));
  SHOW(cublasSetVector(4, sizeof(float), values, 1, a, 1));
  cublasScopy(4, a, 1, b, -1);
  cublasSaxpy(4, 2, a, 1, b, 1);
  show("axpy", b);
  cublasSgemm('t', 'N', 2, 2, 2, 2, a, 2, a, 2, -1, b, 2);
  show("gemm", b);
  cublasStrmm('L', 'u', 'n', 'N', 2, 2, 2, a, 2, b, 2);
  show("trmm", b);
  cublasStrsv('l', 'T', 'U', 2, a, 2, b, 1);
  show("trsv", b);
  cublasCscal(2, make_cuComplex(0, 1), (cuComplex*)b, 1);
  show("scal", b);
  SHOW(cublasSdot(4, a, 1, b, 1));
  SHOW(cublasCdotc(2, (cuComplex*)a, 1, (cuComplex*)b, 1).y);
  SHOW(cublasSnrm2(2, a + 2, 1));
  SHOW(cublasIsamax(4, a, 1));
  float x = 3, y = 4, c, s;
  cublasSrotg(&x, &y, &c, &s);
  SHOW(x + c);
  SHOW(cublasSetKernelStream(nullptr));
  SHOW(cublasFree(a) + cublasFree(b));
  SHOW(cublasShutdown());
}
