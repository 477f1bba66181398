// The products of a sparse and a dense operand: SpMV and SpMM, and the older forms for BSR.
#include "cpu/vector_units.h"
#include "libraries/cusparse/dense.h"
#include "libraries/cusparse/entries.h"

namespace hostwarp::libraries::cusparse {
namespace {

constexpr auto kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE,
               kAdjoint = CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;

// c = alpha * op(a) * b + beta * c. b has been transposed already.
template <class T>
struct DenseProduct {
  Run& run;
  cusparseOperation_t operation;
  T alpha, beta;
  SparseMatrix a;
  DenseMatrix c;
  DenseRows<T> b;
  DenseView result = DenseView::write(run, c, beta);

  void perform() const {
    if (c.columns != 1) return byRows();
    if (CsrRows::isStoredSo(a, operation)) return vectorByRows();
    vectorByEntries();
  }

  void vectorByRows() const {
    const CsrRows rows(run, a, operation);
    const ConvertedValues<T> values = rows.values<T>();
    rows.forEachTile(1, [&](Span tile) {
      const Scratch<T> sums(tile.end - tile.begin);
      for (int64_t i = tile.begin; i < tile.end; ++i) {
        const auto [begin, end] = rows.row(i);
        Accumulator<T> sum = 0;
        for (int64_t k = begin; k < end; ++k) sum += multiply(values[k], *b[rows.column(k)]);
        sums[i - tile.begin] = static_cast<T>(sum);
      }
      result.column(0, tile.begin).blend(alpha, sums.data(), beta, tile.end - tile.begin);
    });
  }

  // On one worker, which is sooner done than sorting the entries into rows.
  void vectorByEntries() const {
    const StoredEntries entries(run, a);
    const ConvertedValues<T> values(run, a, entries.places(), operation == kAdjoint);
    std::vector<Accumulator<T>> sums(c.rows);
    entries.forEach([&, transposes = operation != kPlain](int64_t i, int64_t j, int64_t k) {
      sums[transposes ? j : i] += multiply(values[k], *b[transposes ? i : j]);
    });
    std::vector<T> narrow(sums.begin(), sums.end());
    result.column(0).blend(alpha, narrow.data(), beta, c.rows);
  }

  void byRows() const {
    const CsrRows rows(run, a, operation);
    const ConvertedValues<T> values = rows.values<T>();
    const int64_t n = c.columns;
    rows.forEachTile(n / 8, [&](Span tile) {
      const Scratch<T> memory(n);
      for (int64_t i = tile.begin; i < tile.end; ++i) {
        cpu::withWideVectors([&, n, span = rows.row(i), sums = memory.data()] {
          std::fill_n(sums, n, T{});
          for (int64_t k = span.begin; k < span.end; ++k) {
            const T value = values[k];
            const T* __restrict const row = b[rows.column(k)];
            for (int64_t j = 0; j < n; ++j) sums[j] += multiply(value, row[j]);
          }
        });
        result.row(i).blend(alpha, memory.data(), beta, n);
      }
    });
  }
};

struct ProductArguments {
  SparseContext context;
  cusparseOperation_t opA, opB;
  const void* alpha;
  SparseMatrix a;
  DenseMatrix b;
  const void* beta;
  DenseMatrix c;
  cudaDataType computeType;

  void checkShapes() const {
    require(alpha && beta);
    requireOperation(opA, isComplex(a.type) ? a.type : computeType);
    requireOperation(opB, b.type);
    const DenseMatrix right = b.after(opB);
    const auto [m, k] = opA == kPlain ? std::pair(a.rows, a.columns) : std::pair(a.columns, a.rows);
    require(m == c.rows && k == right.rows && right.columns == c.columns);
    require(a.batchCount == c.batchCount && b.batchCount == c.batchCount);
  }

  void checkTypes(bool isVector) const {
    auto are = [&](cudaDataType sparse, cudaDataType dense, cudaDataType result,
                   cudaDataType compute) {
      return a.type == sparse && b.type == dense && c.type == result && computeType == compute;
    };
    bool fits = are(CUDA_R_8I, CUDA_R_8I, CUDA_R_32I, CUDA_R_32I) ||
                are(CUDA_R_8I, CUDA_R_8I, CUDA_R_32F, CUDA_R_32F);
    for (const auto type : {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F})
      fits |= are(type, type, type, type);
    for (const auto half : {CUDA_R_16F, CUDA_R_16BF})
      fits |= are(half, half, half, CUDA_R_32F) || are(half, half, CUDA_R_32F, CUDA_R_32F);
    if (isVector || !a.isIn(CUSPARSE_FORMAT_BSR, CUSPARSE_FORMAT_BLOCKED_ELL)) {
      for (const auto half : {CUDA_C_16F, CUDA_C_16BF}) fits |= are(half, half, half, CUDA_C_32F);
      fits |= are(CUDA_R_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F) ||
              are(CUDA_R_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F);
    }
    if (isVector) fits |= are(CUDA_R_32F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F);
    if (a.isIn(CUSPARSE_FORMAT_BLOCKED_ELL))
      fits = (fits && !isComplex(a.type) && !are(CUDA_R_8I, CUDA_R_8I, CUDA_R_32F, CUDA_R_32F)) ||
             are(CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F);
    requireSupported(fits);
    requireSupported(opA == kPlain ||
                     a.isIn(CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_CSC, CUSPARSE_FORMAT_COO));
  }

  void submit() const {
    const SparseScalar first(context, alpha, computeType), second(context, beta, computeType);
    if (c.rows == 0 || c.columns == 0) return;
    withArithmeticFor(computeType, [&]<class T>(T) {
      libraries::submit(context.stream, [first, second, *this](Run& run) {
        for (int64_t i = 0; i < c.batchCount; ++i)
          DenseProduct<T>{run,
                          opA,
                          first.get<T>(run),
                          second.get<T>(run),
                          a.inBatch(i),
                          c.inBatch(i),
                          {run, b.inBatch(i).after(opB), opB == kAdjoint}}
              .perform();
      });
    });
  }
};

bool suits(cusparseSpMVAlg_t algorithm, const SparseMatrix& a) {
  switch (algorithm) {
    case CUSPARSE_SPMV_CSR_ALG1:
    case CUSPARSE_SPMV_CSR_ALG2:
      return a.isIn(CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_CSC);
    case CUSPARSE_SPMV_COO_ALG1:
    case CUSPARSE_SPMV_COO_ALG2:
      return a.isIn(CUSPARSE_FORMAT_COO);
    case CUSPARSE_SPMV_SELL_ALG1:
      return a.isIn(CUSPARSE_FORMAT_SLICED_ELLPACK);
    case CUSPARSE_SPMV_BSR_ALG1:
      return a.isIn(CUSPARSE_FORMAT_BSR);
    default:
      return algorithm == CUSPARSE_SPMV_ALG_DEFAULT;
  }
}

bool suits(cusparseSpMMAlg_t algorithm, const SparseMatrix& a) {
  switch (algorithm) {
    case CUSPARSE_SPMM_CSR_ALG1:
    case CUSPARSE_SPMM_CSR_ALG2:
      return a.isIn(CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_CSC);
    case CUSPARSE_SPMM_CSR_ALG3:
      return a.isIn(CUSPARSE_FORMAT_CSR);
    case CUSPARSE_SPMM_COO_ALG1:
    case CUSPARSE_SPMM_COO_ALG2:
    case CUSPARSE_SPMM_COO_ALG3:
    case CUSPARSE_SPMM_COO_ALG4:
      return a.isIn(CUSPARSE_FORMAT_COO);
    case CUSPARSE_SPMM_BLOCKED_ELL_ALG1:
      return a.isIn(CUSPARSE_FORMAT_BLOCKED_ELL);
    case CUSPARSE_SPMM_BSR_ALG1:
      return a.isIn(CUSPARSE_FORMAT_BSR);
    default:
      return algorithm == CUSPARSE_SPMM_ALG_DEFAULT;
  }
}

template <CallStep kStep>
void multiplyVector(cusparseHandle_t handle, cusparseOperation_t opA, const void* alpha,
                    cusparseConstSpMatDescr_t A, cusparseConstDnVecDescr_t x, const void* beta,
                    cusparseDnVecDescr_t y, cudaDataType computeType, cusparseSpMVAlg_t algorithm,
                    void* last) {
  const ProductArguments operands{contextOf(handle), opA,  kPlain,     alpha,      operand(A),
                                  operand(x),        beta, operand(y), computeType};
  operands.checkShapes();
  require(suits(algorithm, operands.a));
  requireSupported(!operands.a.isIn(CUSPARSE_FORMAT_BLOCKED_ELL));
  operands.checkTypes(true);
  if (kStep == CallStep::Size) return giveBufferSize(last);
  require(last != nullptr || operands.a.count == 0 ||
          operands.a.isIn(CUSPARSE_FORMAT_BSR, CUSPARSE_FORMAT_SLICED_ELLPACK));
  if (kStep == CallStep::Perform) operands.submit();
}

template <CallStep kStep>
void multiplyMatrix(cusparseHandle_t handle, cusparseOperation_t opA, cusparseOperation_t opB,
                    const void* alpha, cusparseConstSpMatDescr_t A, cusparseConstDnMatDescr_t B,
                    const void* beta, cusparseDnMatDescr_t C, cudaDataType computeType,
                    cusparseSpMMAlg_t algorithm, void* last) {
  const ProductArguments operands{contextOf(handle), opA,  opB,        alpha,      operand(A),
                                  operand(B),        beta, operand(C), computeType};
  const SparseMatrix& a = operands.a;
  operands.checkShapes();
  require(suits(algorithm, a));
  requireSupported(!a.isIn(CUSPARSE_FORMAT_SLICED_ELLPACK) && a.blockOrder == CUSPARSE_ORDER_ROW);
  requireSupported(algorithm != CUSPARSE_SPMM_CSR_ALG3 || opA == kPlain);
  operands.checkTypes(false);
  if (kStep == CallStep::Size) return giveBufferSize(last);
  require(last != nullptr || !a.isIn(CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_CSC) || a.count == 0,
          kStatuses.internalError);
  if (kStep == CallStep::Perform) operands.submit();
}

template <class T>
void bsrmm(cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t opA,
           cusparseOperation_t opB, int mb, int n, int kb, int blocks, const T* alpha,
           cusparseMatDescr_t descr, const T* values, const int* offsets, const int* columns,
           int blockSize, const T* B, int64_t ldb, const T* beta, T* C, int64_t ldc) {
  const SparseContext context = legacyContextOf(handle);
  require(direction <= CUSPARSE_DIRECTION_COLUMN && opA == kPlain && opB < kAdjoint && n >= 0 &&
          blockSize > 1);
  const SparseMatrix a =
      inBlocks(csrMatrix(mb, kb, blocks, baseOfGeneral(descr), values, offsets, columns), blockSize,
               direction == CUSPARSE_DIRECTION_ROW);
  const auto [height, width] = opB == kPlain ? std::pair<int64_t, int64_t>(a.columns, n)
                                             : std::pair<int64_t, int64_t>(n, a.columns);
  require(ldb >= height && ldc >= a.rows);
  ProductArguments{context, opA,
                   opB,     alpha,
                   a,       {height, width, ldb, B, a.type},
                   beta,    {a.rows, n, ldc, C, a.type},
                   a.type}
      .submit();
}

template <class T>
void bsrmv(cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t opA, int mb,
           int nb, int blocks, const T* alpha, cusparseMatDescr_t descr, const T* values,
           const int* offsets, const int* columns, int blockSize, const T* x, const T* beta, T* y) {
  bsrmm(handle, direction, opA, kPlain, mb, 1, nb, blocks, alpha, descr, values, offsets, columns,
        blockSize, x, int64_t{nb} * blockSize, beta, y, int64_t{mb} * blockSize);
}

}  // namespace

HOSTWARP_DEFINE(cusparseSpMV_bufferSize, multiplyVector<CallStep::Size>);
HOSTWARP_DEFINE(cusparseSpMV_preprocess, multiplyVector<CallStep::Prepare>);
HOSTWARP_DEFINE(cusparseSpMV, multiplyVector<CallStep::Perform>);
HOSTWARP_DEFINE(cusparseSpMM_bufferSize, multiplyMatrix<CallStep::Size>);
HOSTWARP_DEFINE(cusparseSpMM_preprocess, multiplyMatrix<CallStep::Prepare>);
HOSTWARP_DEFINE(cusparseSpMM, multiplyMatrix<CallStep::Perform>);
HOSTWARP_DEFINE_TYPED(bsrmv, bsrmv);
HOSTWARP_DEFINE_TYPED(bsrmm, bsrmm);

}  // namespace hostwarp::libraries::cusparse
