// The status of bsrsv2 and bsrsm2 when one argument is bad. A GPU checks neither the leading
// dimensions nor for a null info.
// libs: -lcusparse
// flags: -DDISABLE_CUSPARSE_DEPRECATED
#include "sparse_check.h"

struct Arguments {
  int direction = 0, opA = 0, opX = 0, rows = 2, sides = 2, blocks = 2, size = 2;
  int policy = 0, kind = CUSPARSE_MATRIX_TYPE_GENERAL;
  bool has_buffer = true, analyses = true;
};

void attempt(const char* label, void (*change)(Arguments&)) {
  Arguments a;
  change(a);
  static const int *offsets = upload(std::vector{0, 1, 2}), *columns = upload(std::vector{0, 1});
  static float *values = upload(std::vector<float>(8, 1)), *b = upload(std::vector<float>(8, 1));
  static float* x = device_bytes(8 * sizeof(float));
  static void* const memory = device_bytes(1 << 20);
  void* const buffer = a.has_buffer ? memory : nullptr;
  const float one = 1;
  const auto direction = static_cast<cusparseDirection_t>(a.direction);
  const auto opA = static_cast<cusparseOperation_t>(a.opA), opX = static_cast<cusparseOperation_t>(a.opX);
  const auto policy = static_cast<cusparseSolvePolicy_t>(a.policy);
  cusparseMatDescr_t kind;
  bsrsv2Info_t vector;
  bsrsm2Info_t matrix;
  MUST(cusparseCreateMatDescr(&kind));
  MUST(cusparseSetMatType(kind, static_cast<cusparseMatrixType_t>(a.kind)));
  MUST(cusparseCreateBsrsv2Info(&vector));
  MUST(cusparseCreateBsrsm2Info(&matrix));
  int size;
  std::vector<int> statuses;
#define VECTOR handle, direction, opA, a.rows, a.blocks
#define MATRIX handle, direction, opA, opX, a.rows, a.sides, a.blocks
#define ARRAYS kind, values, offsets, columns, a.size
  statuses.push_back(cusparseSbsrsv2_bufferSize(VECTOR, ARRAYS, vector, &size));
  if (a.analyses) statuses.push_back(cusparseSbsrsv2_analysis(VECTOR, ARRAYS, vector, policy, buffer));
  statuses.push_back(cusparseSbsrsv2_solve(VECTOR, &one, ARRAYS, vector, b, x, policy, buffer));
  statuses.push_back(cusparseSbsrsm2_bufferSize(MATRIX, ARRAYS, matrix, &size));
  if (a.analyses) statuses.push_back(cusparseSbsrsm2_analysis(MATRIX, ARRAYS, matrix, policy, buffer));
  statuses.push_back(cusparseSbsrsm2_solve(MATRIX, &one, ARRAYS, matrix, b, 4, x, 4, policy, buffer));
  show(label, statuses, cudaDeviceSynchronize());
}

#define TRY(change) attempt(#change, [](Arguments& a) { a.change; })

int main() {
  MUST(cusparseCreate(&handle));
  TRY(policy = 1);
  TRY(direction = 2);
  TRY(opA = 3);
  TRY(opX = 2);
  TRY(rows = -1);
  TRY(rows = 0);
  TRY(sides = -1);
  TRY(sides = 0);
  TRY(blocks = -1);
  TRY(blocks = 0);
  TRY(size = 0);
  TRY(size = 1);
  TRY(policy = 2);
  TRY(kind = CUSPARSE_MATRIX_TYPE_SYMMETRIC);
  TRY(kind = CUSPARSE_MATRIX_TYPE_TRIANGULAR);
  TRY(analyses = false);
  TRY(has_buffer = false);
}
