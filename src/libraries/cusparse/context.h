// cuSPARSE's handle, and the scalars and results whose place its pointer mode decides.
#pragma once

#include <cusparse.h>

#include "libraries/call.h"
#include "libraries/entry.h"
#include "libraries/handles.h"
#include "libraries/host.h"
#include "libraries/numeric/elements.h"

namespace hostwarp::libraries::cusparse {

// What every size query answers. The work is done in memory of our own.
constexpr size_t kBufferBytes = 16;

// Most operations are several functions with the same arguments and checks. Only the last argument
// differs: it is where the size goes, or the buffer.
enum class CallStep { Size, Prepare, Perform };

inline void giveBufferSize(void* size) { onHost(static_cast<size_t*>(size)) = kBufferBytes; }

struct SparseContext {
  cudaStream_t stream = nullptr;
  cusparsePointerMode_t pointerMode = CUSPARSE_POINTER_MODE_HOST;

  bool usesHost() const { return pointerMode == CUSPARSE_POINTER_MODE_HOST; }

  // Runs body(run, place), which leaves that many bytes of result there. The host waits for its
  // own.
  template <class Body>
  void deliver(void* result, size_t bytes, Body body) const {
    if (!usesHost())
      return submit(stream, [=](Run& run) { body(run, run.write(result, contiguous(bytes))); });
    requireOnHost(result);
    runAndWait(stream, [&](Run& run) { body(run, result); });
  }

  // The same for the count that body(run) returns, which the caller need not want.
  template <class Body>
  void deliverCount(int* result, Body body) const {
    if (!result) return submit(stream, body);
    deliver(result, sizeof(int),
            [=](Run& run, void* place) { *static_cast<int*>(place) = body(run); });
  }
};

// The generic API and the older functions differ in their status for a bad handle.
SparseContext contextOf(cusparseHandle_t handle);
SparseContext legacyContextOf(cusparseHandle_t handle);

// alpha, beta and the like. One on the host is read at once, and one on the device when the work
// runs.
class SparseScalar {
 public:
  SparseScalar(const SparseContext& context, const void* address, cudaDataType type);

  template <class T>
  T get(Run& run) const {
    T value;
    loadElements(type_, onDevice_ ? run.read(onDevice_, contiguous(bytesOf(type_))) : &bytes_,
                 &value, 1);
    return value;
  }

 private:
  cudaDataType type_;
  const void* onDevice_ = nullptr;
  ComplexDouble bytes_;
};

// What a cusparseMatDescr_t says.
struct Properties {
  cusparseMatrixType_t type = CUSPARSE_MATRIX_TYPE_GENERAL;
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
};
Properties propertiesOf(cusparseMatDescr_t description);
// For the functions that take only general matrices.
cusparseIndexBase_t baseOfGeneral(cusparseMatDescr_t description);

inline void requireSupported(bool condition) { require(condition, kStatuses.notSupported); }

// Calls body with a zero of the type in which arithmetic on `type` is done. 32-bit integers are
// exact in a double.
template <class Body>
void withArithmeticFor(cudaDataType type, Body body) {
  const cudaDataType narrow = isComplex(type) ? CUDA_C_32F : CUDA_R_32F;
  const bool isDouble = type == CUDA_R_64F || type == CUDA_R_32I;
  requireSupported(dispatchBlasType(isDouble             ? CUDA_R_64F
                                    : type == CUDA_C_64F ? type
                                                         : narrow,
                                    body));
}

// A real matrix has no adjoint here.
inline void requireOperation(cusparseOperation_t operation, cudaDataType type) {
  require(operation <= (isComplex(type) ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
                                        : CUSPARSE_OPERATION_TRANSPOSE));
}

// Creates and destroys the objects of a table of handles. Destroying null does nothing.
template <class Table, class Handle>
void createIn(Handle* handle) {
  onHost(handle) = Table::create();
}
template <class Table, class Handle>
void destroyIn(Handle handle) {
  if (handle) Table::destroy(handle);
}

}  // namespace hostwarp::libraries::cusparse

// Defines cusparseS<name>, cusparseD<name>, cusparseC<name> and cusparseZ<name> by a template.
#define HOSTWARP_DEFINE_TYPED(name, ...)                       \
  HOSTWARP_DEFINE(cusparseS##name, __VA_ARGS__<float>);        \
  HOSTWARP_DEFINE(cusparseD##name, __VA_ARGS__<double>);       \
  HOSTWARP_DEFINE(cusparseC##name, __VA_ARGS__<ComplexFloat>); \
  HOSTWARP_DEFINE(cusparseZ##name, __VA_ARGS__<ComplexDouble>)
