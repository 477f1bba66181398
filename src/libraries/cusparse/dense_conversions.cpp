// Between dense and sparse matrices.
#include <cstring>
#include <numeric>

#include "libraries/cusparse/dense.h"
#include "libraries/cusparse/entries.h"

namespace hostwarp::libraries::cusparse {
namespace {

// Calls visit(i, j) for each element that is not zero, in the order of memory.
template <class Visit>
void forEachNonZero(const DenseMatrix& a, const DenseView& view, Visit visit) {
  if (!view.data()) return;
  const bool isByRow = a.isByRow();
  const int64_t lines = isByRow ? a.rows : a.columns, length = isByRow ? a.columns : a.rows;
  withArithmeticFor(a.type, [&]<class T>(T) {
    const Scratch<T> values(length);
    for (int64_t line = 0; line < lines; ++line) {
      (isByRow ? view.row(line) : view.column(line)).load(values.data(), length);
      for (int64_t k = 0; k < length; ++k)
        if (values[k] != T{}) visit(isByRow ? line : k, isByRow ? k : line);
    }
  });
}

std::vector<int64_t> rowLengths(const DenseMatrix& a, const DenseView& view) {
  std::vector<int64_t> lengths(a.rows);
  forEachNonZero(a, view, [&](int64_t i, int64_t) { ++lengths[i]; });
  return lengths;
}

struct ConversionArguments {
  SparseContext context;
  DenseMatrix dense;
  SparseMatrix sparse;

  void check(unsigned algorithm, const void* last, bool hasGoodFormat = false) const {
    require(algorithm == 0 && last != nullptr);
    requireSupported((hasGoodFormat ||
                      sparse.isIn(CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_CSC, CUSPARSE_FORMAT_COO)) &&
                     sparse.type == dense.type);
    require(sparse.rows == dense.rows && sparse.columns == dense.columns);
  }

  // The same conversion, with no CSC in it.
  ConversionArguments byRows() const {
    if (!sparse.isIn(CUSPARSE_FORMAT_CSC)) return *this;
    ConversionArguments transposed{context, dense.after(CUSPARSE_OPERATION_TRANSPOSE), sparse};
    transposed.sparse.format = CUSPARSE_FORMAT_CSR;
    std::swap(transposed.sparse.rows, transposed.sparse.columns);
    return transposed;
  }

  void expand(Run& run) const {
    const StoredEntries entries(run, sparse);
    const void* const values = run.read(sparse.values, valueShape(sparse, entries.places()));
    const DenseView view = DenseView::write(run, dense);
    const size_t bytes = bytesOf(dense.type);
    if (!view.data()) return;
    for (int64_t i = 0; i < dense.rows && dense.isByRow(); ++i)
      std::memset(view.row(i).first, 0, dense.columns * bytes);
    for (int64_t j = 0; j < dense.columns && !dense.isByRow(); ++j)
      std::memset(view.column(j).first, 0, dense.rows * bytes);
    entries.forEach([&](int64_t i, int64_t j, int64_t k) {
      copyElement(view.data(), view.place(i, j), values, k, bytes);
    });
  }

  int64_t count(Run& run) const {
    const std::vector<int64_t> lengths = rowLengths(dense, DenseView::read(run, dense));
    if (sparse.isIn(CUSPARSE_FORMAT_COO)) return std::reduce(lengths.begin(), lengths.end());
    return writeOffsets(run, sparse, [&](int64_t i) { return lengths[i]; });
  }

  // Blocked ELL comes with its pattern. The blocks of padding are left as they are.
  void fillBlocks(Run& run) const {
    const StoredEntries entries(run, sparse);
    const DenseView view = DenseView::read(run, dense);
    void* const values =
        run.write(const_cast<void*>(sparse.values), valueShape(sparse, entries.places()));
    entries.forEach([&, bytes = bytesOf(dense.type)](int64_t i, int64_t j, int64_t k) {
      copyElement(values, k, view.data(), view.place(i, j), bytes);
    });
  }

  void compress(Run& run) const {
    const DenseView view = DenseView::read(run, dense);
    std::vector<int64_t> next = rowLengths(dense, view);
    const int64_t total = std::reduce(next.begin(), next.end());
    std::exclusive_scan(next.begin(), next.end(), next.begin(), int64_t{0});
    const bool isCoo = sparse.isIn(CUSPARSE_FORMAT_COO);
    const Indices rows = Indices::write(run, sparse, sparse.major, isCoo ? total : 0),
                  columns = Indices::write(run, sparse, sparse.minor, total);
    void* const values = run.write(const_cast<void*>(sparse.values), valueShape(sparse, total));
    forEachNonZero(dense, view, [&, bytes = bytesOf(dense.type)](int64_t i, int64_t j) {
      const int64_t k = checkedIndex(run, next[i]++, total);
      if (isCoo) rows.set(k, i);
      columns.set(k, j);
      copyElement(values, k, view.data(), view.place(i, j), bytes);
    });
  }
};

template <CallStep kStep>
void toDense(cusparseHandle_t handle, cusparseConstSpMatDescr_t A, cusparseDnMatDescr_t B,
             unsigned algorithm, void* last) {
  const ConversionArguments operands{contextOf(handle), operand(B), operand(A)};
  operands.check(algorithm, last);
  if (kStep == CallStep::Size) return giveBufferSize(last);
  require(operands.dense.type != CUDA_R_32I, kStatuses.internalError);
  submit(operands.context.stream, [=](Run& run) { operands.expand(run); });
}

template <CallStep kStep>
void toSparse(cusparseHandle_t handle, cusparseConstDnMatDescr_t A, cusparseSpMatDescr_t B,
              unsigned algorithm, void* last) {
  const ConversionArguments given{contextOf(handle), operand(A), operand(B)},
      operands = given.byRows();
  const bool isEll = given.sparse.isIn(CUSPARSE_FORMAT_BLOCKED_ELL);
  given.check(algorithm, last, isEll);
  if (kStep == CallStep::Size) return giveBufferSize(last);
  const cudaStream_t stream = given.context.stream;
  if (kStep == CallStep::Perform)
    return submit(stream,
                  [=](Run& run) { isEll ? operands.fillBlocks(run) : operands.compress(run); });
  if (isEll) return;
  const auto result = SparseMatrices::get(B);
  runAndWait(stream, [&](Run& run) { result->count = operands.count(run); });
}

template <class T>
void countNonZeros(cusparseHandle_t handle, cusparseDirection_t direction, int m, int n,
                   cusparseMatDescr_t descr, const T* A, int lda, int* counts, int* total) {
  const SparseContext context = legacyContextOf(handle);
  baseOfGeneral(descr);
  require(direction <= CUSPARSE_DIRECTION_COLUMN && m >= 0 && n >= 0 && lda >= m);
  const DenseMatrix a = DenseMatrix{m, n, lda, A, kDataType<T>}.after(
      direction == CUSPARSE_DIRECTION_ROW ? CUSPARSE_OPERATION_NON_TRANSPOSE
                                          : CUSPARSE_OPERATION_TRANSPOSE);
  context.deliverCount(total, [=](Run& run) {
    const std::vector<int64_t> lengths = rowLengths(a, DenseView::read(run, a));
    std::ranges::copy(lengths, run.write(counts, contiguous(a.rows)));
    return std::reduce(lengths.begin(), lengths.end());
  });
}

}  // namespace

HOSTWARP_DEFINE(cusparseSparseToDense_bufferSize, toDense<CallStep::Size>);
HOSTWARP_DEFINE(cusparseSparseToDense, toDense<CallStep::Perform>);
HOSTWARP_DEFINE(cusparseDenseToSparse_bufferSize, toSparse<CallStep::Size>);
HOSTWARP_DEFINE(cusparseDenseToSparse_analysis, toSparse<CallStep::Prepare>);
HOSTWARP_DEFINE(cusparseDenseToSparse_convert, toSparse<CallStep::Perform>);
HOSTWARP_DEFINE_TYPED(nnz, countNonZeros);

}  // namespace hostwarp::libraries::cusparse
