// bsrsv2 and bsrsm2: triangular systems whose matrix is stored in blocks. Unlike SpSV, each solve
// reads the matrix anew. As on the GPU, each step checks only the arguments that it uses.
#include "libraries/cusparse/triangle.h"
#include "libraries/cusparse/zero_pivot.h"

namespace hostwarp::libraries::cusparse {
namespace {

struct Solver {
  ZeroPivot zeroPivot;
  std::atomic<bool> isAnalysed = false;
};

template <class Handle>
using Solvers = DescriptorTable<Solver, Handle>;

// The arguments that every step takes.
template <class T>
class BlockSystem {
 public:
  template <class Handle>
  BlockSystem(cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t opA,
              int mb, int blocks, cusparseMatDescr_t descr, const T* values, const int* offsets,
              const int* columns, int blockSize, Handle info)
      : context_(legacyContextOf(handle)),
        direction_(direction),
        operation_(opA),
        a_(inBlocks(csrMatrix(mb, mb, blocks, baseOfGeneral(descr), values, offsets, columns),
                    blockSize, direction == CUSPARSE_DIRECTION_ROW)),
        solver_(Solvers<Handle>::get(info)) {
    require(mb > 0 && blocks > 0);
    a_.fill = propertiesOf(descr).fill;
    a_.diagonal = propertiesOf(descr).diagonal;
  }

  int64_t rows() const { return a_.rows; }

  void size(int* bytes) const { onHost(bytes) = kBufferBytes; }

  void analyse(cusparseSolvePolicy_t policy, void* buffer) const {
    requireForWork(policy, buffer);
    runAndWait(context_.stream, [&](Run& run) { read(run, /*countsStoredZeros=*/false); });
    solver_->isAnalysed = true;
  }

  void solve(const T* alpha, const DenseMatrix& b, const DenseMatrix& x,
             cusparseSolvePolicy_t policy, void* buffer) const {
    requireForWork(policy, buffer);
    require(solver_->isAnalysed);
    const SparseScalar scale(context_, alpha, a_.type);
    submit(context_.stream, [=, *this](Run& run) {
      solveColumns(run, read(run, /*countsStoredZeros=*/true), scale.get<T>(run), b, x);
    });
  }

 private:
  void requireForWork(cusparseSolvePolicy_t policy, void* buffer) const {
    require(direction_ <= CUSPARSE_DIRECTION_COLUMN && policy <= CUSPARSE_SOLVE_POLICY_USE_LEVEL &&
            buffer != nullptr);
  }

  Triangle<T> read(Run& run, bool countsStoredZeros) const {
    Triangle<T> triangle(run, a_, operation_);
    const int64_t row = triangle.firstZeroPivot(countsStoredZeros);
    solver_->zeroPivot.set(row < 0 ? row : row / a_.blockSize, a_.base);
    return triangle;
  }

  SparseContext context_;
  cusparseDirection_t direction_;
  cusparseOperation_t operation_;
  SparseMatrix a_;
  std::shared_ptr<Solver> solver_;
};

template <class T>
void sizeForVector(cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t opA,
                   int mb, int blocks, cusparseMatDescr_t descr, T* values, const int* offsets,
                   const int* columns, int blockSize, bsrsv2Info_t info, int* bytes) {
  BlockSystem<T>(handle, direction, opA, mb, blocks, descr, values, offsets, columns, blockSize,
                 info)
      .size(bytes);
}

template <class T>
void sizeForMatrix(cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t opA,
                   cusparseOperation_t, int mb, int, int blocks, cusparseMatDescr_t descr,
                   T* values, const int* offsets, const int* columns, int blockSize,
                   bsrsm2Info_t info, int* bytes) {
  BlockSystem<T>(handle, direction, opA, mb, blocks, descr, values, offsets, columns, blockSize,
                 info)
      .size(bytes);
}

template <class T>
void analyseForVector(cusparseHandle_t handle, cusparseDirection_t direction,
                      cusparseOperation_t opA, int mb, int blocks, cusparseMatDescr_t descr,
                      const T* values, const int* offsets, const int* columns, int blockSize,
                      bsrsv2Info_t info, cusparseSolvePolicy_t policy, void* buffer) {
  BlockSystem<T>(handle, direction, opA, mb, blocks, descr, values, offsets, columns, blockSize,
                 info)
      .analyse(policy, buffer);
}

template <class T>
void analyseForMatrix(cusparseHandle_t handle, cusparseDirection_t direction,
                      cusparseOperation_t opA, cusparseOperation_t, int mb, int, int blocks,
                      cusparseMatDescr_t descr, const T* values, const int* offsets,
                      const int* columns, int blockSize, bsrsm2Info_t info,
                      cusparseSolvePolicy_t policy, void* buffer) {
  BlockSystem<T>(handle, direction, opA, mb, blocks, descr, values, offsets, columns, blockSize,
                 info)
      .analyse(policy, buffer);
}

template <class T>
void solveVector(cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t opA,
                 int mb, int blocks, const T* alpha, cusparseMatDescr_t descr, const T* values,
                 const int* offsets, const int* columns, int blockSize, bsrsv2Info_t info,
                 const T* b, T* x, cusparseSolvePolicy_t policy, void* buffer) {
  const BlockSystem<T> system(handle, direction, opA, mb, blocks, descr, values, offsets, columns,
                              blockSize, info);
  const int64_t n = system.rows();
  system.solve(alpha, {n, 1, n, b, kDataType<T>}, {n, 1, n, x, kDataType<T>}, policy, buffer);
}

template <class T>
void solveMatrix(cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t opA,
                 cusparseOperation_t opX, int mb, int n, int blocks, const T* alpha,
                 cusparseMatDescr_t descr, const T* values, const int* offsets, const int* columns,
                 int blockSize, bsrsm2Info_t info, const T* B, int ldb, T* X, int ldx,
                 cusparseSolvePolicy_t policy, void* buffer) {
  const BlockSystem<T> system(handle, direction, opA, mb, blocks, descr, values, offsets, columns,
                              blockSize, info);
  require(opX <= CUSPARSE_OPERATION_TRANSPOSE && n > 0);
  const bool isByRow = opX == CUSPARSE_OPERATION_TRANSPOSE;
  if (isByRow && ldb != ldx)
    fail(kStatuses.notSupported,
         "with transposed right sides, ldb must equal ldx, or a GPU gives a wrong result");
  const auto sides = [&](const T* elements, int ld) -> DenseMatrix {
    require(ld >= (isByRow ? n : system.rows()));
    return {system.rows(),
            n,
            ld,
            elements,
            kDataType<T>,
            isByRow ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL};
  };
  system.solve(alpha, sides(B, ldb), sides(X, ldx), policy, buffer);
}

template <class Handle>
cusparseStatus_t zeroPivot(cusparseHandle_t handle, Handle info, int* position) {
  const SparseContext context = legacyContextOf(handle);
  return Solvers<Handle>::get(info)->zeroPivot.report(context, position);
}

}  // namespace

#define HOSTWARP_SOLVER(Name, name, Side)                                                       \
  HOSTWARP_DEFINE(cusparseCreate##Name##Info, createIn<Solvers<name##Info_t>, name##Info_t>);   \
  HOSTWARP_DEFINE(cusparseDestroy##Name##Info, destroyIn<Solvers<name##Info_t>, name##Info_t>); \
  HOSTWARP_DEFINE(cusparseX##name##_zeroPivot, zeroPivot<name##Info_t>);                        \
  HOSTWARP_DEFINE_TYPED(name##_bufferSize, sizeFor##Side);                                      \
  HOSTWARP_DEFINE_TYPED(name##_analysis, analyseFor##Side);                                     \
  HOSTWARP_DEFINE_TYPED(name##_solve, solve##Side)
HOSTWARP_SOLVER(Bsrsv2, bsrsv2, Vector);
HOSTWARP_SOLVER(Bsrsm2, bsrsm2, Matrix);

}  // namespace hostwarp::libraries::cusparse
