#include "libraries/cufft/distribution.h"

#include <algorithm>
#include <bit>

#include "libraries/status.h"

namespace hostwarp::libraries::cufft {
namespace {

// The array is [rows][units][unitBytes], and its units are dealt out in `slabs` runs.
struct Cut {
  int64_t rows, units, unitBytes, slabs;
};

Cut cutOf(const FftProblem& problem, int devices, int format) {
  const LineIndices& sizes = problem.sizes();
  const int64_t complexBytes = 2 * problem.realBytes();
  if (sizes[0] > 1) {
    const bool isInPlace = format > CUFFT_XT_FORMAT_OUTPUT;
    const ArrayLayout layout =
        format == CUFFT_XT_FORMAT_OUTPUT ? problem.output(false) : problem.input(isInPlace);
    return {1, sizes[0], layout.strides[0] * problem.realBytes(), devices};
  }
  if (problem.rank() == 1) {
    const cufftXt1dFactors factors = factorsOf(sizes[3], devices);
    if (format == CUFFT_XT_FORMAT_INPLACE_SHUFFLED)
      return {factors.factor2, factors.factor1, complexBytes, factors.stringCount};
    if (format == CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED)
      return {factors.factor1, factors.factor2, complexBytes, factors.stringCount};
    return {1, sizes[3], complexBytes, devices};
  }
  const ArrayLayout spectrum =
      problem.kind() == TransformKind::ComplexToReal ? problem.input(true) : problem.output(true);
  const int x = 4 - problem.rank();
  const int64_t rowBytes = problem.rank() == 3 ? spectrum.sizes[3] * complexBytes : complexBytes;
  if (format == CUFFT_XT_FORMAT_INPLACE_SHUFFLED)
    return {spectrum.sizes[x], spectrum.sizes[x + 1], rowBytes, devices};
  return {1, spectrum.sizes[x], spectrum.sizes[x + 1] * rowBytes, devices};
}

}  // namespace

SlabDistribution::SlabDistribution(const FftProblem& problem, int devices, int format) {
  const Cut cut = cutOf(problem, devices, format);
  rows = cut.rows;
  for (int64_t i = 0; i < cut.slabs; ++i) {
    const int device = i / (cut.slabs / devices);
    const size_t width = (cut.units / cut.slabs + (i < cut.units % cut.slabs)) * cut.unitBytes;
    slabs.push_back({device, bytesOn(device), columns, width});
    columns += width;
  }
}

size_t SlabDistribution::bytesOn(int device) const {
  size_t bytes = 0;
  for (const Slab& slab : slabs) bytes += slab.device == device ? rows * slab.columns : 0;
  return bytes;
}

bool isOneLine(const FftProblem& problem) { return problem.rank() == 1 && problem.sizes()[0] == 1; }

cufftXt1dFactors factorsOf(int64_t length, int devices) {
  const auto log2 = [](int64_t power) { return std::countr_zero(uint64_t(power)); };
  // An H100's, for lengths from 2^6 on.
  constexpr int kFactor2Shifts[] = {2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6, 7, 8, 9, 9, 9, 8, 9};
  const int64_t factor2 =
      1 << kFactor2Shifts[std::min<int>(log2(length) - 6, std::size(kFactor2Shifts) - 1)];
  const int64_t factor1 = length / factor2;
  const int64_t strings = factor2 >= 4 * devices ? 4 * devices : devices;
  const int64_t string = length / strings, substring = factor1 / strings;
  return {length,       strings,         string,        substring,    factor1,
          factor2,      string - 1,      substring - 1, factor1 - 1,  factor2 - 1,
          log2(string), log2(substring), log2(factor1), log2(factor2)};
}

size_t sharedWorkBytes(const FftProblem& problem, int devices) {
  const LineIndices& sizes = problem.sizes();
  if (sizes[0] > 1) {
    for (const ArrayLayout& layout : {problem.input(false), problem.output(false)})
      if (layout.span() > sizes[0] * layout.strides[0])
        fail(CUFFT_NOT_SUPPORTED, "several devices cannot share a batch whose items interleave");
    return problem.workBytes();
  }
  if (problem.rank() == 1) {
    const int64_t shortest = devices == 16 ? 1024 : devices == 8 ? 128 : 64;
    require(problem.kind() == TransformKind::Complex && std::has_single_bit(unsigned(devices)) &&
                std::has_single_bit(uint64_t(sizes[3])) && sizes[3] >= shortest &&
                sizes[3] <= 1 << 30,
            CUFFT_INVALID_SIZE);
  } else {
    require(sizes[4 - problem.rank()] >= 32 && sizes[5 - problem.rank()] >= 32, CUFFT_INVALID_SIZE);
  }
  return SlabDistribution(problem, devices, CUFFT_XT_FORMAT_INPLACE).bytesOn(0);
}

}  // namespace hostwarp::libraries::cufft
