// The status of cuSPARSE's functions when one argument is bad.
// libs: -lcusparse
// flags: -DDISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>

#include "argument_sweep.h"

#define SWEEP(name, ...) sweep(#name, cusparse##name, {__VA_ARGS__})

constexpr int n = 4, nnz = 10, kSlot = 64;
constexpr auto kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr auto kZero = CUSPARSE_INDEX_BASE_ZERO;
constexpr auto kByRow = CUSPARSE_DIRECTION_ROW;
constexpr auto i32 = CUSPARSE_INDEX_32I;
constexpr auto f64 = CUDA_R_64F;
constexpr int kDefault = 0;  // Every default algorithm.
const double one = 1;

ArgumentSweep sweep;
cusparseHandle_t handle;
cusparseMatDescr_t general;
int *offsets, *columns, *rows, *out_offsets, *out_indices, *order;
double *values, *x, *y, *z, *u, *v, *w;
void* buffer;
size_t bytes;

// A tridiagonal matrix. The arrays go on harmlessly, for calls that are told of more.
void restore() {
  std::vector<int> indices(6 * kSlot);
  const int first_offsets[] = {0, 2, 5, 8}, all_columns[] = {0, 1, 0, 1, 2, 1, 2, 3, 2, 3};
  const int all_rows[] = {0, 0, 1, 1, 1, 2, 2, 2, 3, 3};
  for (int i = 0; i < kSlot; ++i) {
    indices[i] = i < n ? first_offsets[i] : nnz;
    indices[kSlot + i] = i < nnz ? all_columns[i] : 3;
    indices[2 * kSlot + i] = i < nnz ? all_rows[i] : 3;
    indices[5 * kSlot + i] = i;
  }
  std::vector<double> numbers(7 * kSlot);
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = i % 3 ? 1 : 9;
  MUST(cudaMemcpy(offsets, indices.data(), indices.size() * 4, cudaMemcpyHostToDevice));
  MUST(cudaMemcpy(values, numbers.data(), numbers.size() * 8, cudaMemcpyHostToDevice));
}

void descriptors() {
  cusparseSpMatDescr_t sparse;
  cusparseDnMatDescr_t dense;
  cusparseSpVecDescr_t sparse_vector;
  cusparseDnVecDescr_t vector;
  auto fill = CUSPARSE_FILL_MODE_UPPER;
  int64_t size;
  int number;
  SWEEP(GetVersion, handle, &number);
  SWEEP(SetPointerMode, handle, CUSPARSE_POINTER_MODE_HOST);
  SWEEP(SetMatType, general, CUSPARSE_MATRIX_TYPE_GENERAL);
  SWEEP(SetMatFillMode, general, CUSPARSE_FILL_MODE_LOWER);
  SWEEP(SetMatDiagType, general, CUSPARSE_DIAG_TYPE_NON_UNIT);
  SWEEP(SetMatIndexBase, general, kZero);
  SWEEP(CreateDnVec, &vector, n, x, f64);
  SWEEP(DnVecSetValues, vector, x);
  SWEEP(CreateSpVec, &sparse_vector, n, 2, columns, x, i32, kZero, f64);
  SWEEP(SpVecSetValues, sparse_vector, x);
  SWEEP(CreateDnMat, &dense, n, 2, 2, x, f64, CUSPARSE_ORDER_ROW);
  SWEEP(CreateDnMat, &dense, n, 2, n, x, f64, CUSPARSE_ORDER_COL);
  SWEEP(DnMatSetValues, dense, x);
  SWEEP(DnMatSetStridedBatch, dense, 2, 2 * n);
  SWEEP(CreateBsr, &sparse, n, n, nnz, 2, 2, offsets, columns, values, i32, i32, kZero, f64,
        CUSPARSE_ORDER_ROW);
  SWEEP(BsrSetStridedBatch, sparse, 2, n + 1, nnz, 4 * nnz);
  SWEEP(CreateCoo, &sparse, n, n, 14, rows, columns, values, i32, kZero, f64);
  SWEEP(CooSetPointers, sparse, rows, columns, values);
  SWEEP(CooSetStridedBatch, sparse, 2, 14);
  SWEEP(CsrSetPointers, sparse, offsets, columns, values);
  SWEEP(CreateCsc, &sparse, n, n, 14, offsets, columns, values, i32, i32, kZero, f64);
  SWEEP(CscSetPointers, sparse, offsets, columns, values);
  SWEEP(CreateCsr, &sparse, n, n, 0, offsets, columns, values, i32, i32, kZero, f64);
  SWEEP(CreateCsr, &sparse, n, n, 14, offsets, columns, values, i32, i32, kZero, f64);
  SWEEP(CsrSetPointers, sparse, offsets, columns, values);
  SWEEP(CsrSetStridedBatch, sparse, 2, n + 1, 14);
  SWEEP(SpMatSetValues, sparse, values);
  SWEEP(SpMatGetSize, sparse, &size, &size, &size);
  SWEEP(SpMatSetAttribute, sparse, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill);
  SWEEP(SpMatGetAttribute, sparse, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill);
  SWEEP(DestroySpMat, sparse);
  SWEEP(DestroyDnMat, dense);
  SWEEP(DestroyDnVec, vector);
  SWEEP(DestroySpVec, sparse_vector);
}

void generic_functions() {
  cusparseSpMatDescr_t A, C;
  cusparseDnMatDescr_t X, Y;
  cusparseDnVecDescr_t in, out;
  cusparseSpVecDescr_t few;
  cusparseSpSVDescr_t vector_solver;
  cusparseSpSMDescr_t matrix_solver;
  cusparseSpGEMMDescr_t product;
  double result;
  MUST(cusparseCreateCsr(&A, n, n, nnz, offsets, columns, values, i32, i32, kZero, f64));
  MUST(cusparseCreateCsr(&C, n, n, 0, out_offsets, nullptr, nullptr, i32, i32, kZero, f64));
  MUST(cusparseCreateDnMat(&X, n, n, n, x, f64, CUSPARSE_ORDER_COL));
  MUST(cusparseCreateDnMat(&Y, n, n, n, y, f64, CUSPARSE_ORDER_COL));
  MUST(cusparseCreateDnVec(&in, n, x, f64));
  MUST(cusparseCreateDnVec(&out, n, y, f64));
  MUST(cusparseCreateSpVec(&few, n, 2, columns, values, i32, kZero, f64));
  MUST(cusparseSpSV_createDescr(&vector_solver));
  MUST(cusparseSpSM_createDescr(&matrix_solver));
  MUST(cusparseSpGEMM_createDescr(&product));
  SWEEP(Axpby, handle, &one, few, &one, out);
  SWEEP(Gather, handle, in, few);
  SWEEP(Scatter, handle, few, out);
  SWEEP(Rot, handle, &one, &one, few, out);
  SWEEP(SpVV_bufferSize, handle, kPlain, few, in, &result, f64, &bytes);
  SWEEP(SpVV, handle, kPlain, few, in, &result, f64, buffer);
  SWEEP(SpMV_bufferSize, handle, kPlain, &one, A, in, &one, out, f64, kDefault, &bytes);
  SWEEP(SpMV, handle, kPlain, &one, A, in, &one, out, f64, kDefault, buffer);
  SWEEP(SpMM_bufferSize, handle, kPlain, kPlain, &one, A, X, &one, Y, f64, kDefault, &bytes);
  SWEEP(SpMM, handle, kPlain, kPlain, &one, A, X, &one, Y, f64, kDefault, buffer);
  SWEEP(SDDMM_bufferSize, handle, kPlain, kPlain, &one, X, Y, &one, A, f64, kDefault, &bytes);
  SWEEP(SDDMM, handle, kPlain, kPlain, &one, X, Y, &one, A, f64, kDefault, buffer);
  SWEEP(SpSV_bufferSize, handle, kPlain, &one, A, in, out, f64, kDefault, vector_solver, &bytes);
  SWEEP(SpSV_analysis, handle, kPlain, &one, A, in, out, f64, kDefault, vector_solver,
        kept(buffer));
  SWEEP(SpSV_solve, handle, kPlain, &one, A, in, out, f64, kDefault, vector_solver);
  SWEEP(SpSM_bufferSize, handle, kPlain, kPlain, &one, A, X, Y, f64, kDefault, matrix_solver,
        &bytes);
  SWEEP(SpSM_analysis, handle, kPlain, kPlain, &one, A, X, Y, f64, kDefault, matrix_solver, buffer);
  SWEEP(SpSM_solve, handle, kPlain, kPlain, &one, A, X, Y, f64, kDefault, matrix_solver);
  SWEEP(SparseToDense_bufferSize, handle, A, Y, kDefault, &bytes);
  SWEEP(SparseToDense, handle, A, Y, kDefault, buffer);
  SWEEP(SpGEMM_workEstimation, handle, kPlain, kPlain, &one, A, A, &one, C, f64, kDefault, product,
        &bytes, kept(nullptr));
  SWEEP(DenseToSparse_bufferSize, handle, X, C, kDefault, &bytes);
  SWEEP(DenseToSparse_analysis, handle, X, C, kDefault, buffer);
}

void conversions() {
  int count;
  SWEEP(Xcoo2csr, nullable(handle), rows, nnz, kept(n), out_offsets, kZero);
  SWEEP(Xcsr2coo, nullable(handle), offsets, kept(nnz), n, out_indices, kZero);
  SWEEP(CreateIdentityPermutation, nullable(handle), nnz, order);
  SWEEP(Xcoosort_bufferSizeExt, nullable(handle), n, n, nnz, rows, columns, &bytes);
  SWEEP(XcoosortByRow, nullable(handle), n, n, nnz, rows, columns, order, nullable(buffer));
  SWEEP(Xcsrsort_bufferSizeExt, nullable(handle), n, n, nnz, offsets, columns, &bytes);
  SWEEP(Xcsrsort, nullable(handle), n, n, kept(nnz), general, offsets, columns, order, buffer);
  SWEEP(Csr2cscEx2_bufferSize, nullable(handle), n, n, nnz, values, offsets, columns, x,
        out_offsets, out_indices, f64, CUSPARSE_ACTION_NUMERIC, kZero, CUSPARSE_CSR2CSC_ALG1,
        &bytes);
  SWEEP(Csr2cscEx2, nullable(handle), kept(n), kept(n), kept(nnz), nullable(values), offsets,
        columns, x, out_offsets, out_indices, f64, CUSPARSE_ACTION_NUMERIC, kZero,
        CUSPARSE_CSR2CSC_ALG1, buffer);
  SWEEP(Dnnz, nullable(handle), kByRow, n, n, general, x, n, out_offsets, &count);
  SWEEP(Dnnz_compress, nullable(handle), n, general, values, offsets, out_indices, &count, 0.);
  SWEEP(Xcsr2bsrNnz, nullable(handle), kByRow, n, kept(n), general, offsets, columns, 2, general,
        out_offsets, &count);
  SWEEP(Dcsrgeam2_bufferSizeExt, nullable(handle), n, n, &one, general, nnz, values, offsets,
        columns, &one, general, nnz, values, offsets, columns, general, x, out_offsets, out_indices,
        &bytes);
  SWEEP(Xcsrgeam2Nnz, nullable(handle), n, kept(n), nullable(general), kept(nnz), offsets, columns,
        general, kept(nnz), offsets, columns, general, out_offsets, &count, buffer);
  SWEEP(Dcsrgeam2, nullable(handle), n, kept(n), nullable(&one), general, kept(nnz), values,
        offsets, columns, &one, general, kept(nnz), values, offsets, columns, general, x, offsets,
        out_indices, buffer);
  SWEEP(Dbsrmv, nullable(handle), kByRow, kPlain, n, kept(n), kept(nnz), &one, general, values,
        offsets, columns, 2, x, &one, y);
}

void solvers() {
  csrilu02Info_t lu;
  csric02Info_t cholesky;
  int number;
  const auto kPolicy = CUSPARSE_SOLVE_POLICY_USE_LEVEL;
  MUST(cusparseCreateCsrilu02Info(&lu));
  MUST(cusparseCreateCsric02Info(&cholesky));
  SWEEP(Dcsrilu02_bufferSize, nullable(handle), n, nnz, general, values, offsets, columns, lu,
        &number);
  SWEEP(Dcsrilu02_analysis, nullable(handle), kept(n), kept(nnz), general, values, offsets, columns,
        lu, kPolicy, buffer);
  SWEEP(Dcsrilu02, nullable(handle), kept(n), kept(nnz), general, values, offsets, columns, lu,
        kPolicy, buffer);
  SWEEP(Xcsrilu02_zeroPivot, nullable(handle), lu, &number);
  SWEEP(Dcsric02_bufferSize, nullable(handle), n, nnz, general, values, offsets, columns, cholesky,
        &number);
  SWEEP(Dcsric02_analysis, nullable(handle), kept(n), kept(nnz), general, values, offsets, columns,
        cholesky, kPolicy, buffer);
  SWEEP(Dcsric02, nullable(handle), kept(n), kept(nnz), general, values, offsets, columns, cholesky,
        kPolicy, buffer);
  SWEEP(Dgtsv2_bufferSizeExt, handle, 3, 2, x, y, z, u, 3, &bytes);
  SWEEP(Dgtsv2, nullable(handle), 3, 2, x, y, z, u, 3, buffer);
  SWEEP(Dgtsv2_nopivot, handle, 3, 2, x, y, z, u, 3, buffer);
  SWEEP(Dgtsv2StridedBatch_bufferSizeExt, nullable(handle), 3, x, y, z, u, 2, 3, &bytes);
  SWEEP(Dgtsv2StridedBatch, nullable(handle), 3, x, y, z, u, 2, 3, buffer);
  SWEEP(DgtsvInterleavedBatch_bufferSizeExt, handle, 0, 3, x, y, z, u, 2, &bytes);
  SWEEP(DgtsvInterleavedBatch, nullable(handle), 0, 3, x, y, z, u, 2, buffer);
  SWEEP(DgpsvInterleavedBatch, nullable(handle), kept(0), 3, v, x, y, z, w, u, kept(2), buffer);
}

int main() {
  MUST(cusparseCreate(&handle));
  MUST(cusparseCreateMatDescr(&general));
  offsets = device_zeros<int>(6 * kSlot);
  columns = offsets + kSlot, rows = columns + kSlot, out_offsets = rows + kSlot;
  out_indices = out_offsets + kSlot, order = out_indices + kSlot;
  values = device_zeros<double>(7 * kSlot);
  x = values + kSlot, y = x + kSlot, z = y + kSlot, u = z + kSlot, v = u + kSlot, w = v + kSlot;
  buffer = device_zeros<char>(1 << 22);
  sweep.prepare = restore;
  sweep.passes_null = true;
  descriptors();
  generic_functions();
  sweep.passes_null = false;  // The older functions check few pointers.
  conversions();
  solvers();
}
