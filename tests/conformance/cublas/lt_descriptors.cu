// libs: -lcublas -lcublasLt
// The attributes of cuBLASLt's descriptors, its algorithms, and cublasLtMatrixTransform.
#include "lt_check.h"

// Each attribute's size and first value, then the statuses of reading and writing it with too few and
// too many bytes.
template <class Descriptor, class Name>
void attributes(const char* label, Descriptor descriptor, int count,
                cublasStatus_t (*set)(Descriptor, Name, const void*, size_t),
                cublasStatus_t (*get)(Descriptor, Name, void*, size_t, size_t*)) {
  for (int number = 0; number < count; ++number) {
    if (number == 16) continue;  // It is not documented.
    const Name name = Name(number);
    size_t size = 0, written;
    int64_t first[4] = {}, other[4] = {};
    if (const int status = get(descriptor, name, nullptr, 0, &size)) {
      SAY("%s %d: status %d %d\n", label, number, status, set(descriptor, name, other, 4));
      continue;
    }
    MUST(get(descriptor, name, first, size, &written));
    SAY("%s %d: %zu bytes, %lx, %x%x%x%x%x%x ", label, number, written, first[0], get(descriptor, name, other, size / 2, &written),
        get(descriptor, name, other, size * 2, &written), get(descriptor, name, other, size, nullptr), set(descriptor, name, first, size / 2),
        set(descriptor, name, first, size * 2), set(descriptor, name, nullptr, size));
    SAY("%x\n", set(descriptor, name, first, size));
  }
}

void descriptors() {
  Product p(S, S);
  attributes("layout", p.layouts[0], 9, cublasLtMatrixLayoutSetAttribute, cublasLtMatrixLayoutGetAttribute);
  attributes("matmul", p.operation, 38, cublasLtMatmulDescSetAttribute, cublasLtMatmulDescGetAttribute);
  cublasLtMatmulPreference_t preference;
  MUST(cublasLtMatmulPreferenceCreate(&preference));
  attributes("preference", preference, 13, cublasLtMatmulPreferenceSetAttribute, cublasLtMatmulPreferenceGetAttribute);
  cublasLtMatrixTransformDescOpaque_t transform;
  MUST(cublasLtMatrixTransformDescInit(&transform, S));
  attributes("transform", &transform, 5, cublasLtMatrixTransformDescSetAttribute, cublasLtMatrixTransformDescGetAttribute);

  cublasLtMatrixLayoutOpaque_t layout;
  cublasLtMatmulDescOpaque_t operation;
  SHOW(cublasLtMatrixLayoutInit(&layout, S, 4, 4, 1));
  SHOW(cublasLtMatrixLayoutInit(&layout, S, 0, 0, -1));
  SHOW(cublasLtMatrixLayoutInit(&layout, cudaDataType(99), 4, 4, 4));
  SHOW(cublasLtMatrixLayoutInit_internal(&layout, 8, S, 4, 4, 4));
  SHOW(cublasLtMatmulDescInit(&operation, cublasComputeType_t(0), S));
  SHOW(cublasLtMatmulDescInit(&operation, CUBLAS_COMPUTE_32F, cudaDataType(99)));
  SHOW(cublasLtMatrixLayoutDestroy(nullptr) + cublasLtMatmulDescDestroy(nullptr) + cublasLtMatmulPreferenceDestroy(nullptr));
  SHOW(cublasLtGetVersion() / 10000);

  cublasLtHandle_t own;
  MUST(cublasLtCreate(&own));
  cublasLtMatmulHeuristicResult_t results[4], checked;
  int found, id;
  const auto [a, b, c, d] = p.layouts;
  SHOW(cublasLtMatmulAlgoGetHeuristic(own, p.operation, a, b, c, d, preference, 0, results, &found));
  SHOW(cublasLtMatmulAlgoGetHeuristic(own, p.operation, a, b, c, d, preference, 4, results, &found));
  SHOW(found >= 1 && results[0].state == 0);
  SHOW(cublasLtMatmulAlgoCheck(own, p.operation, a, b, c, d, &results[0].algo, &checked));
  SHOW(cublasLtMatmulAlgoConfigGetAttribute(&results[0].algo, CUBLASLT_ALGO_CONFIG_ID, &id, sizeof id, nullptr));
  SHOW(cublasLtMatmulAlgoGetIds(own, CUBLAS_COMPUTE_32F, S, S, S, S, S, 1, &id, &found));
  SHOW(found);
  SHOW(cublasLtMatmulAlgoInit(own, CUBLAS_COMPUTE_32F, S, S, S, S, S, id, &checked.algo));
  for (const int capability : {0, 1, 2, 3, 4, 5, 7, 10, 11, 12, 14, 15, 16, 19, 21, 99}) {
    size_t size = 0;
    const int status = cublasLtMatmulAlgoCapGetAttribute(&checked.algo, cublasLtMatmulAlgoCapAttributes_t(capability), nullptr, 0, &size);
    SAY("capability %d: status %d, %zu bytes\n", capability, status, size);
  }
  SHOW(cublasLtMatmulAlgoInit(own, CUBLAS_COMPUTE_32F, S, S, S, S, S, 9999, &checked.algo));
  SHOW(cublasLtMatmulAlgoGetIds(own, CUBLAS_COMPUTE_32F, S, D, S, S, S, 1, &id, &found));
  const auto multiply = [&](cublasLtHandle_t handle, cublasLtMatmulDesc_t how, cublasLtMatrixLayout_t of_c, const cublasLtMatmulAlgo_t* algorithm) {
    return cublasLtMatmul(handle, how, p.alpha, p.data[0], a, p.data[1], b, p.beta, p.data[2], of_c, p.data[3], d, algorithm, nullptr, 0, nullptr);
  };
  const cublasLtMatmulAlgo_t blank{};
  SHOW(multiply(own, p.operation, c, nullptr));
  SHOW(multiply(own, p.operation, c, &blank));
  SHOW(multiply(nullptr, p.operation, c, nullptr));
  SHOW(cublasLtDestroy(own));
}

// C = alpha op(A) + beta B, of 40 rows and 35 columns.
std::string transform(const Type& scale, const Type& in, const Type& out, int from, int to, bool is_transposed, bool has_b) {
  const auto lay_out = [](cublasLtMatrixLayoutOpaque_t& layout, const Type& type, int order, int rows, int columns) {
    const int lds[] = {rows, columns, 32 * rows, 32 * ((rows + 7) / 8 * 8), 32 * ((rows + 31) / 32 * 32)};
    MUST(cublasLtMatrixLayoutInit(&layout, type, rows, columns, lds[order]));
    set(&layout, CUBLASLT_MATRIX_LAYOUT_ORDER, order);
  };
  cublasLtMatrixLayoutOpaque_t a, b, c;
  lay_out(a, in, from, is_transposed ? 35 : 40, is_transposed ? 40 : 35);
  lay_out(b, in, 0, 40, 35);
  lay_out(c, out, to, 40, 35);
  cublasLtMatrixTransformDesc_t operation;
  MUST(cublasLtMatrixTransformDescCreate(&operation, scale));
  MUST(cublasLtMatrixTransformDescSetAttribute(operation, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, is_transposed ? &T : &N, sizeof T));
  const HostArray alpha(scale, {has_b ? 1.5 : 100, 0}), beta(scale, {has_b ? 2.0 : 0, 0});
  Array& output = array_of(out, 3);
  const int status = cublasLtMatrixTransform(lt, operation, alpha, array_of(in, 0), &a, beta, has_b ? array_of(in, 1).address : nullptr, has_b ? &b : nullptr, output, &c, nullptr);
  MUST(cublasLtMatrixTransformDescDestroy(operation));
  char text[16];
  status ? snprintf(text, sizeof text, " %x", status) : snprintf(text, sizeof text, " %04x", output.digest() & 0xffff);
  output.reset();
  return text;
}

int main() {
  for (const Type& scale : {S, D, H, BF, I32, C, Z})
    for (const Type& in : {S, D, H, BF, I8, I32, C, Z, E4}) {
      SAY("scale %s, %s:", scale.name, in.name);
      for (const Type& out : {S, D, H, BF, I8, I32, C, Z, E4}) SAY("%s", transform(scale, in, out, 0, 1, false, true).c_str());
      SAY("\n");
    }
  for (const Type& type : {S, I8})
    for (int from = 0; from < 5; ++from) {
      SAY("%s from order %d:", type.name, from);
      for (int to = 0; to < 5; ++to)
        for (const bool is_transposed : {false, true}) SAY("%s", transform(S, type, type, from, to, is_transposed, false).c_str());
      SAY("\n");
    }
  descriptors();
}
