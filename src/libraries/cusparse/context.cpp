// Handles, versions, the texts of statuses, and the older functions' matrix descriptor.
#include "libraries/cusparse/context.h"

#include <cstring>

namespace hostwarp::libraries {

const Statuses kStatuses = {.notSupported = CUSPARSE_STATUS_NOT_SUPPORTED,
                            .notInitialized = CUSPARSE_STATUS_NOT_INITIALIZED,
                            .outOfMemory = CUSPARSE_STATUS_ALLOC_FAILED,
                            .invalidValue = CUSPARSE_STATUS_INVALID_VALUE,
                            .executionFailed = CUSPARSE_STATUS_EXECUTION_FAILED,
                            .internalError = CUSPARSE_STATUS_INTERNAL_ERROR};

namespace cusparse {
namespace {

using Contexts = Handles<SparseContext, cusparseHandle_t, CUSPARSE_STATUS_INVALID_VALUE>;
using Descriptions = Handles<Properties, cusparseMatDescr_t, CUSPARSE_STATUS_INVALID_VALUE>;

struct StatusText {
  const char *name, *meaning;
};

StatusText textOf(unsigned status) {
  constexpr StatusText kTexts[] = {
      {"CUSPARSE_STATUS_SUCCESS", "success"},
      {"CUSPARSE_STATUS_NOT_INITIALIZED", "initialization error"},
      {"CUSPARSE_STATUS_ALLOC_FAILED", "out of memory"},
      {"CUSPARSE_STATUS_INVALID_VALUE", "invalid value"},
      {"CUSPARSE_STATUS_ARCH_MISMATCH", "architecture mismatch"},
      {"CUSPARSE_STATUS_MAPPING_ERROR", "texture memory mapping error"},
      {"CUSPARSE_STATUS_EXECUTION_FAILED", "kernel launch failure"},
      {"CUSPARSE_STATUS_INTERNAL_ERROR", "internal error"},
      {"CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED", "matrix type not supported"},
      {"CUSPARSE_STATUS_ZERO_PIVOT", "zero pivot"},
      {"CUSPARSE_STATUS_NOT_SUPPORTED", "operation not supported"},
      {"CUSPARSE_STATUS_INSUFFICIENT_RESOURCES", "insufficient resources"},
      {"unrecognized error code", "unrecognized error code"}};
  return kTexts[std::min<size_t>(status, std::size(kTexts) - 1)];
}

template <class Value, Value Properties::* kField, Value kLast>
struct Property {
  static void set(cusparseMatDescr_t description, Value value) {
    const auto properties = Descriptions::get(description, CUSPARSE_STATUS_NOT_INITIALIZED);
    require(value <= kLast);
    (*properties).*kField = value;
  }
  // There is no status to return, so a bad descriptor has the defaults.
  static Value get(cusparseMatDescr_t description) {
    const auto properties = Descriptions::find(description);
    return (properties ? *properties : Properties{}).*kField;
  }
};

}  // namespace

SparseContext contextOf(cusparseHandle_t handle) { return *Contexts::get(handle); }

SparseContext legacyContextOf(cusparseHandle_t handle) {
  return *Contexts::get(handle, CUSPARSE_STATUS_NOT_INITIALIZED);
}

SparseScalar::SparseScalar(const SparseContext& context, const void* address, cudaDataType type)
    : type_(type) {
  require(address != nullptr);
  if (context.usesHost()) {
    requireOnHost(address);
    std::memcpy(static_cast<void*>(&bytes_), address, bytesOf(type));
  } else {
    onDevice_ = address;
  }
}

Properties propertiesOf(cusparseMatDescr_t description) { return *Descriptions::get(description); }

cusparseIndexBase_t baseOfGeneral(cusparseMatDescr_t description) {
  const Properties properties = propertiesOf(description);
  require(properties.type == CUSPARSE_MATRIX_TYPE_GENERAL,
          CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
  return properties.base;
}

HOSTWARP_FUNCTION_RETURNING(const char*, cusparseGetErrorName, cusparseStatus_t status) {
  return textOf(status).name;
}

HOSTWARP_FUNCTION_RETURNING(const char*, cusparseGetErrorString, cusparseStatus_t status) {
  return textOf(status).meaning;
}

HOSTWARP_FUNCTION(cusparseGetProperty, libraryPropertyType type, int* value) {
  require(type <= PATCH_LEVEL);
  constexpr int kVersion[] = {CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH};
  onHost(value) = kVersion[type];
}

HOSTWARP_FUNCTION(cusparseGetVersion, cusparseHandle_t handle, int* version) {
  contextOf(handle);
  onHost(version) = CUSPARSE_VERSION;
}

HOSTWARP_FUNCTION(cusparseCreate, cusparseHandle_t* handle) {
  useDevice();
  createIn<Contexts>(handle);
}
HOSTWARP_DEFINE(cusparseDestroy, destroyIn<Contexts, cusparseHandle_t>);

HOSTWARP_FUNCTION(cusparseSetStream, cusparseHandle_t handle, cudaStream_t stream) {
  Contexts::get(handle)->stream = stream;
}

HOSTWARP_FUNCTION(cusparseGetStream, cusparseHandle_t handle, cudaStream_t* stream) {
  onHost(stream) = contextOf(handle).stream;
}

HOSTWARP_FUNCTION(cusparseSetPointerMode, cusparseHandle_t handle, cusparsePointerMode_t mode) {
  require(mode <= CUSPARSE_POINTER_MODE_DEVICE);
  Contexts::get(handle)->pointerMode = mode;
}

HOSTWARP_FUNCTION(cusparseGetPointerMode, cusparseHandle_t handle, cusparsePointerMode_t* mode) {
  onHost(mode) = contextOf(handle).pointerMode;
}

HOSTWARP_DEFINE(cusparseCreateMatDescr, createIn<Descriptions, cusparseMatDescr_t>);
HOSTWARP_DEFINE(cusparseDestroyMatDescr, destroyIn<Descriptions, cusparseMatDescr_t>);

#define HOSTWARP_PROPERTY(name, field, last)                                                      \
  HOSTWARP_DEFINE(cusparseSetMat##name, Property<decltype(last), &Properties::field, last>::set); \
  HOSTWARP_DEFINE(cusparseGetMat##name, Property<decltype(last), &Properties::field, last>::get)
HOSTWARP_PROPERTY(Type, type, CUSPARSE_MATRIX_TYPE_TRIANGULAR);
HOSTWARP_PROPERTY(FillMode, fill, CUSPARSE_FILL_MODE_UPPER);
HOSTWARP_PROPERTY(DiagType, diagonal, CUSPARSE_DIAG_TYPE_UNIT);
HOSTWARP_PROPERTY(IndexBase, base, CUSPARSE_INDEX_BASE_ONE);

}  // namespace cusparse
}  // namespace hostwarp::libraries
