// SDDMM: those entries of a dense product that a sparse matrix has.
#include "libraries/cusparse/dense.h"
#include "libraries/cusparse/entries.h"

namespace hostwarp::libraries::cusparse {
namespace {

// `right` is transposed, so that each entry is the product of two rows.
template <class T>
void sample(Run& run, T alpha, const DenseRows<T>& left, const DenseRows<T>& right, int64_t depth,
            T beta, const SparseMatrix& c) {
  const CsrRows rows(run, c);
  const Scratch<T> sums(rows.places());
  std::fill_n(sums.data(), rows.places(), T{});
  rows.forEachTile(depth, [&](Span tile) {
    for (int64_t i = tile.begin; i < tile.end; ++i) {
      const auto [begin, end] = rows.row(i);
      for (int64_t k = begin; k < end; ++k) {
        const T *const x = left[i], *const y = right[rows.column(k)];
        Accumulator<T> sum = 0;
        for (int64_t p = 0; p < depth; ++p) sum += multiply(x[p], y[p]);
        sums[rows.place(k)] = static_cast<T>(sum);
      }
    }
  });
  Line{blendedMemory(run, c.values, valueShape(c, rows.places()), beta), c.type}.blend(
      alpha, sums.data(), beta, rows.places());
}

bool typesFit(cudaDataType dense, const SparseMatrix& c, cudaDataType compute) {
  if (dense == CUDA_R_16F || (dense == CUDA_R_16BF && c.isIn(CUSPARSE_FORMAT_BSR)))
    return compute == CUDA_R_32F && (c.type == dense || c.type == compute);
  return c.type == dense && compute == dense && dispatchBlasType(dense, [](auto) {});
}

template <CallStep kStep>
void sampleProduct(cusparseHandle_t handle, cusparseOperation_t opA, cusparseOperation_t opB,
                   const void* alpha, cusparseConstDnMatDescr_t A, cusparseConstDnMatDescr_t B,
                   const void* beta, cusparseSpMatDescr_t C, cudaDataType computeType,
                   cusparseSDDMMAlg_t algorithm, void* last) {
  const SparseContext context = contextOf(handle);
  const DenseMatrix a = operand(A).after(opA),
                    b = operand(B).after(opB).after(CUSPARSE_OPERATION_TRANSPOSE);
  const SparseMatrix c = operand(C);
  requireOperation(opA, a.type);
  requireOperation(opB, b.type);
  require(alpha && beta && last && algorithm == CUSPARSE_SDDMM_ALG_DEFAULT);
  requireSupported(c.isIn(CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_BSR) && a.type == b.type &&
                   typesFit(a.type, c, computeType));
  require(a.rows == c.rows && b.rows == c.columns && a.columns == b.columns);
  for (const int count : {a.batchCount, b.batchCount}) require(count == 1 || count == c.batchCount);
  if (kStep == CallStep::Size) giveBufferSize(last);
  if (kStep != CallStep::Perform) return;
  const SparseScalar first(context, alpha, computeType), second(context, beta, computeType);
  withArithmeticFor(computeType, [&]<class T>(T) {
    submit(context.stream, [=](Run& run) {
      for (int i = 0; i < c.batchCount; ++i) {
        const DenseRows<T> left(run, a.inBatch(i % a.batchCount),
                                opA == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
        const DenseRows<T> right(run, b.inBatch(i % b.batchCount),
                                 opB == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
        sample(run, first.get<T>(run), left, right, a.columns, second.get<T>(run), c.inBatch(i));
      }
    });
  });
}

}  // namespace

HOSTWARP_DEFINE(cusparseSDDMM_bufferSize, sampleProduct<CallStep::Size>);
HOSTWARP_DEFINE(cusparseSDDMM_preprocess, sampleProduct<CallStep::Prepare>);
HOSTWARP_DEFINE(cusparseSDDMM, sampleProduct<CallStep::Perform>);

}  // namespace hostwarp::libraries::cusparse
