// The operations on a sparse and a dense vector.
#include "libraries/cusparse/dense.h"
#include "libraries/cusparse/entries.h"

namespace hostwarp::libraries::cusparse {
namespace {

struct Pair {
  SparseContext context;
  SparseMatrix x;
  DenseMatrix y;

  Pair(cusparseHandle_t handle, cusparseConstSpVecDescr_t sparse, cusparseConstDnVecDescr_t dense)
      : context(contextOf(handle)), x(operand(sparse)), y(operand(dense)) {
    require(x.rows == y.rows);
    requireSupported(x.type == y.type);
    require(x.type != CUDA_R_32I, kStatuses.internalError);
  }

  // Calls visit(k, the element of y at x's index k). Only those elements count as used.
  template <class Visit>
  void forEach(Run& run, abi::MemoryUse use, Visit visit) const {
    const Indices indices = Indices::read(run, x, x.major, x.count);
    const Line onDevice{const_cast<void*>(y.values), y.type};
    char* const all =
        static_cast<char*>(run.locate(onDevice.first, valueShape(x, x.count ? y.rows : 0)));
    const size_t bytes = bytesOf(y.type);
    const bool isChecked = run.isChecked();
    for (int64_t k = 0; k < x.count; ++k) {
      const int64_t i = checkedIndex(run, indices[k], y.rows);
      if (isChecked && use != abi::MemoryUse::Write)
        run.read(onDevice.from(i).first, valueShape(x, 1));
      if (isChecked && use != abi::MemoryUse::Read)
        run.write(onDevice.from(i).first, valueShape(x, 1));
      visit(k, Line{all + i * bytes, y.type});
    }
  }

  // Half types have scalars of single precision.
  template <class Body>
  void submitWithScalars(const void* first, const void* second, Body body) const {
    require(first && second);
    require(x.type != CUDA_R_8I, kStatuses.internalError);
    withArithmeticFor(x.type, [&]<class T>(T) {
      const SparseScalar a(context, first, kDataType<T>), b(context, second, kDataType<T>);
      submit(context.stream, [=](Run& run) { body(run, a.get<T>(run), b.get<T>(run)); });
    });
  }
};

bool isCapturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  HOSTWARP_RUNTIME(cudaStreamIsCapturing)(stream, &status);
  return status == cudaStreamCaptureStatusActive;
}

template <CallStep kStep>
void dot(cusparseHandle_t handle, cusparseOperation_t operation, cusparseConstSpVecDescr_t sparse,
         cusparseConstDnVecDescr_t dense, const void* result, cudaDataType computeType,
         void* last) {
  const Pair pair(handle, sparse, dense);
  const SparseMatrix& x = pair.x;
  requireOperation(operation, x.type);
  require(result && last && operation != CUSPARSE_OPERATION_TRANSPOSE);
  withArithmeticFor(x.type, [&]<class T>(T) {
    requireSupported(computeType == kDataType<T> ||
                     (x.type == CUDA_R_8I && computeType == CUDA_R_32I));
  });
  if (kStep == CallStep::Size) return giveBufferSize(last);
  withArithmeticFor(computeType, [&]<class T>(T) {
    auto body = [=](Run& run, void* place) {
      const ConvertedValues<T> values(run, pair.x, pair.x.count,
                                      operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
      Accumulator<T> sum = 0;
      pair.forEach(run, abi::MemoryUse::Read, [&](int64_t k, const Line& element) {
        sum += multiply(values[k], element.front<T>());
      });
      storeElements(computeType, &sum, place, 1);
    };
    void* const place = const_cast<void*>(result);
    if (!pair.context.usesHost() || !isCapturing(pair.context.stream))
      return pair.context.deliver(place, bytesOf(computeType), body);
    // Alone among the results for the host, this one can come from a graph.
    requireOnHost(place);
    submit(pair.context.stream, [=](Run& run) { body(run, place); });
  });
}

}  // namespace

HOSTWARP_DEFINE(cusparseSpVV_bufferSize, dot<CallStep::Size>);
HOSTWARP_DEFINE(cusparseSpVV, dot<CallStep::Perform>);

HOSTWARP_FUNCTION(cusparseGather, cusparseHandle_t handle, cusparseConstDnVecDescr_t y,
                  cusparseSpVecDescr_t x) {
  const Pair pair(handle, x, y);
  submit(pair.context.stream, [pair, bytes = bytesOf(pair.x.type)](Run& run) {
    void* const values =
        run.write(const_cast<void*>(pair.x.values), valueShape(pair.x, pair.x.count));
    pair.forEach(run, abi::MemoryUse::Read, [&](int64_t k, const Line& element) {
      copyElement(values, k, element.first, 0, bytes);
    });
  });
}

HOSTWARP_FUNCTION(cusparseScatter, cusparseHandle_t handle, cusparseConstSpVecDescr_t x,
                  cusparseDnVecDescr_t y) {
  const Pair pair(handle, x, y);
  submit(pair.context.stream, [pair, bytes = bytesOf(pair.x.type)](Run& run) {
    const void* const values = run.read(pair.x.values, valueShape(pair.x, pair.x.count));
    pair.forEach(run, abi::MemoryUse::Write, [&](int64_t k, const Line& element) {
      copyElement(element.first, 0, values, k, bytes);
    });
  });
}

HOSTWARP_FUNCTION(cusparseAxpby, cusparseHandle_t handle, const void* alpha,
                  cusparseConstSpVecDescr_t x, const void* beta, cusparseDnVecDescr_t y) {
  const Pair pair(handle, x, y);
  pair.submitWithScalars(alpha, beta, [pair]<class T>(Run& run, T a, T b) {
    const SparseMatrix& sparse = pair.x;
    const ConvertedValues<T> values(run, sparse, sparse.count);
    const Indices indices = Indices::read(run, sparse, sparse.major, sparse.count);
    const Line result = DenseView::write(run, pair.y, b).column(0);
    std::vector<T> spread(sparse.rows);
    for (int64_t k = 0; k < sparse.count; ++k)
      spread[checkedIndex(run, indices[k], sparse.rows)] += multiply(a, values[k]);
    result.blend(T{1}, spread.data(), b, sparse.rows);
  });
}

HOSTWARP_FUNCTION(cusparseRot, cusparseHandle_t handle, const void* cosine, const void* sine,
                  cusparseSpVecDescr_t x, cusparseDnVecDescr_t y) {
  const Pair pair(handle, x, y);
  pair.submitWithScalars(cosine, sine, [pair]<class T>(Run& run, T c, T s) {
    const Line values{
        run.update(const_cast<void*>(pair.x.values), valueShape(pair.x, pair.x.count)),
        pair.x.type};
    pair.forEach(run, abi::MemoryUse::Update, [&](int64_t k, const Line& element) {
      const T u = values.from(k).front<T>(), v = element.front<T>();
      const T rotated[] = {c * u + s * v, c * v - s * u};
      values.from(k).store(&rotated[0], 1);
      element.store(&rotated[1], 1);
    });
  });
}

}  // namespace hostwarp::libraries::cusparse
