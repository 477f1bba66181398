// libs: -lcublas
// Which types the Ex routines take, and what they give. A combination that is not listed is
// CUBLAS_STATUS_NOT_SUPPORTED.
#include <functional>
#include <map>

#include "blas_check.h"

const cublasHandle_t handle = new_handle();
constexpr int n = 16, count = 2, stride = n * n;

struct Operands {
  explicit Operands(const Type& type)
      : a(type, count * stride, 1), b(type, count * stride, 2), c(type, count * stride, 3),
        as(a, count, stride), bs(b, count, stride), cs(c, count, stride),
        alpha(type, {2, 1}), beta(type, {-1, 2}) {}

  Array a, b, c;
  Batch as, bs, cs;
  HostArray alpha, beta;
};

Operands& of(const Type& type) {
  static auto& all = *new std::map<cudaDataType, Operands>;
  return all.try_emplace(type.id, type).first->second;
}

void note(std::vector<const char*> names, int status, std::function<uint32_t()> digest) {
  if (status == CUBLAS_STATUS_NOT_SUPPORTED) return;
  for (const char* name : names) SAY("%s ", name);
  status ? SAY("status %d\n", status) : SAY("%08x\n", digest());
}

void note(std::vector<const char*> names, int status, Array& output) {
  note(names, status, [&] { return output.digest(); });
  if (status == 0) output.reset();
}

void products(const Type& a, const Type& b, const Type& c) {
  Operands &x = of(a), &y = of(b), &z = of(c);
  const auto show = [&](const char* name, const char* compute, int status) {
    note({name, compute, a.name, b.name, c.name}, status, z.c);
  };
  for (const Compute& compute : all_computes) {
    const Operands& s = of(c.parts == 2 ? compute.complex : compute.real);
    show("GemmEx", compute.name,
         cublasGemmEx(handle, T, N, n, n, n, s.alpha, x.a, a, n, y.b, b, n, s.beta, z.c, c, n,
                      compute.id, CUBLAS_GEMM_DEFAULT));
    show("GemmBatchedEx", compute.name,
         cublasGemmBatchedEx(handle, T, N, n, n, n, s.alpha, x.as, a, n, y.bs, b, n, s.beta, z.cs, c,
                             n, count, compute.id, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
    show("GemmStridedBatchedEx", compute.name,
         cublasGemmStridedBatchedEx_64(handle, T, N, n, n, n, s.alpha, x.a, a, n, 0, y.b, b, n, stride,
                                    s.beta, z.c, c, n, stride, count, compute.id, CUBLAS_GEMM_DEFAULT));
    const cublasOperation_t first[] = {T, N}, second[] = {N, T};
    const int sizes[] = {n, n / 2}, lds[] = {n, n}, members[] = {1, 1};
    show("GemmGroupedBatchedEx", compute.name,
         cublasGemmGroupedBatchedEx(handle, first, second, sizes, lds, sizes, s.a.host, x.as, a, lds,
                                    y.bs, b, lds, s.b.host, z.cs, c, lds, 2, members, compute.id));
  }
  const Operands &real = of(S), &complex = of(C);
  show("SgemmEx", "", cublasSgemmEx(handle, T, N, n, n, n, real.alpha, x.a, a, n, y.b, b, n, real.beta, z.c, c, n));
  for (const auto gemm : {cublasCgemmEx, cublasCgemm3mEx})
    show("CgemmEx", "", gemm(handle, T, N, n, n, n, complex.alpha, x.a, a, n, y.b, b, n, complex.beta, z.c, c, n));
  if (a.id != b.id || c.id != CUDA_C_32F) return;
  constexpr auto lower = CUBLAS_FILL_MODE_LOWER;
  for (const auto syrk : {cublasCsyrkEx, cublasCsyrk3mEx})
    show("CsyrkEx", "", syrk(handle, lower, N, n, n, complex.alpha, x.a, a, n, complex.beta, z.c, c, n));
  for (const auto herk : {cublasCherkEx, cublasCherk3mEx})
    show("CherkEx", "", herk(handle, lower, N, n, n, real.alpha, x.a, a, n, real.beta, z.c, c, n));
}

void vectors(const Type& x, const Type& y, const Type& scalar, const Type& execution) {
  Array &u = of(x).a, &v = of(y).c;
  const Operands& s = of(scalar);
  const auto names = [&](const char* name) {
    return std::vector{name, x.name, y.name, scalar.name, execution.name};
  };
  HostArray result(scalar, {0, 0});
  const auto rounded = [&] { return digest_of({std::round(result.values()[0] * 64), result.values()[1]}); };
  note(names("AxpyEx"), cublasAxpyEx(handle, n, s.alpha, scalar, u, x, 1, v, y, 2, execution), v);
  note(names("DotEx"), cublasDotEx(handle, n, u, x, 1, v, y, -2, result, scalar, execution), rounded);
  note(names("DotcEx"), cublasDotcEx(handle, n, u, x, 1, v, y, 2, result, scalar, execution), rounded);
  const int status = cublasRotEx(handle, n, u, x, 1, v, y, 2, s.alpha, s.beta, scalar, execution);
  note(names("RotEx"), status, v);
  if (status == 0) u.reset();
  if (x.id == y.id) {
    note(names("ScalEx"), cublasScalEx(handle, n, s.alpha, scalar, v, y, 2, execution), v);
    note(names("Nrm2Ex"), cublasNrm2Ex(handle, n, u, x, 2, result, scalar, execution), rounded);
    note(names("AsumEx"), cublasAsumEx(handle, n, u, x, 2, result, scalar, execution), rounded);
    const HostArray matrix(scalar, {-1, 2, 3, -1, 2, 0, 0, 0, 0, 0});
    note(names("RotmEx"), cublasRotmEx(handle, n, v, x, 2, v.at(1), y, 2, matrix, scalar, execution), v);
    const HostArray ab(x, {3, 0, 4, 0}), cs(scalar, {0, 0, 0, 0});
    note(names("RotgEx"), cublasRotgEx(handle, ab, (char*)ab + 2 * x.part_bytes, x, cs, (char*)cs + 2 * scalar.part_bytes, scalar, execution),
         [&] { return digest_of({std::round(ab.values()[0])}); });
  }
  if (scalar.id != CUDA_R_32F || execution.id != CUDA_R_32F) return;
  note(names("CopyEx"), cublasCopyEx(handle, n, u, x, 1, v, y, -2), v);
  note(names("SwapEx"), cublasSwapEx(handle, n, u, x, 1, v, y, 2), v);
  u.reset();
  int index;
  if (x.id != y.id) return;
  note(names("IamaxEx"), cublasIamaxEx(handle, n, u, x, 1, &index), [&] { return index; });
  note(names("IaminEx"), cublasIaminEx(handle, n, u, x, 1, &index), [&] { return index; });
}

#define GEMV(name, in, out)                                                                         \
  note({#name "gemvBatched"},                                                                       \
       cublas##name##gemvBatched(handle, N, n, 7, of(S).alpha, of(in).as, n, of(in).bs, 2,          \
                                 of(S).beta, of(out).cs, 1, count),                                 \
       of(out).c);                                                                                  \
  note({#name "gemvStridedBatched"},                                                                \
       cublas##name##gemvStridedBatched(handle, T, n, 7, of(S).alpha, of(in).a, n, stride, of(in).b, \
                                        1, n, of(S).beta, of(out).c, -2, stride, count),            \
       of(out).c)

// A digit for each of the four pairs of operations.
void integer_product(const Type& c, int m, int columns, int k, int lda, int ldb, int ldc, int a_offset,
                     int b_offset) {
  SAY("i8 to %s, sizes %d %d %d, leading %d %d %d, offsets %d %d: ", c.name, m, columns, k, lda, ldb,
      ldc, a_offset, b_offset);
  for (int operations = 0; operations < 4; ++operations) {
    SAY("%x", cublasGemmEx(handle, operations & 2 ? T : N, operations & 1 ? T : N, m, columns, k, of(c).alpha,
                     of(I8).a.at(a_offset), I8, lda, of(I8).b.at(b_offset), I8, ldb, of(c).beta, of(c).c,
                     c, ldc, c.id == CUDA_R_32I ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  }
  SAY(" %08x\n", of(c).c.digest());
  of(c).c.reset();
}

int main() {
  const std::vector<Type> types{S, D, C, Z, H, BF, CH, CBF, I8, U8, CI8, I32};
  for (const Type& a : types)
    for (const Type& c : types) products(a, a, c);
  SHOW(cublasGemmEx(handle, T, N, n, n, n, of(S).alpha, of(E4).a, E4, n, of(E4).b, E4, n, of(S).beta, of(S).c, S, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  for (const Type& a : {S, H, BF, E4, E5, I8})
    for (const Type& b : {S, H, BF, E4, E5, U8})
      if (a.id != b.id) products(a, b, S);

  for (const Type& x : types)
    for (const Type& scalar : types)
      for (const Type& execution : {S, D, C, Z, H, BF, CH, I32}) vectors(x, x, scalar, execution);
  for (const Type& x : {S, D, C, H, BF})
    for (const Type& y : {S, D, C, H, BF})
      if (x.id != y.id) vectors(x, y, S, S);

  GEMV(HSH, H, H);
  GEMV(HSS, H, S);
  GEMV(TST, BF, BF);
  GEMV(TSS, BF, S);

  for (const Type& c : {I32, S}) {
    for (const int odd : {1, 2, 4, 7}) {
      integer_product(c, odd, 8, 8, 8, 8, 8, 0, 0);
      integer_product(c, 8, odd, 8, 8, 8, 8, 0, 0);
      integer_product(c, 8, 8, odd, 8, 8, 8, 0, 0);
      integer_product(c, 8, 8, 8, 8 + odd, 8, 8, 0, 0);
      integer_product(c, 8, 8, 8, 8, 8 + odd, 8, 0, 0);
      integer_product(c, 8, 8, 8, 8, 8, 8 + odd, 0, 0);
      integer_product(c, 8, 8, 8, 8, 8, 8, odd, 0);
      integer_product(c, 8, 8, 8, 8, 8, 8, 0, odd);
    }
  }

  for (const Type& type : {S, H}) {
    SAY("%s algorithms: ", type.name);
    for (const int algorithm : {-2, -1, 0, 7, 23, 24, 98, 99, 100, 115, 116, 999}) {
      SAY("%x", cublasGemmEx(handle, N, N, n, n, n, of(S).alpha, of(type).a, type, n, of(type).b, type, n, of(S).beta,
                       of(type).c, type, n, CUBLAS_COMPUTE_32F, cublasGemmAlgo_t(algorithm)));
    }
    SAY("\ncompute types by number: ");
    for (const int compute : {0, 1, 2, 3, 4, 10, 63, 66, 76, 79, 80}) {
      SAY("%x", cublasGemmEx(handle, N, N, n, n, n, of(S).alpha, of(type).a, type, n, of(type).b, type, n, of(S).beta,
                       of(type).c, type, n, cublasComputeType_t(compute), CUBLAS_GEMM_DEFAULT));
    }
    SAY("\n");
  }
  SHOW(cublasGemmEx(handle, N, N, n, n, n, of(S).alpha, of(H).a, H, n, of(H).b, H, n, of(S).beta, of(S).c, S, n, CUDA_R_32F, CUBLAS_GEMM_DEFAULT));
  SHOW(cublasGemmEx(handle, N, N, 0, n, n, of(S).alpha, of(H).a, H, n, of(H).b, S, n, of(S).beta, of(S).c, S, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  SHOW(cublasGemmEx(handle, N, N, n, n, n, of(S).alpha, of(H).a, H, 1, of(H).b, S, n, of(S).beta, of(S).c, S, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  MUST(cudaDeviceSynchronize());
}
