// SpSV and SpSM. As on the GPU, the analysis takes a copy of the triangle, and solves use only
// that.
#include <mutex>

#include "libraries/cusparse/triangle.h"

namespace hostwarp::libraries::cusparse {
namespace {

// What one analysis and its updates have left, when the stream has come to them.
class Analysis {
 public:
  Analysis(const SparseMatrix& a, cusparseOperation_t operation)
      : matrix(a), operation(operation) {}

  const SparseMatrix matrix;
  const cusparseOperation_t operation;

  template <class T>
  void set(Triangle<T> triangle) {
    const auto shared = std::make_shared<const Triangle<T>>(std::move(triangle));
    const std::lock_guard lock(mutex_);
    triangle_ = shared;
  }
  // T must be the matrix's type.
  template <class T>
  std::shared_ptr<const Triangle<T>> get(Run& run) {
    const std::lock_guard lock(mutex_);
    if (!triangle_) run.fault("has run before its analysis");
    return std::static_pointer_cast<const Triangle<T>>(triangle_);
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<const void> triangle_;
};

template <class Handle>
using Solvers = DescriptorTable<std::shared_ptr<Analysis>, Handle>;

void submitCopy(const SparseContext& context, const std::shared_ptr<Analysis>& analysis,
                const void* values) {
  SparseMatrix a = analysis->matrix;
  a.values = values;
  withArithmeticFor(a.type, [&]<class T>(T) {
    submit(context.stream,
           [=](Run& run) { analysis->set(Triangle<T>(run, a, analysis->operation)); });
  });
}

// The arguments that every step takes.
template <class Handle>
struct System {
  SparseContext context;
  cusparseOperation_t operation;
  const void* alpha;
  SparseMatrix a;
  std::shared_ptr<std::shared_ptr<Analysis>> analysis;

  System(cusparseHandle_t handle, cusparseOperation_t operation, const void* alpha,
         cusparseConstSpMatDescr_t A, unsigned algorithm, Handle solver)
      : context(contextOf(handle)),
        operation(operation),
        alpha(alpha),
        a(operand(A)),
        analysis(Solvers<Handle>::get(solver)) {
    requireOperation(operation, a.type);
    require(alpha && algorithm == 0 && a.rows == a.columns);
    const bool takesSlices = std::is_same_v<Handle, cusparseSpSVDescr_t>;
    requireSupported(a.isIn(CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_COO) ||
                     (takesSlices && a.isIn(CUSPARSE_FORMAT_SLICED_ELLPACK)));
    requireSupported(dispatchBlasType(a.type, [](auto) {}));
  }

  void prepare(CallStep step, void* last) const {
    if (step == CallStep::Size) return giveBufferSize(last);
    require(last != nullptr);
    submitCopy(context, *analysis = std::make_shared<Analysis>(a, operation), a.values);
  }

  void solve(const DenseMatrix& b, const DenseMatrix& c, cudaDataType computeType) const {
    requireSupported(computeType == a.type && b.type == a.type && c.type == a.type);
    require(b.rows == a.rows && c.rows == a.rows && b.columns == c.columns);
    const std::shared_ptr<Analysis> done = *analysis;
    require(done != nullptr, CUSPARSE_STATUS_NOT_INITIALIZED);
    require(done->matrix.rows == a.rows && done->matrix.type == a.type);
    const SparseScalar scale(context, alpha, a.type);
    if (c.rows == 0 || c.columns == 0) return;
    withArithmeticFor(a.type, [&]<class T>(T) {
      submit(context.stream,
             [=](Run& run) { solveColumns(run, *done->get<T>(run), scale.get<T>(run), b, c); });
    });
  }
};

template <CallStep kStep>
void prepareForVector(cusparseHandle_t handle, cusparseOperation_t opA, const void* alpha,
                      cusparseConstSpMatDescr_t A, const void*, void*, cudaDataType,
                      unsigned algorithm, cusparseSpSVDescr_t solver, void* last) {
  System(handle, opA, alpha, A, algorithm, solver).prepare(kStep, last);
}

DenseMatrix rightSides(cusparseOperation_t operation, cusparseConstDnMatDescr_t B) {
  require(operation <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  requireSupported(operation != CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  return operand(B).after(operation);
}

template <CallStep kStep>
void prepareForMatrix(cusparseHandle_t handle, cusparseOperation_t opA, cusparseOperation_t opB,
                      const void* alpha, cusparseConstSpMatDescr_t A, cusparseConstDnMatDescr_t B,
                      void*, cudaDataType computeType, unsigned algorithm,
                      cusparseSpSMDescr_t solver, void* last) {
  const System system(handle, opA, alpha, A, algorithm, solver);
  rightSides(opB, B);
  requireSupported(dispatchBlasType(computeType, [](auto) {}));
  system.prepare(kStep, last);
}

// `part` is 0 for all the values, and 1 for a dense diagonal.
template <class Handle>
void update(cusparseHandle_t handle, Handle solver, void* values, unsigned part) {
  const SparseContext context = contextOf(handle);
  const std::shared_ptr<Analysis> analysis = *Solvers<Handle>::get(solver);
  require(analysis != nullptr, CUSPARSE_STATUS_NOT_INITIALIZED);
  require(values && part <= CUSPARSE_SPSV_UPDATE_DIAGONAL);
  if (part == CUSPARSE_SPSV_UPDATE_GENERAL) return submitCopy(context, analysis, values);
  SparseMatrix a = analysis->matrix;
  a.values = values;
  withArithmeticFor(a.type, [&]<class T>(T) {
    submit(context.stream, [=](Run& run) {
      Triangle<T> changed = *analysis->get<T>(run);
      changed.setDiagonal(
          ConvertedValues<T>(run, a, a.rows,
                             analysis->operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE)
              .data());
      analysis->set(std::move(changed));
    });
  });
}

}  // namespace

#define HOSTWARP_SOLVER(name, ...)                                                        \
  HOSTWARP_DEFINE(name##_createDescr, createIn<Solvers<name##Descr_t>, name##Descr_t>);   \
  HOSTWARP_DEFINE(name##_destroyDescr, destroyIn<Solvers<name##Descr_t>, name##Descr_t>); \
  HOSTWARP_DEFINE(name##_bufferSize, __VA_ARGS__<CallStep::Size>);                        \
  HOSTWARP_DEFINE(name##_analysis, __VA_ARGS__<CallStep::Prepare>);                       \
  HOSTWARP_DEFINE(name##_updateMatrix, update<name##Descr_t>)
HOSTWARP_SOLVER(cusparseSpSV, prepareForVector);
HOSTWARP_SOLVER(cusparseSpSM, prepareForMatrix);

HOSTWARP_FUNCTION(cusparseSpSV_solve, cusparseHandle_t handle, cusparseOperation_t opA,
                  const void* alpha, cusparseConstSpMatDescr_t A, cusparseConstDnVecDescr_t x,
                  cusparseDnVecDescr_t y, cudaDataType computeType, cusparseSpSVAlg_t algorithm,
                  cusparseSpSVDescr_t solver) {
  System(handle, opA, alpha, A, algorithm, solver).solve(operand(x), operand(y), computeType);
}

HOSTWARP_FUNCTION(cusparseSpSM_solve, cusparseHandle_t handle, cusparseOperation_t opA,
                  cusparseOperation_t opB, const void* alpha, cusparseConstSpMatDescr_t A,
                  cusparseConstDnMatDescr_t B, cusparseDnMatDescr_t C, cudaDataType computeType,
                  cusparseSpSMAlg_t algorithm, cusparseSpSMDescr_t solver) {
  System(handle, opA, alpha, A, algorithm, solver)
      .solve(rightSides(opB, B), operand(C), computeType);
}

}  // namespace hostwarp::libraries::cusparse
