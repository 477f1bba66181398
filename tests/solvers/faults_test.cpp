// Indices and pivots that point out of range give the device a fault, and never harm the process.
// What the GPU does with them is open, so these are not conformance cases.
#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <gtest/gtest.h>

#include <climits>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <random>
#include <vector>

namespace {

constexpr int n = 4, kEntries = 10;
constexpr double kOne = 1;
constexpr auto kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr auto kZero = CUSPARSE_INDEX_BASE_ZERO;
constexpr auto i32 = CUSPARSE_INDEX_32I;
constexpr auto f64 = CUDA_R_64F;

template <class T>
T* upload(const std::vector<T>& values) {
  void* address = nullptr;
  EXPECT_EQ(cudaMalloc(&address, values.size() * sizeof(T)), cudaSuccess);
  cudaMemcpy(address, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return static_cast<T*>(address);
}

double* numbers() { return upload(std::vector<double>(64, 1)); }
int* integers() { return upload(std::vector<int>(64)); }

// A fault lasts as long as the process, so the work runs in a child.
void expectOutcome(const std::function<void()>& work, cudaError_t expected) {
  auto child = [&] {
    work();
    _Exit(cudaDeviceSynchronize() != expected || testing::Test::HasFailure());
  };
  EXPECT_EXIT(child(), testing::ExitedWithCode(0),
              expected == cudaSuccess ? "^$" : "cus[a-z]+[A-Z]");
}

struct Pattern {
  std::vector<int> offsets{0, 2, 5, 8, 10}, columns{0, 1, 0, 1, 2, 1, 2, 3, 2, 3};
};

// One matrix, and operands of its size.
struct Scene {
  int *offsets, *columns;
  double *values = numbers(), *buffer = numbers();
  cusparseHandle_t handle = nullptr;
  cusparseMatDescr_t general = nullptr;
  cusparseSpMatDescr_t A = nullptr, C = nullptr;
  cusparseDnVecDescr_t x = nullptr, y = nullptr;
  cusparseDnMatDescr_t X = nullptr, Y = nullptr;

  explicit Scene(const Pattern& pattern)
      : offsets(upload(pattern.offsets)), columns(upload(pattern.columns)) {
    cusparseCreate(&handle);
    cusparseCreateMatDescr(&general);
    cusparseCreateCsr(&A, n, n, kEntries, offsets, columns, values, i32, i32, kZero, f64);
    cusparseCreateCsr(&C, n, n, 0, integers(), nullptr, nullptr, i32, i32, kZero, f64);
    for (auto* vector : {&x, &y}) cusparseCreateDnVec(vector, n, numbers(), f64);
    for (auto* matrix : {&X, &Y})
      cusparseCreateDnMat(matrix, n, n, n, numbers(), f64, CUSPARSE_ORDER_COL);
  }

  int spmv(cusparseOperation_t operation) const {
    return cusparseSpMV(handle, operation, &kOne, A, x, &kOne, y, f64, CUSPARSE_SPMV_ALG_DEFAULT,
                        buffer);
  }
  int spmvPlain() const { return spmv(kPlain); }
  int spmvTransposed() const { return spmv(CUSPARSE_OPERATION_TRANSPOSE); }
  int spmm() const {
    return cusparseSpMM(handle, kPlain, kPlain, &kOne, A, X, &kOne, Y, f64,
                        CUSPARSE_SPMM_ALG_DEFAULT, buffer);
  }
  int sddmm() const {
    return cusparseSDDMM(handle, kPlain, kPlain, &kOne, X, Y, &kOne, A, f64,
                         CUSPARSE_SDDMM_ALG_DEFAULT, buffer);
  }
  int spsv() const {
    cusparseSpSVDescr_t solver = nullptr;
    cusparseSpSV_createDescr(&solver);
    return cusparseSpSV_analysis(handle, kPlain, &kOne, A, x, y, f64, CUSPARSE_SPSV_ALG_DEFAULT,
                                 solver, buffer);
  }
  int spgemm() const {
    cusparseSpGEMMDescr_t product = nullptr;
    cusparseSpGEMM_createDescr(&product);
    size_t size = 512;
    return cusparseSpGEMM_compute(handle, kPlain, kPlain, &kOne, A, A, &kOne, C, f64,
                                  CUSPARSE_SPGEMM_DEFAULT, product, &size, buffer);
  }
  int toDense() const {
    return cusparseSparseToDense(handle, A, Y, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, buffer);
  }
  int toCsc() const {
    return cusparseCsr2cscEx2(handle, n, n, kEntries, values, offsets, columns, numbers(),
                              integers(), integers(), f64, CUSPARSE_ACTION_NUMERIC, kZero,
                              CUSPARSE_CSR2CSC_ALG1, buffer);
  }
  int sum() const {
    return cusparseXcsrgeam2Nnz(handle, n, n, general, kEntries, offsets, columns, general,
                                kEntries, offsets, columns, general, integers(), nullptr, buffer);
  }
  int bsrmv() const {
    return cusparseDbsrmv(handle, CUSPARSE_DIRECTION_ROW, kPlain, n, n, kEntries, &kOne, general,
                          values, offsets, columns, 2, numbers(), &kOne, numbers());
  }
  int bsrsm(cusparseOperation_t opX, int ldb, int ldx) const {
    constexpr auto kByRow = CUSPARSE_DIRECTION_ROW;
    constexpr auto kPolicy = CUSPARSE_SOLVE_POLICY_NO_LEVEL;
    double *b = numbers(), *solution = numbers();
    bsrsm2Info_t info = nullptr;
    cusparseCreateBsrsm2Info(&info);
    cusparseDbsrsm2_analysis(handle, kByRow, kPlain, opX, n, 2, kEntries, general, values, offsets,
                             columns, 2, info, kPolicy, buffer);
    return cusparseDbsrsm2_solve(handle, kByRow, kPlain, opX, n, 2, kEntries, &kOne, general,
                                 values, offsets, columns, 2, info, b, ldb, solution, ldx, kPolicy,
                                 buffer);
  }
  int bsrsmPlain() const { return bsrsm(kPlain, 2 * n, 2 * n + 1); }
  int ilu() const {
    csrilu02Info_t info = nullptr;
    cusparseCreateCsrilu02Info(&info);
    return cusparseDcsrilu02(handle, n, kEntries, general, values, offsets, columns, info,
                             CUSPARSE_SOLVE_POLICY_NO_LEVEL, buffer);
  }
};

// A GPU takes these, and gives a wrong result.
TEST(Sparse, BlockSolvesRefuseBadLeadingDimensions) {
  constexpr auto kTransposed = CUSPARSE_OPERATION_TRANSPOSE;
  const auto work = [] {
    const Scene scene(Pattern{});
    const bool isRight = scene.bsrsm(kPlain, 2 * n - 1, 2 * n) == CUSPARSE_STATUS_INVALID_VALUE &&
                         scene.bsrsm(kTransposed, 3, 3) == CUSPARSE_STATUS_SUCCESS &&
                         scene.bsrsm(kTransposed, 3, 2) == CUSPARSE_STATUS_NOT_SUPPORTED;
    _Exit(!isRight);
  };
  EXPECT_EXIT(work(), testing::ExitedWithCode(0), "ldb must equal ldx");
}

TEST(Sparse, AnIndexOutOfRangeIsAFault) {
  const std::map<std::string, int (Scene::*)() const> calls{
      {"SpMV", &Scene::spmvPlain},
      {"transposed SpMV", &Scene::spmvTransposed},
      {"SpMM", &Scene::spmm},
      {"SDDMM", &Scene::sddmm},
      {"SpSV", &Scene::spsv},
      {"SpGEMM", &Scene::spgemm},
      {"SparseToDense", &Scene::toDense},
      {"Csr2csc", &Scene::toCsc},
      {"csrgeam2", &Scene::sum},
      {"bsrsm2", &Scene::bsrsmPlain},
      {"bsrmv", &Scene::bsrmv},
      {"csrilu02", &Scene::ilu}};
  constexpr int kWild[] = {-1, kEntries + 1, 1 << 20, INT_MAX, INT_MIN};
  std::mt19937 random(1);
  for (const auto& [name, call] : calls) {
    SCOPED_TRACE(name);
    expectOutcome([&] { EXPECT_EQ(std::invoke(call, Scene({})), 0); }, cudaSuccess);
    for (int trial = 0; trial < 10; ++trial) {
      Pattern pattern;
      std::vector<int>& array = trial % 2 ? pattern.offsets : pattern.columns;
      array[random() % array.size()] = kWild[trial / 2];
      expectOutcome([&] { std::invoke(call, Scene(pattern)); }, cudaErrorIllegalAddress);
    }
  }
}

TEST(Sparse, ScatterStaysInsideItsVector) {
  for (const int index : {n - 1, n, -1}) {
    auto scatter = [&] {
      const Scene scene({});
      cusparseSpVecDescr_t few = nullptr;
      cusparseCreateSpVec(&few, n, 1, upload<int>({index}), scene.values, i32, kZero, f64);
      EXPECT_EQ(cusparseScatter(scene.handle, few, scene.y), CUSPARSE_STATUS_SUCCESS);
    };
    expectOutcome(scatter, index == n - 1 ? cudaSuccess : cudaErrorIllegalAddress);
  }
}

TEST(Sparse, AProductTooLargeToHoldIsRefusedAtOnce) {
  auto columnTimesRow = [] {
    constexpr int kLength = 100'000;
    std::vector<int> ascending(kLength + 1);
    std::iota(ascending.begin(), ascending.end(), 0);
    int *const counted = upload(ascending), *const zeros = upload(std::vector<int>(kLength + 1));
    double* const values = upload(std::vector<double>(kLength));
    const Scene scene({});
    cusparseSpMatDescr_t column = nullptr, row = nullptr, all = nullptr;
    cusparseCreateCsr(&column, kLength, 1, kLength, counted, zeros, values, i32, i32, kZero, f64);
    cusparseCreateCsr(&row, 1, kLength, kLength, upload<int>({0, kLength}), counted, values, i32,
                      i32, kZero, f64);
    cusparseCreateCsr(&all, kLength, kLength, 0, nullptr, nullptr, nullptr, i32, i32, kZero, f64);
    cusparseSpGEMMDescr_t product = nullptr;
    cusparseSpGEMM_createDescr(&product);
    auto take = [&](auto step) {
      size_t size = 512;
      return step(scene.handle, kPlain, kPlain, &kOne, column, row, &kOne, all, f64,
                  CUSPARSE_SPGEMM_ALG2, product, &size, scene.buffer);
    };
    EXPECT_EQ(take(cusparseSpGEMM_workEstimation), CUSPARSE_STATUS_SUCCESS);
    EXPECT_EQ(take(cusparseSpGEMM_compute), CUSPARSE_STATUS_INSUFFICIENT_RESOURCES);
  };
  expectOutcome(columnTimesRow, cudaSuccess);
}

cusolverDnHandle_t newSolver() {
  cusolverDnHandle_t handle = nullptr;
  EXPECT_EQ(cusolverDnCreate(&handle), CUSOLVER_STATUS_SUCCESS);
  return handle;
}

TEST(Dense, APivotOutsideTheMatrixIsAFault) {
  for (const int pivot : {n, n + 1, 0, -n, INT_MIN}) {
    const cudaError_t expected = pivot == n ? cudaSuccess : cudaErrorIllegalAddress;
    auto lu = [&] {
      cusolverDnDgetrs(newSolver(), CUBLAS_OP_N, n, 1, numbers(), n, upload<int>({1, 2, 3, pivot}),
                       numbers(), n, integers());
    };
    auto ldl = [&] {
      cusolverDnXsytrs(newSolver(), CUBLAS_FILL_MODE_LOWER, n, 1, f64, numbers(), n,
                       upload<int64_t>({1, 2, 3, pivot}), f64, numbers(), n, nullptr, 0, nullptr, 0,
                       integers());
    };
    expectOutcome(lu, expected);
    expectOutcome(ldl, expected);
  }
}

TEST(Dense, AMatrixOnTheHostOrOutOfLineIsAFault) {
  auto factorAt = [](double* (*place)()) {
    return
        [=] { cusolverDnDgetrf(newSolver(), n, n, place(), n, numbers(), integers(), integers()); };
  };
  static double onHost[n * n];
  expectOutcome(factorAt(numbers), cudaSuccess);
  expectOutcome(factorAt([] { return onHost; }), cudaErrorIllegalAddress);
  expectOutcome(factorAt([] { return reinterpret_cast<double*>(integers() + 1); }),
                cudaErrorMisalignedAddress);
}

TEST(Dense, NansGivePivotsInsideTheMatrix) {
  constexpr int kOrder = 150;
  std::mt19937 random(1);
  for (const unsigned spacing : {1, 7, 500}) {
    std::vector<float> values(kOrder * kOrder);
    for (float& value : values) value = random() % spacing ? random() : NAN;
    auto factorAndSolve = [&] {
      float *const A = upload(values), *const other = upload(values);
      int* const pivots = upload(std::vector<int>(kOrder));
      const cusolverDnHandle_t handle = newSolver();
      EXPECT_EQ(cusolverDnSgetrf(handle, kOrder, kOrder, A, kOrder, other, pivots, integers()), 0);
      EXPECT_EQ(cusolverDnSgetrs(handle, CUBLAS_OP_N, kOrder, 1, A, kOrder, pivots, other, kOrder,
                                 nullptr),
                0);
    };
    expectOutcome(factorAndSolve, cudaSuccess);
  }
}

}  // namespace
