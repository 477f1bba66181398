// The stable sorts of indices, which also move a permutation. NVIDIA's wait for the device.
#include <numeric>

#include "libraries/cusparse/indices.h"

namespace hostwarp::libraries::cusparse {
namespace {

void sortSize(cusparseHandle_t handle, int m, int n, int nnz, const int*, const int*,
              size_t* size) {
  legacyContextOf(handle);
  require(std::min({m, n, nnz}) >= 0);
  giveBufferSize(size);
}

// Returns whether there is anything to sort.
bool checkSort(int m, int n, int nnz, const int* minor, const int* permutation,
               const void* buffer) {
  require(std::min({m, n, nnz}) >= 0);
  if (std::min({m, n, nnz}) == 0) return false;
  require(buffer != nullptr);
  require(minor && permutation, kStatuses.internalError);
  return true;
}

// A key, where it was, and what moves along.
struct Keyed {
  uint64_t key;
  int position, permuted;

  auto operator<=>(const Keyed&) const = default;
};

void sortByKey(std::vector<Keyed>& entries) {
  if (!std::ranges::is_sorted(entries)) std::ranges::sort(entries);
}

void sortCoo(cusparseHandle_t handle, int m, int n, int nnz, int* major, int* minor,
             int* permutation, void* buffer) {
  const SparseContext context = legacyContextOf(handle);
  if (!checkSort(m, n, nnz, minor, permutation, buffer)) return;
  runAndWait(context.stream, [&](Run& run) {
    int *const first = run.update(major, contiguous(nnz)), *const second =
                                                               run.update(minor, contiguous(nnz));
    int* const order = run.update(permutation, contiguous(nnz));
    std::vector<Keyed> entries(nnz);
    for (int k = 0; k < nnz; ++k)
      entries[k] = {static_cast<uint64_t>(first[k]) << 32 | static_cast<uint32_t>(second[k]), k,
                    order[k]};
    sortByKey(entries);
    for (int k = 0; k < nnz; ++k)
      std::tie(first[k], second[k], order[k]) =
          std::tuple(entries[k].key >> 32, entries[k].key, entries[k].permuted);
  });
}

void sortCsr(cusparseHandle_t handle, int m, int n, int nnz, cusparseMatDescr_t descr,
             const int* offsets, int* indices, int* permutation, void* buffer) {
  const SparseContext context = legacyContextOf(handle);
  const SparseMatrix a = csrPattern(m, n, nnz, propertiesOf(descr).base, offsets, indices);
  if (!checkSort(m, n, nnz, indices, permutation, buffer)) return;
  runAndWait(context.stream, [&](Run& run) {
    constexpr int64_t kRowsPerTile = 512;
    const Indices starts = Indices::read(run, a, offsets, a.rows + 1);
    int *const columns = run.update(indices, contiguous(nnz)), *const order = run.update(
                                                                   permutation, contiguous(nnz));
    run.forEach((m + kRowsPerTile - 1) / kRowsPerTile, [&](int64_t tile) {
      std::vector<Keyed> entries;
      for (int64_t i = tile * kRowsPerTile; i < std::min(a.rows, (tile + 1) * kRowsPerTile); ++i) {
        const auto [begin, end] = checkedSpan(run, starts, i, nnz);
        entries.clear();
        for (int64_t k = begin; k < end; ++k)
          entries.push_back({static_cast<uint32_t>(columns[k]), static_cast<int>(k), order[k]});
        sortByKey(entries);
        for (int64_t k = begin; k < end; ++k)
          std::tie(columns[k], order[k]) =
              std::tuple(entries[k - begin].key, entries[k - begin].permuted);
      }
    });
  });
}

}  // namespace

HOSTWARP_DEFINE(cusparseXcoosort_bufferSizeExt, sortSize);
HOSTWARP_DEFINE(cusparseXcsrsort_bufferSizeExt, sortSize);
HOSTWARP_DEFINE(cusparseXcscsort_bufferSizeExt, sortSize);
HOSTWARP_DEFINE(cusparseXcoosortByRow, sortCoo);
HOSTWARP_DEFINE(cusparseXcsrsort, sortCsr);

HOSTWARP_FUNCTION(cusparseXcoosortByColumn, cusparseHandle_t handle, int m, int n, int nnz,
                  int* rows, int* columns, int* permutation, void* buffer) {
  sortCoo(handle, n, m, nnz, columns, rows, permutation, buffer);
}

HOSTWARP_FUNCTION(cusparseXcscsort, cusparseHandle_t handle, int m, int n, int nnz,
                  cusparseMatDescr_t descr, const int* offsets, int* rows, int* permutation,
                  void* buffer) {
  sortCsr(handle, n, m, nnz, descr, offsets, rows, permutation, buffer);
}

HOSTWARP_FUNCTION(cusparseCreateIdentityPermutation, cusparseHandle_t handle, int n,
                  int* permutation) {
  const SparseContext context = legacyContextOf(handle);
  require(n >= 0);
  submit(context.stream, [=](Run& run) {
    int* const order = run.write(permutation, contiguous(n));
    std::iota(order, order + n, 0);
  });
}

}  // namespace hostwarp::libraries::cusparse
