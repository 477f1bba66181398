// SpGEMM. The descriptor keeps the product from the step that counts it to the step that copies it.
#include <atomic>
#include <bit>

#include "libraries/cusparse/dense.h"
#include "libraries/cusparse/entries.h"

namespace hostwarp::libraries::cusparse {
namespace {

// Some consecutive rows of a product.
struct Strip {
  std::vector<int64_t> lengths, columns;
  std::vector<std::byte> values;  // In the type of the arithmetic. Empty for a pattern.
  int64_t firstEntry = 0;
};

struct SparseProduct {
  int64_t rows = 0, stripHeight = 1, count = 0;
  cudaDataType type{};
  std::vector<Strip> strips;
};

// Sums a row's terms by column. It is a hash table, since a matrix may have billions of columns.
template <class T>
class RowSums {
 public:
  void start(uint64_t mostColumns) {
    const size_t size = std::bit_ceil(2 * mostColumns + 2);
    if (size > slots_.size()) slots_.resize(size);
    shift_ = std::countl_zero(size - 1);
  }

  void add(int64_t column, T term) {
    size_t i = column * 0x9e3779b97f4a7c15 >> shift_;
    while (slots_[i].column >= 0 && slots_[i].column != column) i = (i + 1) & (SIZE_MAX >> shift_);
    if (slots_[i].column < 0) used_.emplace_back(slots_[i].column = column, i);
    slots_[i].sum += term;
  }

  void moveTo(Strip& strip, bool hasValues) {
    std::ranges::sort(used_, {}, &Use::first);
    strip.lengths.push_back(used_.size());
    for (const auto& [column, i] : used_) {
      const auto* const bytes = reinterpret_cast<const std::byte*>(&slots_[i].sum);
      strip.columns.push_back(column);
      if (hasValues) strip.values.insert(strip.values.end(), bytes, bytes + sizeof(T));
      slots_[i] = {};
    }
    used_.clear();
  }

 private:
  struct Slot {
    int64_t column = -1;
    T sum = 0;
  };
  using Use = std::pair<int64_t, size_t>;

  std::vector<Slot> slots_;
  std::vector<Use> used_;
  int shift_ = 0;
};

// Of one row of a product, or of all.
struct ProductCost {
  int64_t terms = 0, leastEntries = 0;
};

ProductCost workOfRow(const CsrRows& left, const CsrRows& right, int64_t i) {
  ProductCost work;
  for (auto [k, end] = left.row(i); k < end; ++k) {
    const Span span = right.row(left.column(k));
    work.terms += span.end - span.begin;
    work.leastEntries = std::max(work.leastEntries, span.end - span.begin);
  }
  return work;
}

void requireResources(bool condition) {
  require(condition, CUSPARSE_STATUS_INSUFFICIENT_RESOURCES);
}

// Gives up as soon as the product has more than `limit` entries.
template <class T>
SparseProduct multiplyRows(Run& run, const SparseMatrix& a, const SparseMatrix& b, bool hasValues,
                           int64_t limit) {
  const CsrRows left(run, a), right(run, b);
  const ConvertedValues<T> x(run, a, hasValues ? left.count() : 0),
      y(run, b, hasValues ? right.count() : 0);
  const int64_t cost = right.count() / std::max<int64_t>(b.rows, 1);
  SparseProduct product{a.rows, left.tileHeight(cost), 0, kDataType<T>, {}};
  product.strips.resize((a.rows + product.stripHeight - 1) / product.stripHeight);
  std::atomic<int64_t> count = 0;
  left.forEachTile(cost, [&](Span tile) {
    Strip& strip = product.strips[tile.begin / product.stripHeight];
    RowSums<T> sums;
    for (int64_t i = tile.begin; i < tile.end; ++i) {
      sums.start(std::min(workOfRow(left, right, i).terms, b.columns));
      for (auto [k, end] = left.row(i); k < end; ++k)
        for (auto [p, last] = right.row(left.column(k)); p < last; ++p)
          sums.add(right.column(p), hasValues ? multiply(x[k], y[p]) : T{});
      sums.moveTo(strip, hasValues);
    }
    requireResources((count += strip.columns.size()) <= limit);
  });
  for (Strip& strip : product.strips) {
    strip.firstEntry = product.count;
    product.count += strip.columns.size();
  }
  return product;
}

void storePattern(Run& run, const SparseProduct& product, const SparseMatrix& c) {
  const Indices offsets = Indices::write(run, c, c.major, c.rows + 1),
                columns = Indices::write(run, c, c.minor, product.count);
  run.forEach(product.strips.size(), [&](int64_t index) {
    const Strip& strip = product.strips[index];
    int64_t row = index * product.stripHeight, k = strip.firstEntry;
    for (const int64_t length : strip.lengths) offsets.set(row++, std::exchange(k, k + length));
    for (k = strip.firstEntry; const int64_t column : strip.columns) columns.set(k++, column);
  });
  offsets.set(c.rows, product.count);
}

// As on the GPU, beta scales whatever C's array holds, so C must have the product's pattern.
template <class T>
void storeValues(Run& run, const SparseProduct& product, T alpha, T beta, const SparseMatrix& c) {
  const Line values{blendedMemory(run, c.values, valueShape(c, product.count), beta), c.type};
  run.forEach(product.strips.size(), [&](int64_t index) {
    const Strip& strip = product.strips[index];
    const auto* const first = reinterpret_cast<const T*>(strip.values.data());
    std::vector<T> sums(first, first + strip.columns.size());
    values.from(strip.firstEntry).blend(alpha, sums.data(), beta, sums.size());
  });
}

struct ProductProgress {
  ProductCost work;
  std::shared_ptr<const SparseProduct> product, pattern;
};
using Descriptors = DescriptorTable<ProductProgress, cusparseSpGEMMDescr_t>;

// Returns whether the caller has given the buffer, and not just asked for its size.
bool hasBuffer(size_t* size, const void* buffer) {
  if (!buffer) giveBufferSize(size);
  requireResources(onHost(size) >= kBufferBytes);
  return buffer != nullptr;
}

// The arguments that every step takes.
struct SparseProductArguments {
  SparseContext context;
  SparseMatrix a, b, c;
  cusparseSpMatDescr_t result;
  std::shared_ptr<ProductProgress> progress;

  SparseProductArguments(cusparseHandle_t handle, cusparseOperation_t opA, cusparseOperation_t opB,
                         cusparseConstSpMatDescr_t A, cusparseConstSpMatDescr_t B,
                         cusparseSpMatDescr_t C, cusparseSpGEMMAlg_t algorithm,
                         cusparseSpGEMMDescr_t descr)
      : context(contextOf(handle)),
        a(operand(A)),
        b(operand(B)),
        c(operand(C)),
        result(C),
        progress(Descriptors::get(descr)) {
    require(std::max(opA, opB) <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE &&
            algorithm <= CUSPARSE_SPGEMM_ALG3);
    requireSupported(std::max(opA, opB) == CUSPARSE_OPERATION_NON_TRANSPOSE);
    for (const SparseMatrix& each : {a, b, c})
      requireSupported(each.isIn(CUSPARSE_FORMAT_CSR) && each.type == c.type &&
                       each.indexType == c.indexType);
    require(a.rows == c.rows && a.columns == b.rows && b.columns == c.columns);
  }

  const SparseProductArguments& scaledBy(const void* alpha, const void* beta,
                                         cudaDataType computeType) const {
    require(alpha && beta);
    requireSupported(computeType == c.type && c.type != CUDA_R_8I && c.type != CUDA_R_32I);
    return *this;
  }

  void countTerms() const {
    runAndWait(context.stream, [&](Run& run) {
      const CsrRows left(run, a), right(run, b);
      progress->work = {};
      for (int64_t i = 0; i < a.rows; ++i) {
        const ProductCost row = workOfRow(left, right, i);
        progress->work.terms += row.terms;
        progress->work.leastEntries += row.leastEntries;
      }
    });
  }

  // Also tells C's descriptor how many entries there are.
  std::shared_ptr<const SparseProduct> multiply(bool hasValues) const {
    const auto product = std::make_shared<SparseProduct>();
    // The product is kept here, and then in C. Both must fit in the device's memory.
    size_t free = 0, total = 0;
    require(HOSTWARP_RUNTIME(cudaMemGetInfo)(&free, &total) == cudaSuccess,
            kStatuses.executionFailed);
    const int64_t limit =
        std::min<int64_t>(total / 2 / (sizeof(int64_t) + bytesOf(c.type)),
                          c.indexType == CUSPARSE_INDEX_64I ? INT64_MAX : INT32_MAX - 1);
    requireResources(progress->work.leastEntries <= limit);
    withArithmeticFor(c.type, [&]<class T>(T) {
      runAndWait(context.stream,
                 [&](Run& run) { *product = multiplyRows<T>(run, a, b, hasValues, limit); });
    });
    SparseMatrices::get(result)->count = product->count;
    return product;
  }

  // An earlier step must have made it, of the same operands.
  std::shared_ptr<const SparseProduct> earlier(
      const std::shared_ptr<const SparseProduct>& product) const {
    require(product && product->rows == c.rows);
    withArithmeticFor(c.type, [&]<class T>(T) { require(product->type == kDataType<T>); });
    return product;
  }
};

}  // namespace

HOSTWARP_DEFINE(cusparseSpGEMM_createDescr, createIn<Descriptors, cusparseSpGEMMDescr_t>);
HOSTWARP_DEFINE(cusparseSpGEMM_destroyDescr, destroyIn<Descriptors, cusparseSpGEMMDescr_t>);

HOSTWARP_FUNCTION(cusparseSpGEMM_getNumProducts, cusparseSpGEMMDescr_t descr, int64_t* terms) {
  onHost(terms) = Descriptors::get(descr)->work.terms;
}

#define HOSTWARP_PATTERNS                                                               \
  cusparseHandle_t handle, cusparseOperation_t opA, cusparseOperation_t opB,            \
      cusparseConstSpMatDescr_t A, cusparseConstSpMatDescr_t B, cusparseSpMatDescr_t C, \
      cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t descr
#define HOSTWARP_MATRICES                                                                       \
  cusparseHandle_t handle, cusparseOperation_t opA, cusparseOperation_t opB, const void *alpha, \
      cusparseConstSpMatDescr_t A, cusparseConstSpMatDescr_t B, const void *beta,               \
      cusparseSpMatDescr_t C, cudaDataType computeType, cusparseSpGEMMAlg_t algorithm,          \
      cusparseSpGEMMDescr_t descr
#define HOSTWARP_OPERANDS SparseProductArguments(handle, opA, opB, A, B, C, algorithm, descr)

namespace {

void estimateWork(HOSTWARP_MATRICES, size_t* size, void* buffer) {
  const SparseProductArguments operands = HOSTWARP_OPERANDS.scaledBy(alpha, beta, computeType);
  if (hasBuffer(size, buffer)) operands.countTerms();
}

void estimateMemory(HOSTWARP_MATRICES, float fraction, size_t* size, void* buffer,
                    size_t* laterSize) {
  HOSTWARP_OPERANDS.scaledBy(alpha, beta, computeType);
  require(algorithm != CUSPARSE_SPGEMM_ALG3 || (fraction > 0 && fraction <= 1));
  if (hasBuffer(size, buffer)) giveBufferSize(laterSize);
}

void compute(HOSTWARP_MATRICES, size_t* size, void* buffer) {
  const SparseProductArguments operands = HOSTWARP_OPERANDS.scaledBy(alpha, beta, computeType);
  // Those two are for the reuse functions.
  require(algorithm != CUSPARSE_SPGEMM_CSR_ALG_DETERMINITIC &&
              algorithm != CUSPARSE_SPGEMM_CSR_ALG_NONDETERMINITIC,
          kStatuses.internalError);
  if (hasBuffer(size, buffer)) operands.progress->product = operands.multiply(true);
}

template <bool kReuses>
void giveValues(HOSTWARP_MATRICES) {
  const SparseProductArguments operands = HOSTWARP_OPERANDS.scaledBy(alpha, beta, computeType);
  const auto product =
      operands.earlier(kReuses ? operands.progress->pattern : operands.progress->product);
  const SparseScalar first(operands.context, alpha, computeType),
      second(operands.context, beta, computeType);
  withArithmeticFor(computeType, [&]<class T>(T) {
    submit(operands.context.stream, [=, a = operands.a, b = operands.b, c = operands.c](Run& run) {
      auto store = [&](const SparseProduct& values) {
        storeValues(run, values, first.get<T>(run), second.get<T>(run), c);
      };
      if (kReuses) return store(multiplyRows<T>(run, a, b, true, product->count));
      storePattern(run, *product, c);
      store(*product);
    });
  });
}

void estimateWorkForReuse(HOSTWARP_PATTERNS, size_t* size, void* buffer) {
  const SparseProductArguments operands = HOSTWARP_OPERANDS;
  if (hasBuffer(size, buffer)) operands.countTerms();
}

void countForReuse(HOSTWARP_PATTERNS, size_t* size2, void* buffer2, size_t* size3, void* buffer3,
                   size_t* size4, void* buffer4) {
  const SparseProductArguments operands = HOSTWARP_OPERANDS;
  const bool given[] = {hasBuffer(size2, buffer2), hasBuffer(size3, buffer3),
                        hasBuffer(size4, buffer4)};
  if (std::ranges::min(given)) operands.progress->pattern = operands.multiply(false);
}

void copyForReuse(HOSTWARP_PATTERNS, size_t* size, void* buffer) {
  const SparseProductArguments operands = HOSTWARP_OPERANDS;
  if (!hasBuffer(size, buffer)) return;
  submit(operands.context.stream, [pattern = operands.earlier(operands.progress->pattern),
                                   c = operands.c](Run& run) { storePattern(run, *pattern, c); });
}

}  // namespace

HOSTWARP_DEFINE(cusparseSpGEMM_workEstimation, estimateWork);
HOSTWARP_DEFINE(cusparseSpGEMM_estimateMemory, estimateMemory);
HOSTWARP_DEFINE(cusparseSpGEMM_compute, compute);
HOSTWARP_DEFINE(cusparseSpGEMM_copy, giveValues<false>);
HOSTWARP_DEFINE(cusparseSpGEMMreuse_workEstimation, estimateWorkForReuse);
HOSTWARP_DEFINE(cusparseSpGEMMreuse_nnz, countForReuse);
HOSTWARP_DEFINE(cusparseSpGEMMreuse_copy, copyForReuse);
HOSTWARP_DEFINE(cusparseSpGEMMreuse_compute, giveValues<true>);

}  // namespace hostwarp::libraries::cusparse
