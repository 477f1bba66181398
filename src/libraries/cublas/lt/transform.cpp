// cublasLtMatrixTransform.
#include <array>
#include <optional>

#include "libraries/cublas/elementwise.h"
#include "libraries/cublas/lt/descriptors.h"

namespace hostwarp::libraries::cublas::lt {
namespace {

// The other orders are for bytes, and keep each 32 columns together.
constexpr Size kGroupColumns = 32;

bool isGrouped(const LtMatrixLayout& layout) { return layout.order > CUBLASLT_ORDER_ROW; }

Size offsetInGroup(int order, Size row, Size column) {
  switch (order) {
    case CUBLASLT_ORDER_COL4_4R2_8C:  // Tiles of 8 rows: even ones and then odd ones, 4 columns at
                                      // a time.
      return row / 8 * 256 + row % 2 * 128 + column / 4 * 16 + row % 8 / 2 * 4 + column % 4;
    case CUBLASLT_ORDER_COL32_2R_4R4:  // Tiles of 32 rows, in which pairs of rows are interleaved.
      return row / 32 * 1024 + ((row % 8 / 2 * 4 + row % 32 / 8) * 2 + row % 2) * 32 + column;
    default:
      return row * 32 + column;
  }
}

// A matrix in any order. One in a grouped order is worked on in a column-major copy.
class OrderedMatrix {
 public:
  OrderedMatrix(Run& run, const LtMatrixLayout& layout, const void* data, MemoryUse use, Size index)
      : layout_(layout) {
    if (!isGrouped(layout)) {
      view = layout.open(run, data, use, index);
      return;
    }
    const Size bytes = bytesOf(layout.type), groups = divideUp(layout.columns, kGroupColumns);
    const Size tileRows = layout.order == CUBLASLT_ORDER_COL32         ? 1
                          : layout.order == CUBLASLT_ORDER_COL4_4R2_8C ? 8
                                                                       : 32;
    const Size extent = divideUp(layout.rows, tileRows) * tileRows * kGroupColumns;
    // A result's padding is cleared. An input's may hold anything, so the checker is not told.
    const DataShape shape = matrix(extent, groups, layout.ld).ofSize(bytes);
    void* const start =
        const_cast<char*>(static_cast<const char*>(data)) + index * layout.stride * bytes;
    grouped_ = static_cast<char*>(use == MemoryUse::Write ? run.write(start, shape)
                                                          : run.locate(start, shape));
    for (Size group = 0; use == MemoryUse::Write && group < groups; ++group)
      std::memset(grouped_ + group * layout.ld * bytes, 0, extent * bytes);
    copy_ = Scratch<char>(layout.rows * layout.columns * bytes);
    view = {copy_.data(), layout.type, bytes, 1, layout.rows};
    if (use == MemoryUse::Read)
      forEachElement([&](void* grouped, void* plain) { std::memcpy(plain, grouped, bytes); });
  }

  void save() const {
    if (grouped_)
      forEachElement(
          [&](void* grouped, void* plain) { std::memcpy(grouped, plain, view.elementBytes); });
  }

  View view;

 private:
  template <class Visit>
  void forEachElement(Visit visit) const {
    for (Size column = 0; column < layout_.columns; ++column) {
      for (Size row = 0; row < layout_.rows; ++row) {
        const Size offset = column / kGroupColumns * layout_.ld +
                            offsetInGroup(layout_.order, row, column % kGroupColumns);
        visit(grouped_ + offset * view.elementBytes, view.address(row, column));
      }
    }
  }

  const LtMatrixLayout& layout_;
  char* grouped_ = nullptr;
  Scratch<char> copy_;
};

bool hasKernel(DataType scalar, const LtMatrixLayout& from, const LtMatrixLayout& to) {
  if (isGrouped(from) || isGrouped(to)) {
    if (!isOneOf(to.type, {CUDA_R_8I, CUDA_R_32I}) ||
        (isGrouped(from) && (isGrouped(to) || from.order != CUBLASLT_ORDER_COL32)))
      return false;
  }
  if (isOneOf(to.type, {CUDA_R_8I, CUDA_R_32I}))
    return from.type == to.type && isOneOf(scalar, {kS, CUDA_R_32I});
  const auto isFloat = [](DataType type) { return isOneOf(type, {kS, CUDA_R_16F, CUDA_R_16BF}); };
  if (scalar == kS)
    return isFloat(from.type) && isFloat(to.type) &&
           (from.type == to.type || from.type == kS || to.type == kS);
  return from.type == scalar && to.type == scalar &&
         (isFloat(scalar) || isOneOf(scalar, {kD, kC, kZ}));
}

struct TransformInput {
  BlasScalar factor;
  const void* data;
  LtMatrixLayout layout;
  Transposition operation;
};

TransformInput describe(const TransformSettings& settings, const void* factor, const void* data,
                        cublasLtMatrixLayout_t given, Transposition operation,
                        const LtMatrixLayout& result) {
  if (!data || !given) {
    require(!factor || settings.pointerMode != CUBLASLT_POINTER_MODE_HOST ||
            BlasScalar(factor, settings.scalarType, false).isKnownZero());
    return {BlasScalar(0)};
  }
  const LtMatrixLayout layout = unpack<LtMatrixLayout>(given);
  requireValid(operation);
  const BlasMatrix shape =
      BlasMatrix::before(operation, data, layout.type, result.rows, result.columns, 0);
  require(layout.rows == shape.rows && layout.columns == shape.columns &&
          layout.count == result.count);
  requireSupported(isBetween(layout.order, 0, CUBLASLT_ORDER_COL32_2R_4R4) && layout.ld >= 0 &&
                   layout.planeOffset == 0 && hasKernel(settings.scalarType, layout, result));
  return {
      BlasScalar(factor, settings.scalarType, settings.pointerMode == CUBLASLT_POINTER_MODE_DEVICE),
      data, layout, operation};
}

HOSTWARP_FUNCTION(cublasLtMatrixTransform, cublasLtHandle_t handle,
                  cublasLtMatrixTransformDesc_t givenSettings, const void* alpha, const void* a,
                  cublasLtMatrixLayout_t aLayout, const void* beta, const void* b,
                  cublasLtMatrixLayout_t bLayout, void* c, cublasLtMatrixLayout_t cLayout,
                  cudaStream_t stream) {
  requireHandle(handle);
  const TransformSettings settings = unpack<TransformSettings>(givenSettings);
  const LtMatrixLayout result = unpack<LtMatrixLayout>(cLayout);
  requireAllValid(result.rows, result.columns, result.ld, Size{result.count});
  requireSupported(isBetween(settings.pointerMode, 0, CUBLASLT_POINTER_MODE_DEVICE) &&
                   bytesOf(settings.scalarType) != 0 && bytesOf(result.type) != 0 &&
                   isBetween(result.order, 0, CUBLASLT_ORDER_COL32_2R_4R4) &&
                   result.planeOffset == 0);
  const std::array sources{describe(settings, alpha, a, aLayout, settings.transa, result),
                           describe(settings, beta, b, bLayout, settings.transb, result)};
  if (result.rows == 0 || result.columns == 0) return;
  require(c != nullptr);

  submit(stream, [=](Run& run) {
    for (Size index = 0; index < result.count; ++index) {
      std::optional<OrderedMatrix> inputs[2];
      ScaledTerm terms[2];
      for (int i = 0; i < 2; ++i) {
        const TransformInput& source = sources[i];
        terms[i].factor = source.factor.read(run);
        if (terms[i].factor != 0.0)
          terms[i].matrix = inputs[i]
                                .emplace(run, source.layout, source.data, MemoryUse::Read, index)
                                .view.after(source.operation);
      }
      const OrderedMatrix output(run, result, c, MemoryUse::Write, index);
      addMatrices(run, result.type, result.rows, result.columns, terms[0], terms[1], output.view);
      output.save();
    }
  });
}

}  // namespace
}  // namespace hostwarp::libraries::cublas::lt
