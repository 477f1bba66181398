// Making, reading and changing the descriptors of the generic API.
#include "libraries/cusparse/descriptors.h"

namespace hostwarp::libraries::cusparse {
namespace {

size_t indexBytes(cusparseIndexType_t type) { return size_t{1} << type; }

const void* advanced(const void* address, int64_t elements, size_t bytes) {
  return reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(address) + elements * bytes);
}

bool isAligned(const void* address, size_t bytes) {
  return bytes != 0 && reinterpret_cast<uintptr_t>(address) % bytes == 0;
}

bool isOrder(cusparseOrder_t order) {
  return order == CUSPARSE_ORDER_COL || order == CUSPARSE_ORDER_ROW;
}

int64_t product(int64_t a, int64_t b) {
  int64_t result = 0;
  require(!__builtin_mul_overflow(a, b, &result));
  return result;
}

SparseMatrix checked(const SparseMatrix& a, cusparseIndexType_t offsetType) {
  for (const auto type : {offsetType, a.indexType})
    require(type >= CUSPARSE_INDEX_16U && type <= CUSPARSE_INDEX_64I);
  require(std::min({a.rows, a.columns, a.count, a.paddedSize}) >= 0 && a.blockSize > 0);
  require(a.count <= static_cast<__int128_t>(a.rows) * a.columns &&
          a.base <= CUSPARSE_INDEX_BASE_ONE);
  requireSupported(offsetType == a.indexType);
  require(a.indexType == CUSPARSE_INDEX_64I || std::max({a.rows, a.columns, a.count}) <= INT32_MAX);
  const size_t bytes = indexBytes(a.indexType);
  require(isAligned(a.major, bytes) && isAligned(a.minor, bytes) &&
          isAligned(a.values, bytesOf(a.type)));
  return a;
}

DenseMatrix checked(const DenseMatrix& a) {
  require(a.rows >= 0 && a.columns >= 0 && isOrder(a.order) &&
          isAligned(a.values, bytesOf(a.type)));
  require(a.ld >= (a.isByRow() ? a.columns : a.rows));
  return a;
}

template <class Value>
void give(Value* result, Value value) {
  onHost(result) = value;
}
// The place for a pointer or a handle is a void*, so that one body serves the constant form too.
void give(void* result, const void* value) { onHost(static_cast<const void**>(result)) = value; }

// Gives each of the results to its pointer.
template <class... Results>
auto into(Results*... results) {
  return [=](auto... values) { (give(results, values), ...); };
}

SparseMatrix& matrixIn(cusparseFormat_t format, cusparseConstSpMatDescr_t handle) {
  SparseMatrix& a = *SparseMatrices::get(handle);
  require(a.format == format);
  return a;
}

void createDnVec(void* handle, int64_t size, const void* values, cudaDataType type) {
  give(handle, DenseVectors::create(checked(DenseMatrix{size, 1, size, values, type})));
}

void getDnVec(cusparseConstDnVecDescr_t handle, int64_t* size, void* values, cudaDataType* type) {
  const DenseMatrix a = operand(handle);
  into(size, values, type)(a.rows, a.values, a.type);
}

void createDnMat(void* handle, int64_t rows, int64_t columns, int64_t ld, const void* values,
                 cudaDataType type, cusparseOrder_t order) {
  give(handle, DenseMatrices::create(checked(DenseMatrix{rows, columns, ld, values, type, order})));
}

void getDnMat(cusparseConstDnMatDescr_t handle, int64_t* rows, int64_t* columns, int64_t* ld,
              void* values, cudaDataType* type, cusparseOrder_t* order) {
  const DenseMatrix a = operand(handle);
  into(rows, columns, ld, values, type, order)(a.rows, a.columns, a.ld, a.values, a.type, a.order);
}

void createSpVec(void* handle, int64_t size, int64_t count, const void* indices, const void* values,
                 cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) {
  const SparseMatrix a{CUSPARSE_FORMAT_COO, size, 1,   count, indices, nullptr, values,
                       indexType,           base, type};
  give(handle, SparseVectors::create(checked(a, indexType)));
}

void getSpVec(cusparseConstSpVecDescr_t handle, int64_t* size, int64_t* count, void* indices,
              void* values, cusparseIndexType_t* indexType, cusparseIndexBase_t* base,
              cudaDataType* type) {
  const SparseMatrix a = *SparseVectors::get(handle);
  into(size, count, indices, values, indexType, base, type)(a.rows, a.count, a.major, a.values,
                                                            a.indexType, a.base, a.type);
}

template <cusparseFormat_t kFormat>
void createSparse(void* handle, int64_t rows, int64_t columns, int64_t count, const void* major,
                  const void* minor, const void* values, cusparseIndexType_t offsetType,
                  cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) {
  const SparseMatrix a{kFormat, rows, columns, count, major, minor, values, indexType, base, type};
  give(handle, SparseMatrices::create(checked(a, offsetType)));
}

template <cusparseFormat_t kFormat>
void getSparse(cusparseConstSpMatDescr_t handle, int64_t* rows, int64_t* columns, int64_t* count,
               void* major, void* minor, void* values, cusparseIndexType_t* offsetType,
               cusparseIndexType_t* indexType, cusparseIndexBase_t* base, cudaDataType* type) {
  const SparseMatrix& a = matrixIn(kFormat, handle);
  into(rows, columns, count, major, minor, values)(a.rows, a.columns, a.count, a.major, a.minor,
                                                   a.values);
  into(offsetType, indexType, base, type)(a.indexType, a.indexType, a.base, a.type);
}

template <cusparseFormat_t kFormat>
void setPointers(cusparseSpMatDescr_t handle, void* major, void* minor, void* values) {
  SparseMatrix& a = matrixIn(kFormat, handle);
  std::tie(a.major, a.minor, a.values) = std::tuple(major, minor, values);
}

void createCoo(void* handle, int64_t rows, int64_t columns, int64_t count, const void* major,
               const void* minor, const void* values, cusparseIndexType_t indexType,
               cusparseIndexBase_t base, cudaDataType type) {
  createSparse<CUSPARSE_FORMAT_COO>(handle, rows, columns, count, major, minor, values, indexType,
                                    indexType, base, type);
}

void getCoo(cusparseConstSpMatDescr_t handle, int64_t* rows, int64_t* columns, int64_t* count,
            void* major, void* minor, void* values, cusparseIndexType_t* indexType,
            cusparseIndexBase_t* base, cudaDataType* type) {
  getSparse<CUSPARSE_FORMAT_COO>(handle, rows, columns, count, major, minor, values, indexType,
                                 indexType, base, type);
}

void createBsr(void* handle, int64_t rows, int64_t columns, int64_t count, int64_t height,
               int64_t width, const void* offsets, const void* indices, const void* values,
               cusparseIndexType_t offsetType, cusparseIndexType_t indexType,
               cusparseIndexBase_t base, cudaDataType type, cusparseOrder_t order) {
  require(height == width && isOrder(order));
  const SparseMatrix blocks{CUSPARSE_FORMAT_CSR, rows, columns, count, offsets, indices, values,
                            indexType,           base, type};
  give(handle, SparseMatrices::create(
                   inBlocks(checked(blocks, offsetType), width, order == CUSPARSE_ORDER_ROW)));
}

void createBlockedEll(void* handle, int64_t rows, int64_t columns, int64_t blockSize,
                      int64_t ellColumns, const void* indices, const void* values,
                      cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) {
  require(blockSize > 0 && rows % blockSize == 0 && columns % blockSize == 0 &&
          ellColumns % blockSize == 0);
  const SparseMatrix a{CUSPARSE_FORMAT_BLOCKED_ELL,
                       rows,
                       columns,
                       product(rows, ellColumns),
                       nullptr,
                       indices,
                       values,
                       indexType,
                       base,
                       type,
                       blockSize,
                       CUSPARSE_ORDER_ROW,
                       ellColumns};
  give(handle, SparseMatrices::create(checked(a, indexType)));
}

void getBlockedEll(cusparseConstSpMatDescr_t handle, int64_t* rows, int64_t* columns,
                   int64_t* blockSize, int64_t* ellColumns, void* indices, void* values,
                   cusparseIndexType_t* indexType, cusparseIndexBase_t* base, cudaDataType* type) {
  const SparseMatrix& a = matrixIn(CUSPARSE_FORMAT_BLOCKED_ELL, handle);
  into(rows, columns, blockSize, ellColumns)(a.rows, a.columns, a.blockSize, a.paddedSize);
  into(indices, values, indexType, base, type)(a.minor, a.values, a.indexType, a.base, a.type);
}

void createSlicedEll(void* handle, int64_t rows, int64_t columns, int64_t count,
                     int64_t paddedCount, int64_t sliceSize, const void* offsets,
                     const void* indices, const void* values, cusparseIndexType_t offsetType,
                     cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) {
  const SparseMatrix a{CUSPARSE_FORMAT_SLICED_ELLPACK,
                       rows,
                       columns,
                       count,
                       offsets,
                       indices,
                       values,
                       indexType,
                       base,
                       type,
                       sliceSize,
                       CUSPARSE_ORDER_COL,
                       paddedCount};
  give(handle, SparseMatrices::create(checked(a, offsetType)));
}

// A stride is 0, so that the batch shares the array, or steps over the whole of it.
void requireStride(int64_t stride, int64_t size) { require(stride == 0 || stride >= size); }

void setBatch(SparseMatrix& a, int count, int64_t majorStride, int64_t minorStride,
              int64_t valueStride) {
  require(count > 0);
  requireStride(majorStride, a.isIn(CUSPARSE_FORMAT_COO) ? a.count : a.rows / a.blockSize + 1);
  requireStride(minorStride, a.count / a.blockSize / a.blockSize);
  requireStride(valueStride, a.count);
  std::tie(a.batchCount, a.majorStride, a.minorStride, a.valueStride) =
      std::tuple(count, majorStride, minorStride, valueStride);
}

void requireAttribute(cusparseSpMatAttribute_t attribute, const void* data, size_t size) {
  require(attribute <= CUSPARSE_SPMAT_DIAG_TYPE && size == sizeof(unsigned));
  requireOnHost(data);
}

template <class Objects, class Handle>
void getValues(Handle handle, void* values) {
  give(values, Objects::get(handle)->values);
}

template <class Objects, class Handle>
void setValues(Handle handle, void* values) {
  Objects::get(handle)->values = values;
}

SparseMatrix withUsableIndices(const SparseMatrix& a) {
  requireSupported(a.indexType != CUSPARSE_INDEX_16U);
  return a;
}

}  // namespace

DenseMatrix DenseMatrix::after(cusparseOperation_t operation) const {
  if (operation == CUSPARSE_OPERATION_NON_TRANSPOSE) return *this;
  return {columns,    rows,       ld,
          values,     type,       isByRow() ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW,
          batchCount, batchStride};
}

DenseMatrix DenseMatrix::inBatch(int64_t index) const {
  return {rows, columns, ld, advanced(values, batchStride, index * bytesOf(type)), type, order};
}

SparseMatrix SparseMatrix::inBatch(int64_t index) const {
  SparseMatrix other = *this;
  other.major = advanced(major, majorStride, index * indexBytes(indexType));
  other.minor = advanced(minor, minorStride, index * indexBytes(indexType));
  other.values = advanced(values, valueStride, index * bytesOf(type));
  return other;
}

SparseMatrix inBlocks(SparseMatrix blocks, int64_t size, bool isByRow) {
  require(size > 0);
  blocks.format = CUSPARSE_FORMAT_BSR;
  blocks.rows = product(blocks.rows, size);
  blocks.columns = product(blocks.columns, size);
  if (blocks.count != kUncounted) blocks.count = product(blocks.count, product(size, size));
  blocks.blockSize = size;
  blocks.blockOrder = isByRow ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL;
  return blocks;
}

SparseMatrix operand(cusparseConstSpMatDescr_t matrix) {
  return withUsableIndices(*SparseMatrices::get(matrix));
}
SparseMatrix operand(cusparseConstSpVecDescr_t vector) {
  return withUsableIndices(*SparseVectors::get(vector));
}

// A descriptor of constant arrays differs only in its type.
#define HOSTWARP_CREATE(kind, ...)                    \
  HOSTWARP_DEFINE(cusparseCreate##kind, __VA_ARGS__); \
  HOSTWARP_DEFINE(cusparseCreateConst##kind, __VA_ARGS__)
#define HOSTWARP_GET(name, ...)                 \
  HOSTWARP_DEFINE(cusparse##name, __VA_ARGS__); \
  HOSTWARP_DEFINE(cusparseConst##name, __VA_ARGS__)
#define HOSTWARP_COMMON(kind, Objects)                                                          \
  HOSTWARP_DEFINE(cusparseDestroy##kind, destroyIn<Objects, cusparseConst##kind##Descr_t>);     \
  HOSTWARP_DEFINE(cusparse##kind##SetValues, setValues<Objects, cusparseConst##kind##Descr_t>); \
  HOSTWARP_GET(kind##GetValues, getValues<Objects, cusparseConst##kind##Descr_t>)

HOSTWARP_COMMON(DnVec, DenseVectors);
HOSTWARP_COMMON(DnMat, DenseMatrices);
HOSTWARP_COMMON(SpVec, SparseVectors);
HOSTWARP_COMMON(SpMat, SparseMatrices);
HOSTWARP_CREATE(DnVec, createDnVec);
HOSTWARP_CREATE(DnMat, createDnMat);
HOSTWARP_CREATE(SpVec, createSpVec);
HOSTWARP_CREATE(Csr, createSparse<CUSPARSE_FORMAT_CSR>);
HOSTWARP_CREATE(Csc, createSparse<CUSPARSE_FORMAT_CSC>);
HOSTWARP_CREATE(Coo, createCoo);
HOSTWARP_CREATE(Bsr, createBsr);
HOSTWARP_CREATE(BlockedEll, createBlockedEll);
HOSTWARP_CREATE(SlicedEll, createSlicedEll);
HOSTWARP_GET(DnVecGet, getDnVec);
HOSTWARP_GET(DnMatGet, getDnMat);
HOSTWARP_GET(SpVecGet, getSpVec);
HOSTWARP_GET(CsrGet, getSparse<CUSPARSE_FORMAT_CSR>);
HOSTWARP_GET(CscGet, getSparse<CUSPARSE_FORMAT_CSC>);
HOSTWARP_GET(CooGet, getCoo);
HOSTWARP_GET(BlockedEllGet, getBlockedEll);
HOSTWARP_DEFINE(cusparseCsrSetPointers, setPointers<CUSPARSE_FORMAT_CSR>);
HOSTWARP_DEFINE(cusparseCscSetPointers, setPointers<CUSPARSE_FORMAT_CSC>);
HOSTWARP_DEFINE(cusparseCooSetPointers, setPointers<CUSPARSE_FORMAT_COO>);

HOSTWARP_FUNCTION(cusparseDnMatSetStridedBatch, cusparseDnMatDescr_t matrix, int count,
                  int64_t stride) {
  DenseMatrix& a = *DenseMatrices::get(matrix);
  require(count > 0);
  if (count > 1) requireStride(stride, product(a.ld, a.isByRow() ? a.rows : a.columns));
  a.batchCount = count;
  a.batchStride = stride;
}

HOSTWARP_FUNCTION(cusparseDnMatGetStridedBatch, cusparseConstDnMatDescr_t matrix, int* count,
                  int64_t* stride) {
  const DenseMatrix a = operand(matrix);
  into(count, stride)(a.batchCount, a.batchStride);
}

HOSTWARP_FUNCTION(cusparseCooSetStridedBatch, cusparseSpMatDescr_t matrix, int count,
                  int64_t stride) {
  setBatch(matrixIn(CUSPARSE_FORMAT_COO, matrix), count, stride, stride, stride);
}

HOSTWARP_FUNCTION(cusparseCsrSetStridedBatch, cusparseSpMatDescr_t matrix, int count,
                  int64_t offsetStride, int64_t entryStride) {
  setBatch(matrixIn(CUSPARSE_FORMAT_CSR, matrix), count, offsetStride, entryStride, entryStride);
}

HOSTWARP_FUNCTION(cusparseBsrSetStridedBatch, cusparseSpMatDescr_t matrix, int count,
                  int64_t offsetStride, int64_t indexStride, int64_t valueStride) {
  setBatch(matrixIn(CUSPARSE_FORMAT_BSR, matrix), count, offsetStride, indexStride, valueStride);
}

HOSTWARP_FUNCTION(cusparseSpMatGetStridedBatch, cusparseConstSpMatDescr_t matrix, int* count) {
  onHost(count) = SparseMatrices::get(matrix)->batchCount;
}

HOSTWARP_FUNCTION(cusparseSpMatGetFormat, cusparseConstSpMatDescr_t matrix,
                  cusparseFormat_t* format) {
  onHost(format) = SparseMatrices::get(matrix)->format;
}

HOSTWARP_FUNCTION(cusparseSpMatGetIndexBase, cusparseConstSpMatDescr_t matrix,
                  cusparseIndexBase_t* base) {
  onHost(base) = SparseMatrices::get(matrix)->base;
}

HOSTWARP_FUNCTION(cusparseSpVecGetIndexBase, cusparseConstSpVecDescr_t vector,
                  cusparseIndexBase_t* base) {
  onHost(base) = SparseVectors::get(vector)->base;
}

HOSTWARP_FUNCTION(cusparseSpMatGetSize, cusparseConstSpMatDescr_t matrix, int64_t* rows,
                  int64_t* columns, int64_t* count) {
  const auto a = SparseMatrices::get(matrix);
  into(rows, columns, count)(a->rows, a->columns, a->count);
}

HOSTWARP_FUNCTION(cusparseSpMatGetAttribute, cusparseConstSpMatDescr_t matrix,
                  cusparseSpMatAttribute_t attribute, void* data, size_t size) {
  const auto a = SparseMatrices::get(matrix);
  requireAttribute(attribute, data, size);
  *static_cast<unsigned*>(data) =
      attribute == CUSPARSE_SPMAT_FILL_MODE ? unsigned{a->fill} : unsigned{a->diagonal};
}

HOSTWARP_FUNCTION(cusparseSpMatSetAttribute, cusparseSpMatDescr_t matrix,
                  cusparseSpMatAttribute_t attribute, void* data, size_t size) {
  const auto a = SparseMatrices::get(matrix);
  requireAttribute(attribute, data, size);
  const unsigned value = *static_cast<const unsigned*>(data);
  require(value < 2);
  if (attribute == CUSPARSE_SPMAT_FILL_MODE) {
    a->fill = static_cast<cusparseFillMode_t>(value);
  } else {
    a->diagonal = static_cast<cusparseDiagType_t>(value);
  }
}

}  // namespace hostwarp::libraries::cusparse
