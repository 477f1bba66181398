// A cuBLASLt product whose every part can be changed.
#pragma once

#include <cublasLt.h>

#include <functional>
#include <map>

#include "blas_check.h"

// A cuBLAS handle serves too.
inline const cublasLtHandle_t lt = reinterpret_cast<cublasLtHandle_t>(new_handle());

template <class Value>
void set(cublasLtMatmulDesc_t operation, cublasLtMatmulDescAttributes_t name, Value value) {
  MUST(cublasLtMatmulDescSetAttribute(operation, name, &value, sizeof value));
}
template <class Value>
void set(cublasLtMatrixLayout_t layout, cublasLtMatrixLayoutAttribute_t name, Value value) {
  MUST(cublasLtMatrixLayoutSetAttribute(layout, name, &value, sizeof value));
}
#define SET(name, value) set(p.operation, CUBLASLT_MATMUL_DESC_##name, value)
#define LAY(matrix, name, value) set(p.layouts[matrix], CUBLASLT_MATRIX_LAYOUT_##name, value)

constexpr int64_t m = 32, n = 16, k = 48, room = 4096;

// The `number`th array of this type. It keeps its contents from one product to the next.
inline Array& array_of(const Type& type, int number) {
  static auto& all = *new std::map<std::pair<int, int>, Array>;
  return all.try_emplace({type.id, number}, type, number < 2 ? 3 * room : room, number).first->second;
}

// D = 2 A' B - C, at first.
struct Product {
  Product(cublasComputeType_t compute, const Type& scale, const Type& a, const Type& b, const Type& c, const Type& d)
      : scalars(scale, {2, 1, -1, 1}), output(array_of(d, 3)),
        data{array_of(a, 0), array_of(b, 1), array_of(c, 2), output} {
    alpha = scalars, beta = &scalars.bytes[2 * scale.part_bytes];
    MUST(cublasLtMatmulDescCreate(&operation, compute, scale));
    set(operation, CUBLASLT_MATMUL_DESC_TRANSA, T);
    MUST(cublasLtMatrixLayoutCreate(&layouts[0], a, k, m, k) || cublasLtMatrixLayoutCreate(&layouts[1], b, k, n, k) ||
         cublasLtMatrixLayoutCreate(&layouts[2], c, m, n, m) || cublasLtMatrixLayoutCreate(&layouts[3], d, m, n, m));
  }
  Product(const Type& in, const Type& out)
      : Product(in.id == CUDA_R_64F ? CUBLAS_COMPUTE_64F : in.id == CUDA_R_8I ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_32F,
                in.id == CUDA_R_64F || in.parts == 2 || out.id == CUDA_R_32I ? out : S, in, in, out.id == CUDA_R_8F_E4M3 ? BF : out, out) {}
  ~Product() {
    cublasLtMatmulDescDestroy(operation);
    for (const cublasLtMatrixLayout_t layout : layouts) cublasLtMatrixLayoutDestroy(layout);
  }

  // The statuses of the heuristic and of the product, in hexadecimal.
  std::string run() {
    static const Array& workspace = *new Array(I8, Values(4 << 20));
    cublasLtMatmulPreferenceOpaque_t preference;
    const uint64_t bytes = workspace.host.bytes.size();
    MUST(cublasLtMatmulPreferenceInit(&preference));
    MUST(cublasLtMatmulPreferenceSetAttribute(&preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &bytes, sizeof bytes));
    cublasLtMatmulHeuristicResult_t best;
    int found = 0;
    const int search = cublasLtMatmulAlgoGetHeuristic(lt, operation, layouts[0], layouts[1], layouts[2], layouts[3], &preference, 1, &best, &found);
    const int status = cublasLtMatmul(lt, operation, alpha, data[0], layouts[0], data[1], layouts[1], beta, data[2], layouts[2], data[3],
                                      layouts[3], found && uses_heuristic ? &best.algo : nullptr, workspace, bytes, nullptr);
    return {"0123456789abcdefg"[search], "0123456789abcdefg"[status]};
  }

  // The same, with a digest of D if it was made.
  std::string outcome() {
    std::string text = run();
    if (text[1] != '0') return text;
    char digest[16];
    snprintf(digest, sizeof digest, ":%04x", output.digest() & 0xffff);
    output.reset();
    return text + digest;
  }

  HostArray scalars;
  Array& output;
  Pointer data[4];
  const void *alpha, *beta;
  bool uses_heuristic = true;
  cublasLtMatmulDesc_t operation;
  cublasLtMatrixLayout_t layouts[4];
};

// The types of A and B, and of D, on which each change is tried.
inline const std::vector<std::pair<Type, Type>> usual_types{{S, S}, {H, H}, {BF, BF}, {BF, S}, {D, D}, {C, C}, {I8, I32}, {I8, I8}, {E4, BF}, {E4, S}, {E4, E4}};
