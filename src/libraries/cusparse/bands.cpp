// Tridiagonal and pentadiagonal systems. LAPACK solves all of them with pivots.
#include <array>

#include "libraries/cusparse/context.h"
#include "libraries/numeric/lapack.h"
#include "libraries/scratch.h"

namespace hostwarp::libraries {
namespace lapack {
HOSTWARP_LAPACK(gbsv)
HOSTWARP_LAPACK(gtsv)
}  // namespace lapack

namespace cusparse {
namespace {

// Systems of order m. Element i of a diagonal lies in row i.
template <class T, int kDiagonals>
struct Systems {
  std::array<const T*, kDiagonals> diagonals;  // From the lowest.
  T* x;
  int m, count;
  int64_t rowStride, systemStride;
  bool shareMatrix = false;

  void submit(const SparseContext& context) const {
    if (m > 0 && count > 0) libraries::submit(context.stream, [*this](Run& run) { perform(run); });
  }

 private:
  DataShape shapeOf(int systems) const {
    return rowStride == 1 ? matrix(m, systems, systemStride) : matrix(systems, m, rowStride);
  }

  void perform(Run& run) const {
    Systems here = *this;
    for (const T*& diagonal : here.diagonals)
      diagonal = run.read(diagonal, shapeOf(shareMatrix ? 1 : count));
    here.x = run.update(x, shapeOf(count));
    const int64_t perTile = std::max(1, 4096 / m);
    run.forEach((count + perTile - 1) / perTile, [&](int64_t tile) {
      const Scratch<T> memory(8 * int64_t{m});
      for (int64_t s = tile * perTile; s < std::min<int64_t>(count, (tile + 1) * perTile); ++s)
        here.solve(s, memory.data());
    });
  }

  void solve(int64_t system, T* memory) const {
    const int64_t n = m, first = system * systemStride;
    auto entry = [&](int diagonal, int64_t row) {
      return diagonals[diagonal][(shareMatrix ? 0 : first) + row * rowStride];
    };
    T *const y = memory, *const band = memory + n;
    for (int64_t i = 0; i < n; ++i) y[i] = x[first + i * rowStride];
    int zeroPivot = 0;
    if constexpr (kDiagonals == 3) {
      for (int d = 0; d < 3; ++d)
        for (int64_t i = 0; i < n; ++i) band[d * n + i] = entry(d, i);
      lapack::gtsv<T>(m, 1, band + 1, band + n, band + 2 * n, y, m, &zeroPivot);
    } else {
      constexpr int kHeight = 7;  // Two rows above the five are for what pivoting fills in.
      for (int d = 0; d < 5; ++d)
        for (int64_t i = std::max(0, 2 - d); i < std::min(n, n + 2 - d); ++i)
          band[(i + d - 2) * kHeight + 6 - d] = entry(d, i);
      lapack::gbsv<T>(m, 2, 2, 1, band, kHeight, Scratch<int>(m).data(), y, m, &zeroPivot);
    }
    for (int64_t i = 0; i < n; ++i) x[first + i * rowStride] = zeroPivot ? NAN : y[i];
  }
};

template <class T>
void gtsv2Size(cusparseHandle_t handle, int, int, const T*, const T*, const T*, const T*, int,
               size_t* size) {
  legacyContextOf(handle);
  giveBufferSize(size);
}

template <class T>
void gtsv2(cusparseHandle_t handle, int m, int n, const T* dl, const T* d, const T* du, T* B,
           int ldb, void* buffer) {
  const SparseContext context = legacyContextOf(handle);
  require(m >= 3 && n >= 0 && ldb >= m && buffer != nullptr);
  Systems<T, 3>{{dl, d, du}, B, m, n, 1, ldb, true}.submit(context);
}

template <CallStep kStep>
struct BandBatch {
  template <class T>
  static void strided(cusparseHandle_t handle, int m, const T* dl, const T* d, const T* du,
                      const T* x, int count, int stride, void* last) {
    const SparseContext context = legacyContextOf(handle);
    require(m >= 3 && count > 0 && stride >= m && last != nullptr);
    if (kStep == CallStep::Size) return giveBufferSize(last);
    Systems<T, 3>{{dl, d, du}, const_cast<T*>(x), m, count, 1, stride}.submit(context);
  }

  template <class T>
  static void tridiagonal(cusparseHandle_t handle, int algorithm, int m, const T* dl, const T* d,
                          const T* du, const T* x, int count, void* last) {
    require(algorithm >= 0 && algorithm <= 2);
    interleaved<T, 3>(handle, {dl, d, du}, x, m, count, last);
  }

  template <class T>
  static void pentadiagonal(cusparseHandle_t handle, int, int m, const T* ds, const T* dl,
                            const T* d, const T* du, const T* dw, const T* x, int count,
                            void* last) {
    interleaved<T, 5>(handle, {ds, dl, d, du, dw}, x, m, count, last);
  }

 private:
  template <class T, int kDiagonals>
  static void interleaved(cusparseHandle_t handle, std::array<const T*, kDiagonals> diagonals,
                          const T* x, int m, int count, void* last) {
    const SparseContext context = legacyContextOf(handle);
    if (kStep == CallStep::Size) return giveBufferSize(last);
    require(m >= 0 && count >= 0);
    Systems<T, kDiagonals>{diagonals, const_cast<T*>(x), m, count, count, 1}.submit(context);
  }
};

}  // namespace

HOSTWARP_DEFINE_TYPED(gtsv2_bufferSizeExt, gtsv2Size);
HOSTWARP_DEFINE_TYPED(gtsv2, gtsv2);
HOSTWARP_DEFINE_TYPED(gtsv2_nopivot_bufferSizeExt, gtsv2Size);
HOSTWARP_DEFINE_TYPED(gtsv2_nopivot, gtsv2);
HOSTWARP_DEFINE_TYPED(gtsv2StridedBatch_bufferSizeExt, BandBatch<CallStep::Size>::strided);
HOSTWARP_DEFINE_TYPED(gtsv2StridedBatch, BandBatch<CallStep::Perform>::strided);
HOSTWARP_DEFINE_TYPED(gtsvInterleavedBatch_bufferSizeExt, BandBatch<CallStep::Size>::tridiagonal);
HOSTWARP_DEFINE_TYPED(gtsvInterleavedBatch, BandBatch<CallStep::Perform>::tridiagonal);
HOSTWARP_DEFINE_TYPED(gpsvInterleavedBatch_bufferSizeExt, BandBatch<CallStep::Size>::pentadiagonal);
HOSTWARP_DEFINE_TYPED(gpsvInterleavedBatch, BandBatch<CallStep::Perform>::pentadiagonal);

}  // namespace cusparse
}  // namespace hostwarp::libraries
