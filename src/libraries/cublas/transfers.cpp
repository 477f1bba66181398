// Copies of vectors and matrices between the host and the device.
#include "libraries/cublas/definitions.h"

namespace hostwarp::libraries::cublas {
namespace {

constexpr cudaMemcpyKind kSet = cudaMemcpyHostToDevice, kGet = cudaMemcpyDeviceToHost;

// `stream` is the one more argument that the asynchronous forms have.
template <cudaMemcpyKind kKind, class... Stream>
void copyColumns(Size rows, Size columns, Size bytes, const void* from, Size fromLd, void* to,
                 Size toLd, Stream... stream) {
  require(bytes > 0 && fromLd > 0 && toLd > 0);
  if (rows == 0 || columns == 0) return;
  require(columns > 0, CUBLAS_STATUS_MAPPING_ERROR);
  if (rows == fromLd && rows == toLd) fromLd = toLd = rows *= std::exchange(columns, 1);
  const auto copy = [] {
    if constexpr (sizeof...(Stream) == 0) {
      return HOSTWARP_RUNTIME(cudaMemcpy2D);
    } else {
      return HOSTWARP_RUNTIME(cudaMemcpy2DAsync);
    }
  }();
  const cudaError_t error =
      copy(to, toLd * bytes, from, fromLd * bytes, rows * bytes, columns, kKind, stream...);
  require(error == cudaSuccess, CUBLAS_STATUS_MAPPING_ERROR);
}

template <cudaMemcpyKind kKind, class... Stream>
void copyVector(Size n, Size bytes, const void* x, Size incx, void* y, Size incy,
                Stream... stream) {
  copyColumns<kKind>(1, n, bytes, x, incx, y, incy, stream...);
}

template <cudaMemcpyKind kKind, class... Stream>
void copyMatrix(Size rows, Size columns, Size bytes, const void* a, Size lda, void* b, Size ldb,
                Stream... stream) {
  requireAllValid(rows, columns);
  copyColumns<kKind>(rows, columns, bytes, a, lda, b, ldb, stream...);
}

DEFINE_BOTH_WIDTHS(SetVector, copyVector<kSet>);
DEFINE_BOTH_WIDTHS(GetVector, copyVector<kGet>);
DEFINE_BOTH_WIDTHS(SetMatrix, copyMatrix<kSet>);
DEFINE_BOTH_WIDTHS(GetMatrix, copyMatrix<kGet>);
DEFINE_BOTH_WIDTHS(SetVectorAsync, copyVector<kSet, cudaStream_t>);
DEFINE_BOTH_WIDTHS(GetVectorAsync, copyVector<kGet, cudaStream_t>);
DEFINE_BOTH_WIDTHS(SetMatrixAsync, copyMatrix<kSet, cudaStream_t>);
DEFINE_BOTH_WIDTHS(GetMatrixAsync, copyMatrix<kGet, cudaStream_t>);

}  // namespace
}  // namespace hostwarp::libraries::cublas
