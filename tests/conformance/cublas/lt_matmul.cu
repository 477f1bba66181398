// libs: -lcublas -lcublasLt
// cuBLASLt's types, layouts, batches and scales. Two digits give the statuses of the heuristic and of
// the product.
#include <list>

#include "lt_check.h"

void types() {
  for (const Compute& compute : all_computes)
    for (const Type& scale : {H, S, D, C, Z, I32})
      for (const Type& a : all_types)
        for (const Type& c : all_types) {
          // NVIDIA's library does not look at the type of the result here.
          const bool is_fast = compute.id > CUBLAS_COMPUTE_32I_PEDANTIC;
          if (is_fast && (a.id == CUDA_R_32F || a.id == CUDA_C_32F) && c.id != a.id) continue;
          const std::string outcome = Product(compute.id, scale, a, a, c, c).outcome();
          if (outcome.size() > 2) SAY("%s %s %s %s: %s\n", compute.name, scale.name, a.name, c.name, outcome.c_str());
        }
  for (const Type& a : {E4, E5, H})
    for (const Type& b : {E4, E5, H})
      for (const Type& c : {S, H, BF, E4}) {
        SAY("%s %s %s:", a.name, b.name, c.name);
        for (const Type& d : {S, H, BF, E4, E5}) SAY(" %s", Product(CUBLAS_COMPUTE_32F, S, a, b, c, d).outcome().c_str());
        SAY("\n");
      }
}

void attempt(const std::string& label, const std::function<void(Product&)>& change) {
  std::string line = label + ":";
  for (const auto& [in, out] : usual_types) {
    Product p(in, out);
    change(p);
    line += " " + p.outcome();
  }
  SAY("%s\n", line.c_str());
}
#define TRY(...) attempt(#__VA_ARGS__, [&](Product& p) { __VA_ARGS__; })

// `transposed` and `by_rows` have a bit for each of the four matrices.
void lay_out(Product& p, int rows, int columns, int depth, int transposed, int by_rows, int padding = 0) {
  SET(TRANSA, transposed & 1 ? T : N), SET(TRANSB, transposed & 2 ? T : N);
  const int64_t shapes[4][2] = {{rows, depth}, {depth, columns}, {rows, columns}, {rows, columns}};
  for (int i = 0; i < 4; ++i) {
    const int64_t height = shapes[i][transposed >> i & 1], width = shapes[i][!(transposed >> i & 1)];
    const bool is_by_rows = by_rows >> i & 1;
    const int64_t ld = is_by_rows ? width : height;
    LAY(i, ROWS, height), LAY(i, COLS, width), LAY(i, LD, padding ? (ld + 15) / 16 * 16 : ld);
    LAY(i, ORDER, is_by_rows ? CUBLASLT_ORDER_ROW : CUBLASLT_ORDER_COL);
  }
}

void batch(Product& p, int count, int first = 0) {
  for (int i = first; i < 4; ++i) LAY(i, BATCH_COUNT, count), LAY(i, STRIDED_BATCH_OFFSET, int64_t{1600});
}

void layouts() {
  for (int transposed = 0; transposed < 4; ++transposed)
    for (const int by_rows : {0, 1, 2, 3, 4, 8, 12, 15})
      attempt("transposed " + std::to_string(transposed) + ", by rows " + std::to_string(by_rows),
              [&](Product& p) { lay_out(p, m, n, k, transposed, by_rows); });
  for (const int size : {2, 4, 7, 8}) {
    SAY("size %d\n", size);
    TRY(lay_out(p, size, n, k, 1, 0));
    TRY(lay_out(p, size, n, k, 1, 0, 16));
    TRY(lay_out(p, m, size, k, 1, 0));
    TRY(lay_out(p, m, n, size, 1, 0));
    TRY(lay_out(p, m, n, size, 1, 0, 16));
    TRY(LAY(0, LD, k + size));
    TRY(LAY(1, LD, k + size));
    TRY(LAY(2, LD, m + size), LAY(3, LD, m + size));
  }
  TRY(LAY(2, LD, m + 16));
  TRY(LAY(0, LD, k - 16));
  TRY(LAY(3, LD, m - 16));
  TRY(LAY(1, ROWS, k - 16));
  TRY(LAY(2, COLS, n - 1));
  TRY(LAY(3, ROWS, m - 16));
  TRY(SET(TRANSA, CUBLAS_OP_C));
  TRY(SET(TRANSC, T));
  TRY(SET(FILL_MODE, CUBLAS_FILL_MODE_LOWER));
  TRY(p.data[2] = p.data[3]);
  TRY(p.data[2] = p.data[3], LAY(2, LD, m + 16));
  TRY(batch(p, 2));
  TRY(batch(p, 2), LAY(0, STRIDED_BATCH_OFFSET, int64_t{0}));
  TRY(batch(p, 2), LAY(0, STRIDED_BATCH_OFFSET, int64_t{1601}));
  TRY(batch(p, 2, 1));
  TRY(batch(p, 2, 3));
  TRY(lay_out(p, 0, n, k, 1, 0));
  std::list<Batch> batches;
  const auto by_pointers = [&](Product& p) {
    batch(p, 2);
    for (int i = 0; i < 4; ++i) {
      int32_t id;
      MUST(cublasLtMatrixLayoutGetAttribute(p.layouts[i], CUBLASLT_MATRIX_LAYOUT_TYPE, &id, sizeof id, nullptr));
      const Type& type = *std::find_if(all_types.begin(), all_types.end(), [&](const Type& t) { return t.id == id; });
      LAY(i, BATCH_MODE, CUBLASLT_BATCH_MODE_POINTER_ARRAY);
      p.data[i] = batches.emplace_back(array_of(type, i), 2, 2048);
    }
  };
  TRY(by_pointers(p));
  TRY(for (int i : {0, 2, 3}) LAY(i, ORDER, CUBLASLT_ORDER_COL32), LAY(i, LD, 32 * m); LAY(1, ORDER, CUBLASLT_ORDER_COL4_4R2_8C), LAY(1, LD, 32 * n), SET(TRANSA, N), SET(TRANSB, T), LAY(0, ROWS, m), LAY(0, COLS, k), LAY(1, ROWS, n), LAY(1, COLS, k));
  TRY(p.uses_heuristic = false);
  TRY(p.data[0] = {nullptr});
  TRY(p.data[2] = {nullptr});
  TRY(p.data[2] = {nullptr}, p.beta = "\0\0\0\0\0\0\0");
  TRY(p.data[3] = {nullptr});
  for (const int offset : {8, 16}) TRY(p.data[0] = {(char*)p.data[0] + offset}, p.uses_heuristic = false);
}

void scales() {
  const Array half(S, Values(64, 0.5)), quarter(S, Values(64, 0.25));
  TRY(SET(POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE), p.alpha = array_of(p.scalars.type, 4), p.beta = array_of(p.scalars.type, 5));
  TRY(SET(POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE_VECTOR), p.alpha = array_of(p.scalars.type, 4), p.beta = array_of(p.scalars.type, 5));
  TRY(SET(POINTER_MODE, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO), p.alpha = array_of(p.scalars.type, 4), p.beta = nullptr);
  TRY(SET(POINTER_MODE, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST), p.alpha = array_of(p.scalars.type, 4));
  TRY(SET(POINTER_MODE, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST), p.alpha = array_of(p.scalars.type, 4), batch(p, 2), SET(ALPHA_VECTOR_BATCH_STRIDE, m));
  TRY(SET(A_SCALE_POINTER, half.address));
  TRY(SET(A_SCALE_POINTER, half.address), SET(B_SCALE_POINTER, quarter.address), SET(FAST_ACCUM, int8_t{1}));
  TRY(SET(C_SCALE_POINTER, half.address));
  TRY(SET(D_SCALE_POINTER, quarter.address));
  const void* const factors = array_of(S, 4);
  for (int mode = 1; mode <= 5; ++mode)
    TRY(SET(A_SCALE_POINTER, factors), SET(B_SCALE_POINTER, factors), SET(A_SCALE_MODE, mode), SET(B_SCALE_MODE, mode));
  TRY(SET(A_SCALE_POINTER, factors), SET(B_SCALE_POINTER, factors), SET(A_SCALE_MODE, 3));
  TRY(SET(A_SCALE_POINTER, factors), SET(B_SCALE_POINTER, factors), SET(A_SCALE_MODE, 4), SET(B_SCALE_MODE, 5));
  for (const int modes : {44, 45, 54})
    TRY(lay_out(p, m, n, 384, 1, 0), SET(A_SCALE_POINTER, factors), SET(B_SCALE_POINTER, factors), SET(A_SCALE_MODE, modes / 10), SET(B_SCALE_MODE, modes % 10));
  const Array largest(S, Values{1e6}), hundred(S, Values{100});
  TRY(SET(AMAX_D_POINTER, largest.address), SET(A_SCALE_POINTER, half.address));
  TRY(SET(AMAX_D_POINTER, largest.address), SET(D_SCALE_POINTER, hundred.address));
  say_values("largest", largest.values());
}

int main() {
  types();
  layouts();
  scales();
}
