// cublasXt, whose matrices may be in host memory. Each call copies them to the device, and runs the
// routine of cuBLAS there.
#include <cublasXt.h>

#include "libraries/cublas/definitions.h"

namespace hostwarp::libraries::cublas {
namespace {

struct XtContext {
  Handle handle = BlasContexts::create();
  bool hasDevices = false;
  // These tune how the work is shared out. They are kept only to be read back.
  int blockSize = 1024;
  cublasXtPinnedMemMode_t pinning = CUBLASXT_PINNING_DISABLED;
};

using XtHandle = cublasXtHandle_t;
using XtContexts = Handles<XtContext, XtHandle, CUBLAS_STATUS_NOT_INITIALIZED>;

HOSTWARP_FUNCTION(cublasXtCreate, XtHandle* handle) {
  XtHandle& result = onHost(handle);
  useDevice();
  result = XtContexts::create();
}

HOSTWARP_FUNCTION(cublasXtDestroy, XtHandle handle) {
  BlasContexts::destroy(XtContexts::get(handle)->handle);
  XtContexts::destroy(handle);
}

int deviceCount() {
  int count = 0;
  HOSTWARP_RUNTIME(cudaGetDeviceCount)(&count);
  return count;
}

void requireDevices(int count, const int* devices) {
  require(count > 0);
  for (int i = 0; i < count; ++i) require(isBetween(onHost(devices + i), 0, deviceCount() - 1));
}

HOSTWARP_FUNCTION(cublasXtDeviceSelect, XtHandle handle, int count, const int* devices) {
  const auto context = XtContexts::get(handle);
  requireDevices(count, devices);
  context->hasDevices = true;
}

HOSTWARP_FUNCTION(cublasXtGetNumBoards, int count, const int* devices, int* boards) {
  requireDevices(count, devices);
  onHost(boards) = count;
}

HOSTWARP_FUNCTION(cublasXtMaxBoards, int* boards) { onHost(boards) = deviceCount(); }

HOSTWARP_FUNCTION(cublasXtSetBlockDim, XtHandle handle, int size) {
  const auto context = XtContexts::get(handle);
  require(size > 0);
  context->blockSize = size;
}

HOSTWARP_FUNCTION(cublasXtGetBlockDim, XtHandle handle, int* size) {
  onHost(size) = XtContexts::get(handle)->blockSize;
}

HOSTWARP_FUNCTION(cublasXtSetPinningMemMode, XtHandle handle, cublasXtPinnedMemMode_t mode) {
  const auto context = XtContexts::get(handle);
  require(isBetween(mode, 0, CUBLASXT_PINNING_ENABLED));
  context->pinning = mode;
}

HOSTWARP_FUNCTION(cublasXtGetPinningMemMode, XtHandle handle, cublasXtPinnedMemMode_t* mode) {
  onHost(mode) = XtContexts::get(handle)->pinning;
}

// The CPU does all the work anyway, so the program's own gemm is never called.
void offerCpu(XtHandle handle, cublasXtBlasOp_t routine, cublasXtOpType_t type) {
  XtContexts::get(handle);
  require(isBetween(routine, 0, CUBLASXT_TRMM) && isBetween(type, 0, CUBLASXT_DOUBLECOMPLEX));
  requireSupported(routine == CUBLASXT_GEMM);
}

HOSTWARP_FUNCTION(cublasXtSetCpuRoutine, XtHandle handle, cublasXtBlasOp_t routine,
                  cublasXtOpType_t type, void* /*function*/) {
  offerCpu(handle, routine, type);
}

HOSTWARP_FUNCTION(cublasXtSetCpuRatio, XtHandle handle, cublasXtBlasOp_t routine,
                  cublasXtOpType_t type, float ratio) {
  offerCpu(handle, routine, type);
  require(ratio >= 0 && ratio <= 1);
}

// A matrix's copy on the device, with the same leading dimension.
class Staged {
 public:
  explicit Staged(const BlasMatrix& matrix) : matrix_(matrix) {
    requireValid(matrix);
    size_t bytes = 0;
    require(!__builtin_mul_overflow(matrix.ld, bytesOf(matrix.type), &pitch_) &&
            !__builtin_mul_overflow(pitch_, matrix.columns, &bytes));
    memory_.reset(allocateOnDevice(bytes));
    copy(data(), matrix.data);
  }

  void* data() const { return memory_.get(); }
  void copyBack() const { copy(const_cast<void*>(matrix_.data), data()); }

 private:
  struct Free {
    void operator()(void* memory) const { HOSTWARP_RUNTIME(cudaFree)(memory); }
  };

  void copy(void* to, const void* from) const {
    const cudaError_t error = HOSTWARP_RUNTIME(cudaMemcpy2D)(to, pitch_, from, pitch_,
                                                             matrix_.rows * bytesOf(matrix_.type),
                                                             matrix_.columns, cudaMemcpyDefault);
    require(error == cudaSuccess, CUBLAS_STATUS_MAPPING_ERROR);
  }

  BlasMatrix matrix_;
  size_t pitch_ = 0;
  std::unique_ptr<void, Free> memory_;
};

// The routine of cuBLAS that does the work.
struct Routine {
  DataType type;
  char symbol[32];

  // A Staged stands for its address. The last one is the result.
  template <class... Arguments>
  void operator()(XtHandle handle, const Arguments&... arguments) const {
    const auto context = XtContexts::get(handle);
    require(context->hasDevices, CUBLAS_STATUS_NOT_INITIALIZED);
    const Staged* result = nullptr;
    const auto passed = [&]<class T>(const T& argument) {
      if constexpr (std::is_same_v<T, Staged>) {
        return (result = &argument)->data();
      } else {
        return argument;
      }
    };
    const std::tuple all{context->handle, passed(arguments)...};
    const auto signature =
        static_cast<cublasStatus_t (*)(Handle, decltype(passed(arguments))...)>(nullptr);
    const cublasStatus_t status = std::apply(detail::exportedFunction(symbol, signature), all);
    require(status == CUBLAS_STATUS_SUCCESS, status);
    result->copyBack();
  }

  Staged stage(const void* data, Size rows, Size columns, Size ld,
               Transposition operation = CUBLAS_OP_N) const {
    return Staged(BlasMatrix::before(operation, data, type, rows, columns, ld));
  }
  Staged stageSquare(const void* data, Side side, Size m, Size n, Size ld) const {
    const Size order = side == CUBLAS_SIDE_LEFT ? m : n;
    return stage(data, order, order, ld);
  }
};

void gemm(Routine call, XtHandle handle, Transposition transa, Transposition transb, Size m, Size n,
          Size k, const void* alpha, const void* a, Size lda, const void* b, Size ldb,
          const void* beta, void* c, Size ldc) {
  call(handle, transa, transb, m, n, k, alpha, call.stage(a, m, k, lda, transa), lda,
       call.stage(b, k, n, ldb, transb), ldb, beta, call.stage(c, m, n, ldc), ldc);
}

void symm(Routine call, XtHandle handle, Side side, FillMode fill, Size m, Size n,
          const void* alpha, const void* a, Size lda, const void* b, Size ldb, const void* beta,
          void* c, Size ldc) {
  call(handle, side, fill, m, n, alpha, call.stageSquare(a, side, m, n, lda), lda,
       call.stage(b, m, n, ldb), ldb, beta, call.stage(c, m, n, ldc), ldc);
}

void syrk(Routine call, XtHandle handle, FillMode fill, Transposition trans, Size n, Size k,
          const void* alpha, const void* a, Size lda, const void* beta, void* c, Size ldc) {
  call(handle, fill, trans, n, k, alpha, call.stage(a, n, k, lda, trans), lda, beta,
       call.stage(c, n, n, ldc), ldc);
}

void syr2k(Routine call, XtHandle handle, FillMode fill, Transposition trans, Size n, Size k,
           const void* alpha, const void* a, Size lda, const void* b, Size ldb, const void* beta,
           void* c, Size ldc) {
  call(handle, fill, trans, n, k, alpha, call.stage(a, n, k, lda, trans), lda,
       call.stage(b, n, k, ldb, trans), ldb, beta, call.stage(c, n, n, ldc), ldc);
}

void trsm(Routine call, XtHandle handle, Side side, FillMode fill, Transposition trans,
          Diagonal diagonal, Size m, Size n, const void* alpha, const void* a, Size lda, void* b,
          Size ldb) {
  call(handle, side, fill, trans, diagonal, m, n, alpha, call.stageSquare(a, side, m, n, lda), lda,
       call.stage(b, m, n, ldb), ldb);
}

void trmm(Routine call, XtHandle handle, Side side, FillMode fill, Transposition trans,
          Diagonal diagonal, Size m, Size n, const void* alpha, const void* a, Size lda,
          const void* b, Size ldb, void* c, Size ldc) {
  call(handle, side, fill, trans, diagonal, m, n, alpha, call.stageSquare(a, side, m, n, lda), lda,
       call.stage(b, m, n, ldb), ldb, call.stage(c, m, n, ldc), ldc);
}

#define XT(letter, name, suffix, body)    \
  HOSTWARP_DEFINE(cublasXt##letter##name, \
                  Bound<body, Routine{k##letter, "cublas" #letter #name suffix "_64"}>::call)
#define XT_COMPLEX(...) \
  XT(C, __VA_ARGS__);   \
  XT(Z, __VA_ARGS__)
#define XT_ALL(...)   \
  XT(S, __VA_ARGS__); \
  XT(D, __VA_ARGS__); \
  XT_COMPLEX(__VA_ARGS__)

XT_ALL(gemm, "_v2", gemm);
XT_ALL(symm, "_v2", symm);
XT_ALL(syrk, "_v2", syrk);
XT_ALL(syr2k, "_v2", syr2k);
XT_ALL(syrkx, "", syr2k);
XT_ALL(trsm, "_v2", trsm);
XT_ALL(trmm, "_v2", trmm);
XT_COMPLEX(hemm, "_v2", symm);
XT_COMPLEX(herk, "_v2", syrk);
XT_COMPLEX(her2k, "_v2", syr2k);
XT_COMPLEX(herkx, "", syr2k);

}  // namespace
}  // namespace hostwarp::libraries::cublas
