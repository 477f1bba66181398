// bsrsv2 and bsrsm2: triangular systems whose matrix is stored in blocks.
// libs: -lcusparse
// flags: -DDISABLE_CUSPARSE_DEPRECATED
#include "sparse_check.h"

constexpr auto kPolicy = CUSPARSE_SOLVE_POLICY_NO_LEVEL;
constexpr int kBlockRows = 4;

struct Layout {
  int size = 3;
  cusparseDirection_t direction = CUSPARSE_DIRECTION_ROW;
  int base = 0;
  bool lower = true, unit = false;
};

// The blocks that hold anything but zeros, in both triangles.
struct Bsr {
  std::vector<int> host_offsets, host_columns;
  cusparseMatDescr_t kind;
  int count, *offsets, *columns;
  DevicePointer values;

  Bsr(const Matrix& a, const Layout& layout) : host_offsets{layout.base} {
    const int size = layout.size;
    std::vector<Number> numbers;
    for (int row = 0; row < kBlockRows; ++row) {
      for (int column = 0; column < kBlockRows; ++column) {
        const Matrix block = tabulate(
            size, size, [&](int i, int j) { return a(row * size + i, column * size + j); });
        if (within(0, block, Matrix(size, size))) continue;
        const Matrix stored = applied(layout.direction == CUSPARSE_DIRECTION_ROW, block);
        numbers.insert(numbers.end(), stored.values.begin(), stored.values.end());
        host_columns.push_back(column + layout.base);
      }
      host_offsets.push_back(host_columns.size() + layout.base);
    }
    count = host_columns.size();
    offsets = upload(host_offsets), columns = upload(host_columns);
    values = upload(type.pack(numbers));
    MUST(cusparseCreateMatDescr(&kind));
    MUST(cusparseSetMatIndexBase(kind, static_cast<cusparseIndexBase_t>(layout.base)));
    MUST(cusparseSetMatFillMode(kind, static_cast<cusparseFillMode_t>(!layout.lower)));
    MUST(cusparseSetMatDiagType(kind, static_cast<cusparseDiagType_t>(layout.unit)));
  }
};

Matrix with_gaps(int size) {
  const int n = kBlockRows * size;
  const Matrix full = 0.25 * type.random(n, n) + 4.0 * identity(n);
  return tabulate(n, n, [&](int i, int j) { return std::abs(i / size - j / size) == 2 ? 0 : full(i, j); });
}

// The row that zeroPivot names after the analysis and after the solve, and the solution.
struct Outcome {
  int pivots[2];
  Matrix x{0, 0};
};

template <class Info, class Query>
int zero_pivot(Query query, Info info) {
  int position = -7;
  const cusparseStatus_t status = query(handle, info, &position);
  MUST(status != (position < 0 ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ZERO_PIVOT));
  return position;
}

Outcome solve_vector(const Matrix& a, const Layout& layout, int operation, const Scalar& alpha,
                     const Matrix& b) {
  const Bsr A(a, layout);
  const DeviceMatrix B(type, b), X(type, Matrix(b.rows, 1));
  const auto op = static_cast<cusparseOperation_t>(operation);
  bsrsv2Info_t info;
  int size;
  Outcome outcome;
  MUST(cusparseCreateBsrsv2Info(&info));
#define SHAPE layout.direction, op, kBlockRows, A.count
#define ARRAYS A.kind, A.values, A.offsets, A.columns, layout.size, info
  CALL(bsrsv2_bufferSize, SHAPE, ARRAYS, &size);
  const DevicePointer buffer = device_bytes(size);
  CALL(bsrsv2_analysis, SHAPE, ARRAYS, kPolicy, buffer);
  outcome.pivots[0] = zero_pivot(cusparseXbsrsv2_zeroPivot, info);
  CALL(bsrsv2_solve, SHAPE, alpha, ARRAYS, B, X, kPolicy, buffer);
#undef SHAPE
  outcome.pivots[1] = zero_pivot(cusparseXbsrsv2_zeroPivot, info);
  MUST(cusparseDestroyBsrsv2Info(info));
  outcome.x = X.get();
  return outcome;
}

// The second operation is that of both dense matrices.
Outcome solve_matrix(const Matrix& a, const Layout& layout, int operation, bool transposes,
                     const Scalar& alpha, const Matrix& b, bool in_place = false) {
  const Bsr A(a, layout);
  const DeviceMatrix B(type, applied(transposes, b));
  // Where both are transposed, a GPU needs one leading dimension for the two.
  const DeviceMatrix X = in_place ? B : DeviceMatrix(type, Matrix(B.rows, B.columns), transposes ? 2 : 5);
  const auto op = static_cast<cusparseOperation_t>(operation);
  bsrsm2Info_t info;
  int size;
  Outcome outcome;
  MUST(cusparseCreateBsrsm2Info(&info));
#define SHAPE \
  layout.direction, op, static_cast<cusparseOperation_t>(transposes), kBlockRows, b.columns, A.count
  CALL(bsrsm2_bufferSize, SHAPE, ARRAYS, &size);
  const DevicePointer buffer = device_bytes(size);
  CALL(bsrsm2_analysis, SHAPE, ARRAYS, kPolicy, buffer);
  outcome.pivots[0] = zero_pivot(cusparseXbsrsm2_zeroPivot, info);
  CALL(bsrsm2_solve, SHAPE, alpha, ARRAYS, B, B.ld, X, X.ld, kPolicy, buffer);
  outcome.pivots[1] = zero_pivot(cusparseXbsrsm2_zeroPivot, info);
  MUST(cusparseDestroyBsrsm2Info(info));
  outcome.x = applied(transposes, X.get());
  return outcome;
}

void solutions() {
  const Scalar alpha(2, 1);
  for (const Layout& layout : {Layout{},
                               {2, CUSPARSE_DIRECTION_COLUMN, 1, false},
                               {5, CUSPARSE_DIRECTION_COLUMN, 0, true, true},
                               {4, CUSPARSE_DIRECTION_ROW, 1, false, true}}) {
    const Matrix a = with_gaps(layout.size), b = type.random(a.rows, 19), first = part(b, b.rows, 1);
    std::vector<int> verdicts;
    for (int operation = 0; operation < 3; ++operation) {
      const Matrix t = applied(operation, triangle(a, layout.lower, layout.unit));
      const auto note = [&](const Outcome& outcome, const Matrix& sides) {
        verdicts.push_back(outcome.pivots[1] == -1 && same(t * outcome.x, alpha.value * sides));
      };
      note(solve_vector(a, layout, operation, alpha, first), first);
      note(solve_matrix(a, layout, operation, false, alpha, b), b);
      note(solve_matrix(a, layout, operation, true, alpha, b), b);
      note(solve_matrix(a, layout, operation, false, alpha, b, true), b);
    }
    report("blocks of " + std::to_string(layout.size), verdicts);
  }
}

void singular(const char* label, const std::function<bool(int, int)>& is_zero) {
  const Scalar alpha(1);
  const Matrix full = with_gaps(3), b = type.random(full.rows, 2), first = part(b, b.rows, 1);
  const Matrix a = tabulate(full.rows, full.rows, [&](int i, int j) { return is_zero(i, j) ? 0 : full(i, j); });
  for (const Layout& layout : {Layout{},
                               {3, CUSPARSE_DIRECTION_ROW, 1, false},
                               {3, CUSPARSE_DIRECTION_ROW, 0, true, true}}) {
    const Outcome vector = solve_vector(a, layout, 0, alpha, first);
    const Outcome matrix = solve_matrix(a, layout, 1, false, alpha, b);
    const bool solves = same(triangle(a, layout.lower, layout.unit) * vector.x, first);
    report(label, vector.pivots[0], vector.pivots[1], matrix.pivots[0], matrix.pivots[1], solves);
  }
}

int main() {
  for_each_type([] {
    solutions();
    singular("without two diagonal blocks", [](int i, int j) { return i / 3 == j / 3 && i / 3 % 2; });
    singular("with two zeros on the diagonal", [](int i, int j) { return i == j && (i == 4 || i == 8); });
    singular("with a zero before a missing block", [](int i, int j) { return (i == 4 && j == 4) || (i / 3 == 2 && j / 3 == 2); });
  });
}
