// csrgeam2: the sum of two matrices whose rows are sorted.
#include "libraries/cusparse/entries.h"

namespace hostwarp::libraries::cusparse {
namespace {

// Calls visit(column, entry of a, entry of b), with -1 for an entry that is missing.
template <class Visit>
void mergeRow(const CsrRows& a, const CsrRows& b, int64_t i, Visit visit) {
  auto [p, endOfA] = a.row(i);
  auto [q, endOfB] = b.row(i);
  while (p < endOfA || q < endOfB) {
    const int64_t inA = p < endOfA ? a.column(p) : INT64_MAX,
                  inB = q < endOfB ? b.column(q) : INT64_MAX;
    visit(std::min(inA, inB), inA <= inB ? p : -1, inB <= inA ? q : -1);
    p += inA <= inB;
    q += inB <= inA;
  }
}

template <class T>
void sumSize(cusparseHandle_t handle, int, int, const T*, void*, int, const T*, const int*,
             const int*, const T*, void*, int, const T*, const int*, const int*, void*, const T*,
             const int*, const int*, size_t* size) {
  legacyContextOf(handle);
  giveBufferSize(size);
}

template <class T>
void sum(cusparseHandle_t handle, int m, int n, const T* alpha, cusparseMatDescr_t descrA, int nnzA,
         const T* valuesA, const int* offsetsA, const int* columnsA, const T* beta,
         cusparseMatDescr_t descrB, int nnzB, const T* valuesB, const int* offsetsB,
         const int* columnsB, cusparseMatDescr_t descrC, T* valuesC, int* offsetsC, int* columnsC,
         void*) {
  const SparseContext context = legacyContextOf(handle);
  const SparseMatrix a = csrMatrix(m, n, nnzA, baseOfGeneral(descrA), valuesA, offsetsA, columnsA);
  const SparseMatrix b = csrMatrix(m, n, nnzB, baseOfGeneral(descrB), valuesB, offsetsB, columnsB);
  const SparseMatrix c =
      csrMatrix(m, n, kUncounted, baseOfGeneral(descrC), valuesC, offsetsC, columnsC);
  const SparseScalar first(context, alpha, c.type), second(context, beta, c.type);
  if (m == 0) return;
  submit(context.stream, [=](Run& run) {
    const CsrRows left(run, a), right(run, b);
    const ConvertedValues<T> x = left.values<T>(), y = right.values<T>();
    const T scales[] = {first.get<T>(run), second.get<T>(run)};
    const Indices offsets = Indices::read(run, c, offsetsC, c.rows + 1);
    const int64_t count = offsets[m];
    const Indices columns = Indices::write(run, c, columnsC, count);
    T* const values = run.write(valuesC, contiguous(count));
    left.forEachTile(2, [&](Span tile) {
      for (int64_t i = tile.begin; i < tile.end; ++i) {
        Span room = checkedSpan(run, offsets, i, count);
        mergeRow(left, right, i, [&](int64_t column, int64_t p, int64_t q) {
          if (room.begin == room.end)
            run.fault("was given offsets that cusparseXcsrgeam2Nnz has not made");
          columns.set(room.begin, column);
          values[room.begin++] =
              (p < 0 ? 0 : multiply(scales[0], x[p])) + (q < 0 ? 0 : multiply(scales[1], y[q]));
        });
      }
    });
  });
}

}  // namespace

HOSTWARP_FUNCTION(cusparseXcsrgeam2Nnz, cusparseHandle_t handle, int m, int n,
                  cusparseMatDescr_t descrA, int nnzA, const int* offsetsA, const int* columnsA,
                  cusparseMatDescr_t descrB, int nnzB, const int* offsetsB, const int* columnsB,
                  cusparseMatDescr_t descrC, int* offsetsC, int* nnzC, void* buffer) {
  const SparseContext context = legacyContextOf(handle);
  const SparseMatrix a = csrPattern(m, n, nnzA, baseOfGeneral(descrA), offsetsA, columnsA);
  const SparseMatrix b = csrPattern(m, n, nnzB, baseOfGeneral(descrB), offsetsB, columnsB);
  const SparseMatrix c = csrPattern(m, n, kUncounted, baseOfGeneral(descrC), offsetsC, nullptr);
  require(buffer != nullptr);
  context.deliverCount(nnzC, [=](Run& run) {
    const CsrRows left(run, a), right(run, b);
    return writeOffsets(run, c, [&](int64_t i) {
      int64_t length = 0;
      mergeRow(left, right, i, [&](auto...) { ++length; });
      return length;
    });
  });
}

HOSTWARP_DEFINE_TYPED(csrgeam2_bufferSizeExt, sumSize);
HOSTWARP_DEFINE_TYPED(csrgeam2, sum);

}  // namespace hostwarp::libraries::cusparse
