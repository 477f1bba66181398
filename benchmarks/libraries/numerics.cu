// usage: numerics ROW SIZE
// Prints the seconds that one library call takes, waiting for it included. numerics.py compares
// them with NumPy's and SciPy's.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cufftXt.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <vector>

#define MUST(...) must(int(__VA_ARGS__), #__VA_ARGS__)

void must(int status, const char* call) {
  if (status == 0) return;
  fprintf(stderr, "%s gave %d\n", call, status);
  exit(1);
}

template <class T>
std::vector<T> random_values(size_t count) {
  static std::minstd_rand engine;
  std::vector<T> values(count);
  for (T& value : values) value = T(std::uniform_real_distribution<float>(-1, 1)(engine));
  return values;
}

template <class T>
T* upload(const std::vector<T>& values) {
  T* data;
  MUST(cudaMalloc(&data, values.size() * sizeof(T)));
  MUST(cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return data;
}

// Makes a row's inputs, checks one result, and returns the call to time.
using Call = std::function<void()>;
using Row = Call (*)(int size);

template <class T, class Scalar, cudaDataType kType, cublasComputeType_t kCompute>
Call gemm(int n) {
  cublasHandle_t handle;
  MUST(cublasCreate(&handle));
  const std::vector<T> x = random_values<T>(size_t(n) * n), y = random_values<T>(x.size());
  T *a = upload(x), *b = upload(y), *c = upload(x);
  const Call call = [=] {
    const Scalar one = 1, zero = 0;
    MUST(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, kType, n, b, kType, n,
                      &zero, c, kType, n, kCompute, CUBLAS_GEMM_DEFAULT));
  };

  call();
  T corner;
  MUST(cudaMemcpy(&corner, c + x.size() - 1, sizeof corner, cudaMemcpyDeviceToHost));
  double expected = 0;
  for (size_t i = 0; i < size_t(n); ++i)
    expected += double(x[i * n + n - 1]) * double(y[x.size() - n + i]);
  MUST(!(std::abs(double(corner) - expected) < 1e-3 * std::sqrt(n)));
  return call;
}

// Each call first copies the matrix, as the peers do.
template <class T, auto kSize, auto kFactor>
Call lu(int n) {
  cusolverDnHandle_t handle;
  MUST(cusolverDnCreate(&handle));
  const std::vector<T> x = random_values<T>(size_t(n) * n);
  T *original = upload(x), *a = upload(x);
  int size, *pivots = upload(std::vector<int>(n + 1));
  MUST(kSize(handle, n, n, a, n, &size));
  T* work = upload(std::vector<T>(size));
  const size_t bytes = x.size() * sizeof(T);
  const Call call = [=] {
    MUST(cudaMemcpyAsync(a, original, bytes, cudaMemcpyDeviceToDevice));
    MUST(kFactor(handle, n, n, a, n, work, pivots, pivots + n));
  };

  call();
  std::vector<T> factors(x.size()), last(x.end() - n, x.end());
  std::vector<int> chosen(n);
  MUST(cudaMemcpy(factors.data(), a, bytes, cudaMemcpyDeviceToHost));
  MUST(cudaMemcpy(chosen.data(), pivots, n * sizeof(int), cudaMemcpyDeviceToHost));
  for (int i = 0; i < n; ++i) std::swap(last[i], last[chosen[i] - 1]);
  double corner = factors.back();
  for (size_t i = 0; i + 1 < size_t(n); ++i)
    corner += double(factors[i * n + n - 1]) * factors[x.size() - n + i];
  MUST(!(std::abs(corner - last.back()) < 1e-3 * std::sqrt(n)));
  return call;
}

// A square CSR matrix with every 16th entry.
Call spmv(int n) {
  std::vector<int> offsets{0}, columns;
  for (int i = 0; i < n; ++i) {
    for (int j = i % 16; j < n; j += 16) columns.push_back(j);
    offsets.push_back(columns.size());
  }
  const std::vector<double> values = random_values<double>(columns.size());
  const std::vector<double> input = random_values<double>(n);
  double* output = upload(input);
  cusparseHandle_t handle;
  cusparseSpMatDescr_t a;
  cusparseDnVecDescr_t x, y;
  MUST(cusparseCreate(&handle));
  MUST(cusparseCreateCsr(&a, n, n, columns.size(), upload(offsets), upload(columns), upload(values),
                         CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                         CUDA_R_64F));
  MUST(cusparseCreateDnVec(&x, n, upload(input), CUDA_R_64F));
  MUST(cusparseCreateDnVec(&y, n, output, CUDA_R_64F));
  const auto step = [=](auto function, auto last) {
    const double one = 1, zero = 0;
    MUST(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, x, &zero, y, CUDA_R_64F,
                  CUSPARSE_SPMV_ALG_DEFAULT, last));
  };
  size_t size;
  step(cusparseSpMV_bufferSize, &size);
  const Call call = [=, buffer = upload(std::vector<char>(size))] { step(cusparseSpMV, buffer); };

  call();
  double first;
  MUST(cudaMemcpy(&first, output, sizeof first, cudaMemcpyDeviceToHost));
  for (int k = 0; k < offsets[1]; ++k) first -= values[k] * input[columns[k]];
  MUST(!(std::abs(first) < 1e-9));
  return call;
}

// Of the n rows of a square if the rank is 1, and otherwise of the whole of it.
template <class Real, cufftType kType, int kRank>
Call fft(int n) {
  const size_t parts = kType == CUFFT_R2C ? 1 : 2, elements = size_t(n) * n;
  const std::vector<Real> x = random_values<Real>(parts * elements);
  Real *input = upload(x), *output = upload(std::vector<Real>(2 * elements));
  cufftHandle plan;
  MUST(kRank == 1 ? cufftPlan1d(&plan, n, kType, n) : cufftPlan2d(&plan, n, n, kType));
  const Call call = [=] { MUST(cufftXtExec(plan, input, output, CUFFT_FORWARD)); };

  call();
  Real first;
  MUST(cudaMemcpy(&first, output, sizeof first, cudaMemcpyDeviceToHost));
  double sum = 0;
  for (size_t i = 0; i < (kRank == 1 ? n : elements); ++i) sum += x[parts * i];
  MUST(!(std::abs(first - sum) < 1e-5 * n));
  return call;
}

const std::map<std::string, Row> rows{
    {"sgemm", gemm<float, float, CUDA_R_32F, CUBLAS_COMPUTE_32F>},
    {"dgemm", gemm<double, double, CUDA_R_64F, CUBLAS_COMPUTE_64F>},
    {"hgemm", gemm<__half, float, CUDA_R_16F, CUBLAS_COMPUTE_32F>},
    {"sgetrf", lu<float, cusolverDnSgetrf_bufferSize, cusolverDnSgetrf>},
    {"dgetrf", lu<double, cusolverDnDgetrf_bufferSize, cusolverDnDgetrf>},
    {"dspmv", spmv},
    {"cfft", fft<float, CUFFT_C2C, 1>},
    {"zfft", fft<double, CUFFT_Z2Z, 1>},
    {"rfft", fft<float, CUFFT_R2C, 1>},
    {"cfft2", fft<float, CUFFT_C2C, 2>},
    {"zfft2", fft<double, CUFFT_Z2Z, 2>},
    {"rfft2", fft<float, CUFFT_R2C, 2>},
};

int main(int count, char** arguments) {
  MUST(count != 3 || !rows.count(arguments[1]));
  const Call call = rows.at(arguments[1])(atoi(arguments[2]));
  const auto seconds_each = [&](int calls) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) {
      call();
      MUST(cudaDeviceSynchronize());
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
  };
  // As numerics.py times the others: the best of some spells of about 10 ms.
  double best = seconds_each(1);
  for (double spent = 0; spent < 0.1;) {
    const int calls = 1 + int(0.01 / best);
    const double each = seconds_each(calls);
    best = std::min(best, each);
    spent += each * calls;
  }
  printf("%g\n", best);
}
