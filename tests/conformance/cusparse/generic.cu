// The generic API against dense arithmetic, over formats, index types, operations and layouts.
// libs: -lcusparse
// flags: -DDISABLE_CUSPARSE_DEPRECATED
#include "sparse_check.h"

constexpr auto kByColumn = CUSPARSE_ORDER_COL, kByRow = CUSPARSE_ORDER_ROW;
constexpr auto kZero = CUSPARSE_INDEX_BASE_ZERO, kOne = CUSPARSE_INDEX_BASE_ONE;

struct Form {
  const char* name;
  cusparseFormat_t format;
  cusparseIndexType_t index;
  cusparseIndexBase_t base;
};
constexpr Form kCsr{"CSR", CUSPARSE_FORMAT_CSR, i32, kZero};
constexpr Form kForms[] = {kCsr,
                           {"CSR, 64 bits, from 1", CUSPARSE_FORMAT_CSR, i64, kOne},
                           {"CSC", CUSPARSE_FORMAT_CSC, i32, kOne},
                           {"COO", CUSPARSE_FORMAT_COO, i64, kZero}};

DevicePointer upload_indices(const std::vector<int>& indices, cusparseIndexType_t index) {
  return index == i32 ? upload(indices)
                      : upload(std::vector<int64_t>(indices.begin(), indices.end()));
}

cusparseSpMatDescr_t describe(const Form& form, int rows, int columns, int count, void* major,
                              void* minor, void* values) {
  cusparseSpMatDescr_t A;
  if (form.format == CUSPARSE_FORMAT_COO) {
    MUST(cusparseCreateCoo(&A, rows, columns, count, major, minor, values, form.index, form.base,
                           type.id));
  } else {
    const auto create = form.format == CUSPARSE_FORMAT_CSR ? cusparseCreateCsr : cusparseCreateCsc;
    MUST(create(&A, rows, columns, count, major, minor, values, form.index, form.index, form.base,
                type.id));
  }
  return A;
}

cusparseSpMatDescr_t sparse(const Form& form, const Matrix& a) {
  const Entries entries(form.format == CUSPARSE_FORMAT_CSC ? transposed(a) : a, form.base);
  const auto& major = form.format == CUSPARSE_FORMAT_COO ? entries.rows : entries.offsets;
  return describe(form, a.rows, a.columns, entries.values.rows, upload_indices(major, form.index),
                  upload_indices(entries.columns, form.index), DeviceMatrix(type, entries.values));
}

// A dense matrix, and its first column as a vector.
struct Dense {
  cusparseOrder_t order;
  DeviceMatrix memory;
  cusparseDnMatDescr_t matrix;
  cusparseDnVecDescr_t vector;

  explicit Dense(const Matrix& a, cusparseOrder_t order = kByColumn)
      : order(order), memory(type, applied(order == kByRow, a)) {
    MUST(cusparseCreateDnMat(&matrix, a.rows, a.columns, memory.ld, memory, type.id, order));
    MUST(cusparseCreateDnVec(&vector, a.rows, memory, type.id));
  }
  Matrix get() const { return applied(order == kByRow, memory.get()); }
};

Matrix to_dense(cusparseSpMatDescr_t A, cusparseOrder_t order = kByColumn) {
  int64_t rows, columns, count;
  MUST(cusparseSpMatGetSize(A, &rows, &columns, &count));
  const Dense result(type.random(rows, columns), order);
  WITH_BUFFER(SparseToDense, A, result.matrix, CUSPARSE_SPARSETODENSE_ALG_DEFAULT);
  return result.get();
}

std::vector<cusparseOperation_t> operations() {
  if (!type.is_complex) return {kPlain, CUSPARSE_OPERATION_TRANSPOSE};
  return {kPlain, CUSPARSE_OPERATION_TRANSPOSE, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE};
}

void products(const Form& form, int m, int k, int n) {
  const Scalar alpha(2, -1), beta(0.5, 1);
  const Matrix a = random_sparse(m, k);
  const auto A = sparse(form, a);
  std::vector<bool> vectors, matrices;
  for (auto operation : operations()) {
    const Matrix left = applied(operation, a);
    const Matrix b = type.random(left.columns, n), c = type.random(left.rows, n);
    const Matrix expected = alpha.value * (left * b) + beta.value * c;
    const Dense x(b), y(c);
    WITH_BUFFER(SpMV, operation, alpha, A, x.vector, beta, y.vector, type.id,
                CUSPARSE_SPMV_ALG_DEFAULT);
    vectors.push_back(same(part(y.get(), c.rows, 1), part(expected, c.rows, 1)));
    for (auto order : {kByColumn, kByRow}) {
      for (auto second : operations()) {
        const Dense B(applied(second, b), order), C(c, order);
        WITH_BUFFER(SpMM, operation, second, alpha, A, B.matrix, beta, C.matrix, type.id,
                    CUSPARSE_SPMM_ALG_DEFAULT);
        matrices.push_back(same(C.get(), expected));
      }
    }
  }
  report(std::string("SpMV, SpMM ") + form.name, vectors, matrices);
}

void block_products() {
  const Scalar alpha(2, -1), beta(0);
  const Entries pattern(random_sparse(4, 5));
  const Matrix blocks = type.random(4, pattern.values.rows), b = type.random(10, 3);
  Matrix a(8, 10);
  for (int k = 0; k < blocks.columns; ++k)
    for (int e = 0; e < 4; ++e)
      a(2 * pattern.rows[k] + e / 2, 2 * pattern.columns[k] + e % 2) = blocks(e, k);
  cusparseSpMatDescr_t A;
  MUST(cusparseCreateBsr(&A, 4, 5, blocks.columns, 2, 2, upload(pattern.offsets),
                         upload(pattern.columns), DeviceMatrix(type, blocks, 0), i32, i32, kZero,
                         type.id, kByRow));
  const Dense B(b), C(Matrix(8, 3));
  WITH_BUFFER(SpMM, kPlain, kPlain, alpha, A, B.matrix, beta, C.matrix, type.id,
              CUSPARSE_SPMM_ALG_DEFAULT);
  report("SpMM BSR", same(C.get(), alpha.value * (a * b)));
}

// Slices of two rows, whose short rows are padded with the index -1, and blocks of 2 x 2.
void padded_products() {
  const Scalar one(1), zero(0);
  const Matrix values = type.random(6, 1), b = type.random(4, 2);
  const std::vector<int> columns{0, 1, 3, -1, 2, -1};
  const Dense B(b), C(Matrix(4, 2)), y(Matrix(3, 1));
  Matrix sliced(3, 4);
  for (int k : {0, 1, 2, 4}) sliced(k < 4 ? k % 2 : 2, columns[k]) = values(k, 0);
  cusparseSpMatDescr_t A;
  MUST(cusparseCreateSlicedEll(&A, 3, 4, 4, 6, 2, upload<int>({0, 4, 6}), upload(columns),
                               DeviceMatrix(type, values), i32, i32, kZero, type.id));
  WITH_BUFFER(SpMV, kPlain, one, A, B.vector, zero, y.vector, type.id, CUSPARSE_SPMV_ALG_DEFAULT);
  report("SpMV sliced ELL", same(y.get(), sliced * part(b, 4, 1)));
  if (type.is_complex) return;
  const Matrix blocked = type.random(4, 4);
  MUST(cusparseCreateBlockedEll(&A, 4, 4, 2, 4, upload<int>({0, 1, 0, 1}),
                                DeviceMatrix(type, transposed(blocked), 0), i32, kZero, type.id));
  WITH_BUFFER(SpMM, kPlain, kPlain, one, A, B.matrix, zero, C.matrix, type.id,
              CUSPARSE_SPMM_ALG_DEFAULT);
  report("SpMM blocked ELL", same(C.get(), blocked * b));

  const Dense dense(blocked, kByRow);
  const DeviceMatrix kept(type, Matrix(2, 4), 0);
  const DevicePointer buffer = device_bytes(1 << 16);
  MUST(cusparseCreateBlockedEll(&A, 4, 4, 2, 2, upload<int>({1, 0}), kept, i32, kZero, type.id));
  for (auto step : {cusparseDenseToSparse_analysis, cusparseDenseToSparse_convert})
    MUST(step(handle, dense.matrix, A, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer));
  report("dense to blocked ELL", same(kept.get(), tabulate(2, 4, [&](int j, int i) {
                                        return blocked(i, i < 2 ? j + 2 : j);
                                      })));
}

// Small whole numbers, as 8-bit integers and as 16-bit floats, summed in a wider type.
void narrow_products() {
  const Entries entries(tabulate(3, 3, [](int i, int j) { return i <= j; }));
  auto product = [&](auto two, auto three, cudaDataType narrow, auto alpha, cudaDataType wide) {
    const decltype(alpha) beta = 0;
    decltype(alpha)* sums = device_bytes(12);
    cusparseSpMatDescr_t A;
    cusparseDnVecDescr_t x, y;
    MUST(cusparseCreateCsr(&A, 3, 3, 6, upload(entries.offsets), upload(entries.columns),
                           upload(std::vector(6, two)), i32, i32, kZero, narrow));
    MUST(cusparseCreateDnVec(&x, 3, upload(std::vector(3, three)), narrow));
    MUST(cusparseCreateDnVec(&y, 3, sums, wide));
    WITH_BUFFER(SpMV, kPlain, &alpha, A, x, &beta, y, wide, CUSPARSE_SPMV_ALG_DEFAULT);
    show("SpMV of narrow types", download(sums, 3));
  };
  product(int8_t{2}, int8_t{-3}, CUDA_R_8I, 5000001, CUDA_R_32I);
  product(uint16_t{0x4000}, uint16_t{0x4200}, CUDA_R_16F, 0.5f, CUDA_R_32F);
  product(uint16_t{0x4000}, uint16_t{0x4040}, CUDA_R_16BF, 0.5f, CUDA_R_32F);
}

void batched_product() {
  const Scalar one(1), zero(0);
  const Matrix a = random_sparse(5, 4), b = type.random(4, 6);
  const Dense B(b), C(Matrix(5, 6));
  cusparseDnMatDescr_t Bs, Cs;
  MUST(cusparseCreateDnMat(&Bs, 4, 2, B.memory.ld, B.memory, type.id, kByColumn));
  MUST(cusparseCreateDnMat(&Cs, 5, 2, C.memory.ld, C.memory, type.id, kByColumn));
  MUST(cusparseDnMatSetStridedBatch(Bs, 3, 2 * B.memory.ld));
  MUST(cusparseDnMatSetStridedBatch(Cs, 3, 2 * C.memory.ld));
  const auto A = sparse(kCsr, a);
  MUST(cusparseCsrSetStridedBatch(A, 3, 0, 0));
  WITH_BUFFER(SpMM, kPlain, kPlain, one, A, Bs, zero, Cs, type.id, CUSPARSE_SPMM_ALG_DEFAULT);
  report("SpMM in batches", same(C.get(), a * b));
}

void triangular_solves(const Form& form) {
  const int n = 9;
  const Scalar alpha(2, 1);
  const Matrix a = random_sparse(n, n) + 8.0 * identity(n), b = type.random(n, 3);
  std::vector<bool> facts;
  for (auto operation : operations()) {
    for (int variant = 0; variant < 4; ++variant) {
      auto fill = static_cast<cusparseFillMode_t>(variant % 2);
      auto unit = static_cast<cusparseDiagType_t>(variant / 2);
      const auto A = sparse(form, a);
      MUST(cusparseSpMatSetAttribute(A, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
      MUST(cusparseSpMatSetAttribute(A, CUSPARSE_SPMAT_DIAG_TYPE, &unit, sizeof unit));
      const Matrix left = applied(operation, triangle(a, !fill, unit));
      const auto order = unit ? kByRow : kByColumn;
      const auto second = static_cast<cusparseOperation_t>(fill);
      const Dense x(b), y(b), B(applied(second, b), order), C(Matrix(n, 3), order);
      cusparseSpSVDescr_t one;
      cusparseSpSMDescr_t many;
      MUST(cusparseSpSV_createDescr(&one));
      MUST(cusparseSpSM_createDescr(&many));
#define SOLVE(name, ...)                                                     \
  MUST(cusparse##name##_bufferSize(handle, __VA_ARGS__, &bytes));            \
  MUST(cusparse##name##_analysis(handle, __VA_ARGS__, device_bytes(bytes))); \
  MUST(cusparse##name##_solve(handle, __VA_ARGS__))
      SOLVE(SpSV, operation, alpha, A, x.vector, y.vector, type.id, CUSPARSE_SPSV_ALG_DEFAULT, one);
      SOLVE(SpSM, operation, second, alpha, A, B.matrix, C.matrix, type.id,
            CUSPARSE_SPSM_ALG_DEFAULT, many);
      facts.push_back(same(left * C.get(), alpha.value * b) &&
                      same(part(y.get(), n, 1), part(C.get(), n, 1)));
      MUST(cusparseSpSV_destroyDescr(one));
      MUST(cusparseSpSM_destroyDescr(many));
    }
  }
  report(std::string("SpSV, SpSM ") + form.name, facts);
}

void in_graph(const std::function<void()>& calls, const std::function<void()>& before_launch) {
  const cudaStream_t stream = new_stream(cudaStreamDefault);
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  MUST(cusparseSetStream(handle, stream));
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  calls();
  MUST(cudaStreamEndCapture(stream, &graph));
  MUST(cusparseSetStream(handle, nullptr));
  MUST(cudaGraphInstantiate(&executable, graph));
  before_launch();
  MUST(cudaGraphLaunch(executable, stream));
  MUST(cudaStreamSynchronize(stream));
}

// A solve uses the values that the analysis saw, until it is told of new ones. A graph can hold it.
void updated_solves() {
  const Scalar one(1);
  const Matrix a = triangle(random_sparse(5, 5), true) + 4.0 * identity(5), b = type.random(5, 1);
  const auto A = sparse(kCsr, a);
  const Dense x(b), y(b);
  cusparseSpSVDescr_t solver;
  MUST(cusparseSpSV_createDescr(&solver));
#define SYSTEM \
  handle, kPlain, one, A, x.vector, y.vector, type.id, CUSPARSE_SPSV_ALG_DEFAULT, solver
  const int too_early = cusparseSpSV_solve(SYSTEM);
  MUST(cusparseSpSV_bufferSize(SYSTEM, &bytes));
  MUST(cusparseSpSV_analysis(SYSTEM, device_bytes(bytes)));
  const DeviceMatrix doubled(type, Entries(2.0 * a).values),
      ones(type, tabulate(5, 1, [](int, int) { return 1; }));
  void* values;
  MUST(cusparseSpMatGetValues(A, &values));
  MUST(cudaMemcpy(values, doubled, doubled.rows * type.bytes(), cudaMemcpyDeviceToDevice));
  MUST(cusparseSpSV_solve(SYSTEM));
  const Matrix stale = y.get();
  MUST(cusparseSpSV_updateMatrix(handle, solver, values, CUSPARSE_SPSV_UPDATE_GENERAL));
  MUST(cusparseSpSV_solve(SYSTEM));
  const Matrix fresh = y.get();
  MUST(cusparseSpSV_updateMatrix(handle, solver, ones, CUSPARSE_SPSV_UPDATE_DIAGONAL));
  MUST(cudaDeviceSynchronize());

  bool has_waited;
  in_graph([&] { MUST(cusparseSpSV_solve(SYSTEM)); }, [&] { has_waited = same(y.get(), fresh); });
  report("SpSV_updateMatrix", too_early, same(a * stale, b), same(2.0 * a * fresh, b), has_waited,
         same(triangle(2.0 * a, true, true) * y.get(), b));
}

// Gives a result the arrays that its count of entries calls for.
int64_t make_room(const Form& form, cusparseSpMatDescr_t A, void* offsets) {
  int64_t rows, columns, count;
  MUST(cusparseSpMatGetSize(A, &rows, &columns, &count));
  const bool is_coo = form.format == CUSPARSE_FORMAT_COO;
  const auto set = is_coo                               ? cusparseCooSetPointers
                   : form.format == CUSPARSE_FORMAT_CSR ? cusparseCsrSetPointers
                                                        : cusparseCscSetPointers;
  MUST(set(A, is_coo ? device_bytes(8 * count).address : offsets, device_bytes(8 * count),
           device_bytes(type.bytes() * count)));
  return count;
}

void conversions(const Form& form) {
  const Matrix a = random_sparse(6, 9);
  for (auto order : {kByColumn, kByRow}) {
    const Dense dense(a, order);
    void* offsets = form.format == CUSPARSE_FORMAT_COO ? nullptr : device_bytes(8 * 10).address;
    const auto A = describe(form, 6, 9, 0, offsets, nullptr, nullptr);
    const auto kDefault = CUSPARSE_DENSETOSPARSE_ALG_DEFAULT;
    MUST(cusparseDenseToSparse_bufferSize(handle, dense.matrix, A, kDefault, &bytes));
    const DevicePointer buffer = device_bytes(bytes);
    MUST(cusparseDenseToSparse_analysis(handle, dense.matrix, A, kDefault, buffer));
    const int64_t count = make_room(form, A, offsets);
    MUST(cusparseDenseToSparse_convert(handle, dense.matrix, A, kDefault, buffer));
    report(std::string("dense and back ") + form.name, count, same(to_dense(A, order), a),
           same(to_dense(sparse(form, a), order), a));
  }
}

void sparse_product(const Form& form, int m, int k, int n) {
  const Scalar alpha(2, 1), zero(0);
  const Matrix a = random_sparse(m, k, 5), b = random_sparse(k, n, 7);
  const DevicePointer offsets = device_bytes(8 * (m + 1));
  const auto A = sparse(form, a), B = sparse(form, b),
             C = describe(form, m, n, 0, offsets, nullptr, nullptr);
  cusparseSpGEMMDescr_t product;
  MUST(cusparseSpGEMM_createDescr(&product));
#define OPERANDS \
  handle, kPlain, kPlain, alpha, A, B, zero, C, type.id, CUSPARSE_SPGEMM_DEFAULT, product
  for (auto step : {cusparseSpGEMM_workEstimation, cusparseSpGEMM_compute}) {
    MUST(step(OPERANDS, &bytes, nullptr));
    MUST(step(OPERANDS, &bytes, device_bytes(bytes)));
  }
  const int64_t count = make_room(form, C, offsets);
  MUST(cusparseSpGEMM_copy(OPERANDS));
  MUST(cusparseSpGEMM_destroyDescr(product));
  report(std::string("SpGEMM ") + form.name, count, same(to_dense(C), alpha.value * (a * b)));
}

// The pattern is worked out once, and serves for new values.
void reused_product() {
  const Scalar alpha(2, 1), zero(0);
  const Matrix a = random_sparse(6, 8), b = random_sparse(8, 5);
  const DevicePointer offsets = device_bytes(4 * 7);
  const auto A = sparse(kCsr, a), B = sparse(kCsr, b),
             C = describe(kCsr, 6, 5, 0, offsets, nullptr, nullptr);
  cusparseSpGEMMDescr_t product;
  MUST(cusparseSpGEMM_createDescr(&product));
  size_t second, third;
#define PATTERNS handle, kPlain, kPlain, A, B, C, CUSPARSE_SPGEMM_DEFAULT, product
  MUST(cusparseSpGEMMreuse_workEstimation(PATTERNS, &bytes, nullptr));
  MUST(cusparseSpGEMMreuse_workEstimation(PATTERNS, &bytes, device_bytes(bytes)));
  MUST(cusparseSpGEMMreuse_nnz(PATTERNS, &bytes, nullptr, &second, nullptr, &third, nullptr));
  MUST(cusparseSpGEMMreuse_nnz(PATTERNS, &bytes, device_bytes(bytes), &second, device_bytes(second),
                               &third, device_bytes(third)));
  const int64_t count = make_room(kCsr, C, offsets);
  MUST(cusparseSpGEMMreuse_copy(PATTERNS, &bytes, nullptr));
  MUST(cusparseSpGEMMreuse_copy(PATTERNS, &bytes, device_bytes(bytes)));
  MUST(cusparseSpGEMMreuse_compute(OPERANDS));
  MUST(cusparseSpMatSetValues(A, DeviceMatrix(type, Entries(3.0 * a).values)));
  const Matrix first = to_dense(C);
  MUST(cusparseSpGEMMreuse_compute(OPERANDS));
  report("SpGEMMreuse", count, same(first, alpha.value * (a * b)), same(to_dense(C), 3.0 * first));
}

void sampled_product() {
  const Scalar alpha(2, 1), beta(-1, 0.5);
  const Matrix a = type.random(6, 4), b = type.random(4, 7), c = random_sparse(6, 7);
  const Matrix full = alpha.value * (a * b) + beta.value * c;
  const Dense A(a, kByRow), B(transposed(b));
  const auto C = sparse(kCsr, c);
  WITH_BUFFER(SDDMM, kPlain, CUSPARSE_OPERATION_TRANSPOSE, alpha, A.matrix, B.matrix, beta, C,
              type.id, CUSPARSE_SDDMM_ALG_DEFAULT);
  report("SDDMM", same(to_dense(C), tabulate(6, 7, [&](int i, int j) {
                         return c(i, j) == 0.0 ? 0 : full(i, j);
                       })));
}

void vectors() {
  const Scalar alpha(2, 1), beta(-1, 0.5);
  const Matrix x = transposed(random_sparse(1, 11)), y = type.random(11, 1);
  const Entries entries(x, 1);
  const DeviceMatrix values(type, entries.values), result(type, Matrix(1, 1));
  cusparseSpVecDescr_t X;
  MUST(cusparseCreateSpVec(&X, 11, values.rows, upload(entries.rows), values, i32, kOne, type.id));
  const Dense Y(y), scattered(Matrix(11, 1));
  const auto operation = type.is_complex ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE : kPlain;
  char sum[16];
  WITH_BUFFER(SpVV, operation, X, Y.vector, sum, type.id);
  char later[16];
  const DevicePointer buffer = device_bytes(bytes);
  in_graph([&] { MUST(cusparseSpVV(handle, operation, X, Y.vector, later, type.id, buffer)); },
           [&] { std::memset(later, 0, sizeof later); });
  report("SpVV from a graph to the host", type.unpack(later) == type.unpack(sum));
  MUST(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_DEVICE));
  WITH_BUFFER(SpVV, kPlain, X, Y.vector, result, type.id);
  MUST(cusparseAxpby(handle, upload(alpha.packed), X, upload(beta.packed), Y.vector));
  MUST(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST));
  report("SpVV", same(result.get(), transposed(x) * y),
         same(type.unpack(sum) * identity(1), adjoint(x) * y));
  report("Axpby", same(Y.get(), alpha.value * x + beta.value * y));
  if (!type.is_complex) {
    const Dense turned(y);
    MUST(cusparseRot(handle, alpha, beta, X, turned.vector));
    report("Rot", same(turned.get(), tabulate(11, 1, [&](int i, int) {
                         return x(i, 0) == 0.0 ? y(i, 0)
                                               : alpha.value * y(i, 0) - beta.value * x(i, 0);
                       })));
  }
  MUST(cusparseGather(handle, Y.vector, X));
  MUST(cusparseScatter(handle, X, scattered.vector));
  const Matrix sums = Y.get();
  report("Gather, Scatter", same(scattered.get(), tabulate(11, 1, [&](int i, int) {
                                   return x(i, 0) == 0.0 ? 0 : sums(i, 0);
                                 })));
}

int main() {
  for_each_type([] {
    for (const Form& form : kForms) {
      products(form, 7, 5, 3);
      conversions(form);
      if (form.format != CUSPARSE_FORMAT_CSC) triangular_solves(form);
      if (form.format == CUSPARSE_FORMAT_CSR) sparse_product(form, 6, 8, 9);
    }
    block_products(), padded_products(), batched_product(), sampled_product(), reused_product(),
        vectors();
    updated_solves();
    if (type.id != CUDA_R_64F) return;
    narrow_products();
    // Large enough to be cut into tiles.
    products(kCsr, 700, 300, 2), sparse_product(kCsr, 600, 90, 150);
  });
}
