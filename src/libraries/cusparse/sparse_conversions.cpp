// From one sparse format to another.
#include "libraries/cusparse/entries.h"

namespace hostwarp::libraries::cusparse {
namespace {

// Writes the rows into c, a CSR matrix of the same type. With no values, only their pattern.
void storeRows(Run& run, const CsrRows& rows, const SparseMatrix& a, const SparseMatrix& c,
               bool hasValues = true) {
  const int64_t count =
      writeOffsets(run, c, [&](int64_t i) { return rows.row(i).end - rows.row(i).begin; });
  const Indices columns = Indices::write(run, c, c.minor, count);
  for (int64_t k = 0; k < count; ++k) columns.set(k, rows.column(k));
  if (!hasValues) return;
  const void* const from = run.read(a.values, valueShape(a, rows.places()));
  void* const to = run.write(const_cast<void*>(c.values), valueShape(c, count));
  const size_t bytes = bytesOf(a.type);
  for (int64_t k = 0; k < count; ++k) copyElement(to, k, from, rows.place(k), bytes);
}

template <CallStep kStep>
void transpose(cusparseHandle_t handle, int m, int n, int nnz, const void* values,
               const int* offsets, const int* columns, void* newValues, int* newOffsets, int* rows,
               cudaDataType type, cusparseAction_t action, cusparseIndexBase_t base,
               cusparseCsr2CscAlg_t algorithm, void* last) {
  const SparseContext context = contextOf(handle);
  SparseMatrix a = csrPattern(m, n, nnz, base, offsets, columns),
               c = csrPattern(n, m, nnz, base, newOffsets, rows);
  const bool hasValues = action == CUSPARSE_ACTION_NUMERIC;
  require(action <= CUSPARSE_ACTION_NUMERIC && algorithm == CUSPARSE_CSR2CSC_ALG1 &&
          bytesOf(type) != 0);
  require(nnz == 0 || (last && offsets && columns && newOffsets && rows &&
                       (!hasValues || (values && newValues))));
  if (kStep == CallStep::Size) return giveBufferSize(last);
  require(type != CUDA_R_32I, kStatuses.internalError);
  a.values = values;
  c.values = newValues;
  a.type = c.type = type;
  if (!newOffsets) return;
  submit(context.stream, [=](Run& run) {
    storeRows(run, CsrRows(run, a, CUSPARSE_OPERATION_TRANSPOSE), a, c, hasValues);
  });
}

template <class T>
void fromBlocks(cusparseHandle_t handle, cusparseDirection_t direction, int mb, int nb,
                cusparseMatDescr_t descrA, const T* valuesA, const int* offsetsA,
                const int* columnsA, int blockSize, cusparseMatDescr_t descrC, T* valuesC,
                int* offsetsC, int* columnsC) {
  const SparseContext context = legacyContextOf(handle);
  require(direction <= CUSPARSE_DIRECTION_COLUMN);
  const SparseMatrix a =
      inBlocks(csrMatrix(mb, nb, kUncounted, baseOfGeneral(descrA), valuesA, offsetsA, columnsA),
               blockSize, direction == CUSPARSE_DIRECTION_ROW);
  const SparseMatrix c =
      csrMatrix(a.rows, a.columns, kUncounted, baseOfGeneral(descrC), valuesC, offsetsC, columnsC);
  submit(context.stream, [=](Run& run) { storeRows(run, CsrRows(run, a), a, c); });
}

// A CSR matrix, and the blocks that are to cover it.
struct Blocking {
  SparseMatrix a, blocks;
  int size;

  Blocking(const SparseMatrix& a, cusparseDirection_t direction, int size, cusparseMatDescr_t descr,
           const int* offsets)
      : a(a), blocks(a), size(size) {
    require(direction <= CUSPARSE_DIRECTION_COLUMN && size > 0 &&
            size <= std::min(a.rows, a.columns));
    blocks.rows = (a.rows + size - 1) / size;
    blocks.base = baseOfGeneral(descr);
    blocks.major = offsets;
  }

  // Calls visit(row within the block, entry) for each entry in that row of blocks.
  template <class Visit>
  void forEachEntry(const CsrRows& rows, int64_t blockRow, Visit visit) const {
    for (int64_t i = 0; i < size && blockRow * size + i < a.rows; ++i)
      for (auto [k, end] = rows.row(blockRow * size + i); k < end; ++k) visit(i, k);
  }

  std::vector<int> columnsOf(const CsrRows& rows, int64_t blockRow) const {
    std::vector<int> columns;
    forEachEntry(rows, blockRow,
                 [&](int64_t, int64_t k) { columns.push_back(rows.column(k) / size); });
    std::ranges::sort(columns);
    columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
    return columns;
  }

  int64_t count(Run& run, const CsrRows& rows) const {
    return writeOffsets(run, blocks, [&](int64_t i) { return columnsOf(rows, i).size(); });
  }
};

template <class T>
void toBlocks(cusparseHandle_t handle, cusparseDirection_t direction, int m, int n,
              cusparseMatDescr_t descrA, const T* valuesA, const int* offsetsA, const int* columnsA,
              int blockSize, cusparseMatDescr_t descrC, T* valuesC, int* offsetsC, int* columnsC) {
  const SparseContext context = legacyContextOf(handle);
  const Blocking blocking(
      csrMatrix(m, n, kUncounted, baseOfGeneral(descrA), valuesA, offsetsA, columnsA), direction,
      blockSize, descrC, offsetsC);
  submit(context.stream, [=](Run& run) {
    const CsrRows rows(run, blocking.a);
    const ConvertedValues<T> values = rows.values<T>();
    const int64_t size = blockSize, count = blocking.count(run, rows);
    const Indices indices = Indices::write(run, blocking.blocks, columnsC, count);
    T* const blocks = run.write(valuesC, matrix(size * size, count, size * size));
    std::fill_n(blocks, count * size * size, T{});
    for (int64_t blockRow = 0, first = 0; blockRow < blocking.blocks.rows; ++blockRow) {
      const std::vector<int> columns = blocking.columnsOf(rows, blockRow);
      blocking.forEachEntry(rows, blockRow, [&](int64_t i, int64_t k) {
        const int64_t column = rows.column(k), j = column % size;
        const int64_t block = checkedIndex(
            run, first + (std::ranges::lower_bound(columns, column / size) - columns.begin()),
            count);
        indices.set(block, column / size);
        blocks[block * size * size +
               (direction == CUSPARSE_DIRECTION_ROW ? i * size + j : j * size + i)] = values[k];
      });
      first += columns.size();
    }
  });
}

// Only the real part of a complex tolerance counts.
template <class T>
bool exceeds(T value, T tolerance) {
  return !(std::abs(value) <= std::real(tolerance));
}

template <class T>
void countLarge(cusparseHandle_t handle, int m, cusparseMatDescr_t descr, const T* values,
                const int* offsets, int* counts, int* total, T tolerance) {
  const SparseContext context = legacyContextOf(handle);
  const SparseMatrix a =
      csrMatrix(m, 0, kUncounted, propertiesOf(descr).base, values, offsets, nullptr);
  require(std::real(tolerance) >= 0);
  context.deliverCount(total, [=](Run& run) {
    if (m == 0) return 0;
    const Indices starts = Indices::read(run, a, offsets, a.rows + 1);
    const int64_t count = starts[m];
    const T* const all = run.read(values, contiguous(count));
    int* const lengths = run.write(counts, contiguous(m));
    int sum = 0;
    for (int i = 0; i < m; ++i) {
      const auto [begin, end] = checkedSpan(run, starts, i, count);
      sum += lengths[i] =
          std::count_if(all + begin, all + end, [&](T value) { return exceeds(value, tolerance); });
    }
    return sum;
  });
}

template <class T>
void keepLarge(cusparseHandle_t handle, int m, int n, cusparseMatDescr_t descr, const T* valuesA,
               const int* columnsA, const int* offsetsA, int nnz, const int* counts, T* valuesC,
               int* columnsC, int* offsetsC, T tolerance) {
  const SparseContext context = legacyContextOf(handle);
  const SparseMatrix a =
      csrMatrix(m, n, nnz, propertiesOf(descr).base, valuesA, offsetsA, columnsA);
  const SparseMatrix c = csrMatrix(m, n, kUncounted, a.base, valuesC, offsetsC, columnsC);
  require(std::real(tolerance) >= 0);
  submit(context.stream, [=](Run& run) {
    const CsrRows rows(run, a);
    const ConvertedValues<T> values = rows.values<T>();
    const int* const lengths = run.read(counts, contiguous(m));
    const int64_t count = writeOffsets(run, c, [&](int64_t i) { return lengths[i]; });
    const Indices columns = Indices::write(run, c, columnsC, count);
    T* const kept = run.write(valuesC, contiguous(count));
    for (int64_t k = m ? rows.row(0).begin : 0, next = 0; k < rows.count(); ++k) {
      if (!exceeds(values[k], tolerance)) continue;
      if (next >= count) run.fault("was given counts that nnz_compress has not made");
      columns.set(next, rows.column(k));
      kept[next++] = values[k];
    }
  });
}

}  // namespace

HOSTWARP_DEFINE(cusparseCsr2cscEx2_bufferSize, transpose<CallStep::Size>);
HOSTWARP_DEFINE(cusparseCsr2cscEx2, transpose<CallStep::Perform>);
HOSTWARP_DEFINE_TYPED(bsr2csr, fromBlocks);
HOSTWARP_DEFINE_TYPED(csr2bsr, toBlocks);
HOSTWARP_DEFINE_TYPED(nnz_compress, countLarge);
HOSTWARP_DEFINE_TYPED(csr2csr_compress, keepLarge);

HOSTWARP_FUNCTION(cusparseXcsr2bsrNnz, cusparseHandle_t handle, cusparseDirection_t direction,
                  int m, int n, cusparseMatDescr_t descrA, const int* offsetsA, const int* columnsA,
                  int blockSize, cusparseMatDescr_t descrC, int* offsetsC, int* total) {
  const SparseContext context = legacyContextOf(handle);
  const Blocking blocking(csrPattern(m, n, kUncounted, baseOfGeneral(descrA), offsetsA, columnsA),
                          direction, blockSize, descrC, offsetsC);
  context.deliverCount(total,
                       [=](Run& run) { return blocking.count(run, CsrRows(run, blocking.a)); });
}

HOSTWARP_FUNCTION(cusparseXcoo2csr, cusparseHandle_t handle, const int* rows, int nnz, int m,
                  int* offsets, cusparseIndexBase_t base) {
  const SparseContext context = legacyContextOf(handle);
  const SparseMatrix a = csrPattern(m, 0, nnz, base, offsets, nullptr);
  if (m == 0) return;
  submit(context.stream, [=](Run& run) {
    const Indices indices = Indices::read(run, a, rows, nnz);
    std::vector<int> lengths(m);
    for (int k = 0; k < nnz; ++k) ++lengths[checkedIndex(run, indices[k], m)];
    writeOffsets(run, a, [&](int64_t i) { return lengths[i]; });
  });
}

HOSTWARP_FUNCTION(cusparseXcsr2coo, cusparseHandle_t handle, const int* offsets, int nnz, int m,
                  int* rows, cusparseIndexBase_t base) {
  const SparseContext context = legacyContextOf(handle);
  const SparseMatrix a = csrPattern(m, 0, nnz, base, offsets, nullptr);
  if (m == 0 || nnz == 0) return;
  submit(context.stream, [=](Run& run) {
    const Indices starts = Indices::read(run, a, offsets, a.rows + 1),
                  indices = Indices::write(run, a, rows, nnz);
    for (int i = 0; i < m; ++i)
      for (auto [k, end] = checkedSpan(run, starts, i, nnz); k < end; ++k) indices.set(k, i);
  });
}

}  // namespace hostwarp::libraries::cusparse
