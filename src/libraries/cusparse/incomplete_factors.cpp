// csrilu02 and csric02: LU and Cholesky with no fill, on matrices whose rows are sorted.
#include <optional>

#include "libraries/cusparse/entries.h"
#include "libraries/cusparse/zero_pivot.h"

namespace hostwarp::libraries::cusparse {
namespace {

// Replaces the pivots that are no larger than a tolerance.
struct Boost {
  SparseScalar tolerance, value;
};

struct Factorisation {
  ZeroPivot zeroPivot;
  std::optional<Boost> boost = {};
};

template <class Handle>
using Factorisations = DescriptorTable<Factorisation, Handle>;

// Where each row's diagonal entry is, or -1.
std::vector<int64_t> findDiagonal(const CsrRows& rows) {
  std::vector<int64_t> diagonal(rows.rows(), -1);
  for (int64_t i = 0; i < rows.rows(); ++i)
    for (auto [k, end] = rows.row(i); k < end; ++k)
      if (rows.column(k) == i) diagonal[i] = k;
  return diagonal;
}

template <class T>
class Elimination {
 public:
  Elimination(const CsrRows& rows, T* values)
      : rows_(rows), values_(values), diagonal_(findDiagonal(rows)), inRow_(rows.rows(), -1) {}

  // These return the first row whose pivot is missing or unusable, or -1.
  int64_t factorLu(double tolerance, std::optional<T> boost) {
    return forEachRow(
        [&](int64_t k, int64_t j) {
          const T factor = values_[k] /= values_[diagonal_[j]];
          for (int64_t p = diagonal_[j] + 1, end = rows_.row(j).end; p < end; ++p)
            if (const int64_t target = inRow_[rows_.column(p)]; target >= 0)
              values_[target] -= multiply(factor, values_[p]);
        },
        [&](int64_t, T& pivot) {
          if (boost && std::abs(pivot) <= tolerance) pivot = *boost;
          return pivot != T{};
        });
  }

  int64_t factorCholesky() {
    return forEachRow(
        [&](int64_t k, int64_t j) {
          values_[k] = (values_[k] - sharedProduct(j)) / values_[diagonal_[j]];
        },
        [&](int64_t i, T& pivot) {
          const Real<T> square = std::real(pivot - sharedProduct(i));
          pivot = std::sqrt(std::abs(square));
          return square > 0;
        });
  }

 private:
  // Calls eliminate(entry, column) left of the diagonal, and then finish(row, pivot).
  template <class Eliminate, class Finish>
  int64_t forEachRow(Eliminate eliminate, Finish finish) {
    int64_t failure = -1;
    for (int64_t i = 0; i < rows_.rows(); ++i) {
      const auto [begin, end] = rows_.row(i);
      for (int64_t k = begin; k < end; ++k) inRow_[rows_.column(k)] = k;
      for (int64_t k = begin; k < end; ++k)
        if (const int64_t j = rows_.column(k); j < i && diagonal_[j] >= 0) eliminate(k, j);
      const bool isUsable = diagonal_[i] >= 0 && finish(i, values_[diagonal_[i]]);
      if (!isUsable && failure < 0) failure = i;
      for (int64_t k = begin; k < end; ++k) inRow_[rows_.column(k)] = -1;
    }
    return failure;
  }

  // Of the current row and the conjugate of row j, left of column j.
  T sharedProduct(int64_t j) const {
    T sum = 0;
    for (int64_t p = rows_.row(j).begin; p < diagonal_[j]; ++p)
      if (const int64_t k = inRow_[rows_.column(p)]; k >= 0)
        sum += multiply(values_[k], conjugate(values_[p]));
    return sum;
  }

  const CsrRows& rows_;
  T* values_;
  std::vector<int64_t> diagonal_, inRow_;  // inRow_ has the current row's entry for each column.
};

template <class Handle, CallStep kStep = CallStep::Perform>
struct FactorMethod {
  template <class T>
  static void size(cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t descr, T*,
                   const int*, const int*, Handle info, int* bytes) {
    legacyContextOf(handle);
    baseOfGeneral(descr);
    Factorisations<Handle>::get(info);
    require(m > 0 && nnz > 0);
    onHost(bytes) = kBufferBytes;
  }

  template <class T>
  static void step(cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t descr,
                   const T* values, const int* offsets, const int* columns, Handle info,
                   cusparseSolvePolicy_t policy, void* buffer) {
    const SparseContext context = legacyContextOf(handle);
    const SparseMatrix a = csrMatrix(m, m, nnz, baseOfGeneral(descr), values, offsets, columns);
    const std::shared_ptr<Factorisation> state = Factorisations<Handle>::get(info);
    require(m > 0 && nnz > 0 && policy <= CUSPARSE_SOLVE_POLICY_USE_LEVEL && buffer != nullptr);
    auto work = [=, boost = state->boost](Run& run) {
      const CsrRows rows(run, a);
      const int64_t row =
          kStep == CallStep::Prepare
              ? firstGap(rows)
              : factor(run, rows, run.update(const_cast<T*>(values), contiguous(rows.count())),
                       boost);
      state->zeroPivot.set(row, a.base);
    };
    kStep == CallStep::Prepare ? runAndWait(context.stream, work) : submit(context.stream, work);
  }

  static cusparseStatus_t zeroPivot(cusparseHandle_t handle, Handle info, int* position) {
    const SparseContext context = legacyContextOf(handle);
    return Factorisations<Handle>::get(info)->zeroPivot.report(context, position);
  }

 private:
  static int64_t firstGap(const CsrRows& rows) {
    const std::vector<int64_t> diagonal = findDiagonal(rows);
    const auto gap = std::ranges::find(diagonal, -1);
    return gap == diagonal.end() ? -1 : gap - diagonal.begin();
  }

  template <class T>
  static int64_t factor(Run& run, const CsrRows& rows, T* values,
                        const std::optional<Boost>& boost) {
    Elimination<T> elimination(rows, values);
    if (std::is_same_v<Handle, csric02Info_t>) return elimination.factorCholesky();
    if (!boost) return elimination.factorLu(0, {});
    return elimination.factorLu(boost->tolerance.get<double>(run), boost->value.get<T>(run));
  }
};

template <class T>
void setBoost(cusparseHandle_t handle, csrilu02Info_t info, int isOn, double* tolerance, T* value) {
  const SparseContext context = legacyContextOf(handle);
  std::optional<Boost>& boost = Factorisations<csrilu02Info_t>::get(info)->boost;
  boost =
      isOn
          ? std::optional<Boost>({{context, tolerance, CUDA_R_64F}, {context, value, kDataType<T>}})
          : std::nullopt;
}

}  // namespace

#define HOSTWARP_METHOD(Name, name)                                                            \
  HOSTWARP_DEFINE(cusparseCreate##Name##Info,                                                  \
                  createIn<Factorisations<name##Info_t>, name##Info_t>);                       \
  HOSTWARP_DEFINE(cusparseDestroy##Name##Info,                                                 \
                  destroyIn<Factorisations<name##Info_t>, name##Info_t>);                      \
  HOSTWARP_DEFINE(cusparseX##name##_zeroPivot, FactorMethod<name##Info_t>::zeroPivot);         \
  HOSTWARP_DEFINE_TYPED(name##_bufferSize, FactorMethod<name##Info_t>::size);                  \
  HOSTWARP_DEFINE_TYPED(name##_analysis, FactorMethod<name##Info_t, CallStep::Prepare>::step); \
  HOSTWARP_DEFINE_TYPED(name, FactorMethod<name##Info_t>::step)
HOSTWARP_METHOD(Csrilu02, csrilu02);
HOSTWARP_METHOD(Csric02, csric02);
HOSTWARP_DEFINE_TYPED(csrilu02_numericBoost, setBoost);

}  // namespace hostwarp::libraries::cusparse
