// libs: -lcublas -lcublasLt
// cuBLASLt's epilogues. Two digits give the statuses of the heuristic and of the product.
#include "lt_check.h"

const Type& bias_type(const Type& in, const Type& out) {
  if (out.id == CUDA_R_8I) return S;
  return in.id == CUDA_R_8F_E4M3 ? BF : out;
}

// The GPU's tanh is approximate, so GELU is shown as a few sums, coarsely.
std::string summary(const Array& array, bool is_exact) {
  char text[64];
  if (is_exact) {
    snprintf(text, sizeof text, ":%04x", array.digest() & 0xffff);
  } else {
    const Values values = array.values(), weights = random_values(m * n, 9);
    double sum = 0;
    for (int i = 0; i < m * n; ++i) sum += weights[i] * values[i];
    snprintf(text, sizeof text, ":%g", std::round(array.host.type.part_bytes > 2 ? sum : sum / 16) + 0.0);
  }
  return text;
}

void attempt(const char* label, int epilogue, const std::function<void(Product&)>& change) {
  std::string line = std::to_string(epilogue) + " " + label + ":";
  for (const auto& [in, out] : usual_types) {
    Product p(in, out);
    const bool has_mask = epilogue & (CUBLASLT_EPILOGUE_RELU | 8), is_exact = !(epilogue & (32 | 64));
    Array &bias = array_of(bias_type(in, out), 4), &auxiliary = array_of(has_mask ? I8 : out.id == CUDA_R_8F_E4M3 ? BF : out, 5);
    SET(EPILOGUE, epilogue);
    if (epilogue & (4 | 16 | 256 | 512)) SET(BIAS_POINTER, bias.address);
    if (epilogue & 128) SET(EPILOGUE_AUX_POINTER, auxiliary.address), SET(EPILOGUE_AUX_LD, int64_t{has_mask ? 128 : m});
    change(p);
    const std::string statuses = p.run();
    line += " " + statuses;
    if (statuses[1] != '0') continue;
    line += summary(p.output, is_exact);
    if (epilogue & (16 | 256 | 512)) line += summary(bias, is_exact);
    if (epilogue & 128) line += summary(auxiliary, true);
    p.output.reset(), bias.reset(), auxiliary.reset();
  }
  SAY("%s\n", line.c_str());
}
#define TRY(epilogue, ...) attempt(#__VA_ARGS__, epilogue, [&](Product& p) { (void)p; __VA_ARGS__; })

void transpose_neither(Product& p) { SET(TRANSA, N), LAY(0, ROWS, m), LAY(0, COLS, k), LAY(0, LD, m); }
void transpose_b(Product& p) { SET(TRANSB, T), LAY(1, ROWS, n), LAY(1, COLS, k), LAY(1, LD, n); }
void by_rows(Product& p) { for (int i : {2, 3}) LAY(i, ORDER, CUBLASLT_ORDER_ROW), LAY(i, LD, n); }
void batch(Product& p) { for (int i = 0; i < 4; ++i) LAY(i, BATCH_COUNT, 2), LAY(i, STRIDED_BATCH_OFFSET, int64_t{1600}); }
void shorten(Product& p, int64_t rows) { LAY(0, COLS, rows), LAY(2, ROWS, rows), LAY(3, ROWS, rows); }

int main() {
  for (const int epilogue : {1, 2, 4, 6, 130, 134, 136, 152, 32, 36, 160, 164, 192, 208, 256, 512}) {
    TRY(epilogue);
    TRY(epilogue, transpose_neither(p));
    TRY(epilogue, transpose_b(p));
    TRY(epilogue, transpose_neither(p), transpose_b(p));
    TRY(epilogue, by_rows(p));
    TRY(epilogue, shorten(p, 27));
    TRY(epilogue, batch(p), SET(BIAS_BATCH_STRIDE, m), SET(EPILOGUE_AUX_BATCH_STRIDE, int64_t{epilogue & 128 ? 2048 : 0}));
  }
  TRY(4, batch(p));
  TRY(1, SET(BIAS_POINTER, p.data[0].address));
  TRY(1, SET(EPILOGUE_AUX_POINTER, p.data[2].address));
  for (const int epilogue : {4, 152, 512}) TRY(epilogue, transpose_neither(p), transpose_b(p), SET(BIAS_POINTER, nullptr));
  for (const int epilogue : {130, 160, 192}) {
    TRY(epilogue, SET(EPILOGUE_AUX_POINTER, nullptr));
    for (const int64_t ld : {24, 40, 256}) TRY(epilogue, SET(EPILOGUE_AUX_LD, ld));
  }
  for (const Type& type : {S, H, BF, D, I32}) {
    SAY("%s\n", type.name);
    TRY(4, SET(BIAS_DATA_TYPE, type.id), SET(BIAS_POINTER, array_of(type, 6).address));
    TRY(160, SET(EPILOGUE_AUX_DATA_TYPE, type.id), SET(EPILOGUE_AUX_POINTER, array_of(type, 7).address));
  }
  const Array quarter(S, Values{0.25}), largest(S, Values(2, 1e6));
  TRY(164, SET(EPILOGUE_AUX_DATA_TYPE, CUDA_R_8F_E4M3), SET(EPILOGUE_AUX_SCALE_POINTER, quarter.address), SET(EPILOGUE_AUX_AMAX_POINTER, largest.address));
  TRY(6, SET(D_SCALE_POINTER, quarter.address), SET(AMAX_D_POINTER, largest.at(1).address));
  say_values("largest", largest.values());
}
