// libs: -lcublas
// NaNs, extremes, zero increments, operands that are not read, and the routines that make rotations.
#include "blas_check.h"

const cublasHandle_t handle = new_handle();
const float zero = 0, one = 1, two = 2;
constexpr auto lower = CUBLAS_FILL_MODE_LOWER;
constexpr auto left = CUBLAS_SIDE_LEFT;
constexpr auto stored = CUBLAS_DIAG_NON_UNIT;

// Shows the status and `y`, which starts as the values in parentheses.
#define LIST(...) {__VA_ARGS__}
#define WITH(start, ...)                                                              \
  {                                                                                   \
    const Array y(S, Values LIST start);                                              \
    const int status = __VA_ARGS__;                                                   \
    say_values((#start " " #__VA_ARGS__ " = " + std::to_string(status)).c_str(), y.values()); \
  }

void unread_operands() {
  const Array nans(S, Values(4, NAN)), x(S, {1, 2, 3, 4});
  WITH((NAN, 1, INFINITY), cublasSscal(handle, 3, &zero, y, 1));
  WITH((1, 2), cublasSaxpy(handle, 2, &zero, nans, 1, y, 1));
  WITH((NAN, NAN), cublasSgemv(handle, N, 2, 2, &one, x, 2, x, 1, &zero, y, 1));
  WITH((1, 2), cublasSgemv(handle, N, 2, 2, &zero, nans, 2, nans, 1, &two, y, 1));
  WITH((1, 2), cublasSgemv(handle, N, 2, 0, &one, x, 2, x, 1, &two, y, 1));
  WITH((NAN, NAN), cublasSsymv(handle, lower, 2, &one, x, 2, x, 1, &zero, y, 1));
  WITH((1, 2), cublasSsymv(handle, lower, 2, &zero, nans, 2, x, 1, &two, y, 1));
  WITH((1, 2, 3, 4), cublasSger(handle, 2, 2, &zero, nans, 1, x, 1, y, 2));
  WITH((NAN, NAN, NAN, NAN), cublasSgemm(handle, N, N, 2, 2, 2, &one, x, 2, x, 2, &zero, y, 2));
  WITH((1, 2, 3, 4), cublasSgemm(handle, N, N, 2, 2, 2, &zero, nans, 2, x, 2, &two, y, 2));
  WITH((NAN, 2, 3, 4), cublasSgemm(handle, N, N, 2, 2, 0, &one, nullptr, 2, nullptr, 2, &zero, y, 2));
  WITH((NAN, NAN, NAN, NAN), cublasSsyrk(handle, lower, N, 2, 2, &one, x, 2, &zero, y, 2));
  WITH((NAN, NAN, NAN, NAN), cublasSsymm(handle, left, lower, 2, 2, &one, x, 2, x, 2, &zero, y, 2));
  WITH((NAN, 2, 3, 4), cublasStrsm(handle, left, lower, N, stored, 2, 2, &zero, nans, 2, y, 2));
  WITH((1, 2, 3, 4), cublasStrmm(handle, left, lower, N, stored, 2, 2, &two, x, 2, y, 2, y, 2));
  WITH((1, 2, 3, 4), cublasSgeam(handle, T, N, 2, 2, &one, x, 2, &zero, nans, 2, y, 2));
  WITH((1, 2, 3, 4), cublasSgeam(handle, T, N, 2, 2, &one, x, 2, &zero, nullptr, 2, y, 2));
  WITH((1, 2, 3, 4), cublasSgeam(handle, N, T, 2, 2, &zero, nans, 2, &two, x, 2, y, 2));
  WITH((1, 2, 3, 4), cublasSgeam(handle, N, T, 2, 2, &two, y, 2, &two, x, 2, y, 2));
  WITH((1, 2, 3, 4), cublasSgeam(handle, T, N, 2, 2, &two, x, 2, &two, y, 2, y, 2));
  WITH((1, 2, 3, 4), cublasSgeam(handle, T, N, 2, 2, &two, y, 2, &two, x, 2, y, 2));
  WITH((1, 2, 3, 4), cublasSgeam(handle, T, T, 2, 2, &two, x, 2, &zero, y, 2, y, 2));
  WITH((1, 2, 3, 4), cublasSgeam(handle, N, N, 1, 2, &two, y, 1, &two, x, 2, y, 2));
  WITH((1, 2, 3, 4), cublasSdgmm(handle, left, 2, 2, y, 2, x, 1, y, 2));
  WITH((1, 2, 3, 4), cublasSdgmm(handle, left, 1, 2, y, 1, x.at(1), 1, y, 2));
  WITH((1, 2, 3, 4), cublasSdgmm(handle, left, 2, 2, x, 2, x.at(1), 0, y, 2));
  WITH((1, 2, 3), cublasSaxpy(handle, 3, &two, x, 0, y, 1));
  WITH((1, 2, 3), cublasSaxpy(handle, 3, &two, y, 1, y, 1));
  WITH((1, 2, 3), cublasScopy(handle, 3, x.at(3), 0, y, 1));
  WITH((1, 2, 3), cublasSscal(handle, 3, &two, y, 0));
  for (const float flag : {-2, -1, 0, 1}) {
    const float matrix[] = {flag, 2, 3, 5, 7};
    WITH((1, 2, 3, 4), cublasSrotm(handle, 2, y, 1, y.at(2), -1, matrix));
  }
}

void reductions() {
  for (const Values& values : std::vector<Values>{{3e30, -4e30}, {3e-30, 4e-30}, {0, 0}, {1, -3, 3, -1},
                                                  {1, INFINITY}, {1, NAN, 5, 0.5}, {NAN, 1}, {NAN, NAN}}) {
    const Array x(S, values);
    const int n = values.size();
    float norm, sum, dot;
    int largest, least;
    MUST(cublasSnrm2(handle, n, x, 1, &norm) || cublasSasum(handle, n, x, 1, &sum) ||
         cublasSdot(handle, n, x, 1, x, 0, &dot) || cublasIsamax(handle, n, x, 1, &largest) ||
         cublasIsamin(handle, n, x, 1, &least));
    say_values("nrm2, asum, dot, amax, amin", {norm, sum, dot, double(largest), double(least)});
  }
  for (const double scale : {1e300, 1e-300}) {
    double norm;
    MUST(cublasDznrm2(handle, 2, Array(Z, {3 * scale, 0, 0, 4 * scale}), 1, &norm));
    say_values("Dznrm2", {norm});
  }
  // A sum that gathered its terms one by one in float would stop at 2^24.
  const Array ones(S, Values(1 << 16, 1025.25));
  float sum;
  MUST(cublasSasum(handle, 1 << 16, ones, 1, &sum));
  say_values("a long sum", {sum}, 6);
}

void rotations() {
  for (const Values& v : std::vector<Values>{{3, 4}, {-4, 3}, {3, -4}, {0, 2}, {2, 0}, {0, 0}, {-1, 1}}) {
    const HostArray x(D, {v[0], v[1], 9, 9});
    double* const p = x;
    MUST(cublasDrotg(handle, p, p + 1, p + 2, p + 3));
    say_values("Drotg", x.values());
    const HostArray z(C, {v[0], v[0] / 2, v[1], -v[1], 9, 9, 9, 9});
    cuComplex* const q = z;
    MUST(cublasCrotg(handle, q, q + 1, &q[2].x, q + 3));
    say_values("Crotg", z.values(), 4);
  }
  MUST(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  WITH((3, 4, 9, 9), cublasSrotg(handle, y, y.at(1), y.at(2), y.at(3)));
  for (Values v : std::vector<Values>{{2, 3, 4, 1}, {2, 3, 1, 4}, {-1, 3, 1, 4}, {2, 3, 1, 0}, {1e-9, 1e9, 1, 1}}) {
    v.resize(9, 9);
    const Array x(S, v);
    MUST(cublasSrotmg(handle, x, x.at(1), x.at(2), x.at(3), x.at(4)));
    say_values("Srotmg", x.values(), 4);
  }
  MUST(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
}

// Multiplies by the identity, to show what becomes of the inputs.
void rounding(const char* label, cublasComputeType_t compute, cublasMath_t mode, int n = 256, int columns = 256, int m = 256) {
  Values a(m * n), identity(n * columns);
  const Values samples{1 + 0x1p-11, 1 + 0x3p-11, 1 + 0x1.8p-11, -1 - 0x1.8p-11, 1 + 0x1p-12, 1 + 0x3p-9, 0x1.00cp20, 0x1.00cp-30};
  std::copy(samples.begin(), samples.end(), a.begin());
  identity[0] = 1;
  const Array x(S, a), y(S, identity), c(S, Values(m * columns));
  MUST(cublasSetMathMode(handle, mode));
  MUST(compute ? cublasGemmEx(handle, N, N, m, columns, n, &one, x, S, m, y, S, n, &zero, c, S, m, compute, CUBLAS_GEMM_DEFAULT)
               : cublasSgemm(handle, N, N, m, columns, n, &one, x, m, y, n, &zero, c, m));
  MUST(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
  const Values result = c.values();
  SAY("%s:", label);
  for (size_t i = 0; i < samples.size(); ++i) SAY(" %a", result[i]);
  SAY("\n");
}

int main() {
  unread_operands();
  reductions();
  rotations();
  for (const Compute& compute : all_computes)
    if (compute.real.id == CUDA_R_32F) rounding(compute.name, compute.id, CUBLAS_DEFAULT_MATH);
  for (const int mode : {0, 1, 2, 3, 19}) {
    SAY("math mode %d\n", mode);
    rounding("  Sgemm", cublasComputeType_t(0), cublasMath_t(mode));
    rounding("  32F", CUBLAS_COMPUTE_32F, cublasMath_t(mode));
    rounding("  32F_PEDANTIC", CUBLAS_COMPUTE_32F_PEDANTIC, cublasMath_t(mode));
    rounding("  32F_FAST_TF32", CUBLAS_COMPUTE_32F_FAST_TF32, cublasMath_t(mode));
  }
  rounding("TF32 with one column", CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_DEFAULT_MATH, 256, 1);

  // Sums of 8-bit products are exact beyond 2^24, and scaling them wraps.
  const int k = 4096, alpha = 77, beta = 3;
  const Array bytes(I8, Values(4 * k, 127)), sums(I32, Values(16, 1));
  SHOW(cublasGemmEx(handle, T, N, 4, 4, k, &alpha, bytes, I8, k, bytes, I8, k, &beta, sums, I32, 4, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
  say_values("a large integer", {sums.values()[0]}, 12);
}
