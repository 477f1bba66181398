#include "libraries/cufft/problem.h"

#include <algorithm>
#include <bit>

#include "libraries/host.h"

namespace hostwarp::libraries::cufft {
namespace {

// No memory is so large, and sums of a few such counts of bytes cannot overflow.
constexpr int64_t kMostReals = int64_t{1} << 56;

int64_t boundedProduct(int64_t a, int64_t b) {
  require(a == 0 || b <= kMostReals / a, CUFFT_INVALID_SIZE);
  return a * b;
}

LineIndices complexSizes(LineIndices sizes, TransformKind kind) {
  if (kind != TransformKind::Complex) sizes[3] = sizes[3] / 2 + 1;
  return sizes;
}

template <class Integer>
ArrayLayout layoutOf(const LineIndices& sizes, int parts, int rank, Embedding<Integer> embedding) {
  if (!embedding.sizes) return ArrayLayout::packed(sizes, parts);
  requireOnHost(embedding.sizes);
  require(embedding.stride > 0 && embedding.distance > 0);
  ArrayLayout layout = {sizes, {}, parts};
  layout.strides[3] = boundedProduct(parts, embedding.stride);
  for (int axis = 3; axis > 4 - rank; --axis) {
    const Integer size = embedding.sizes[axis + rank - 4];
    require(size >= 0, CUFFT_INVALID_SIZE);
    layout.strides[axis - 1] = boundedProduct(layout.strides[axis], size);
  }
  if (sizes[0] > 1) layout.strides[0] = boundedProduct(parts, embedding.distance);
  for (int axis = 0; axis < 4; ++axis) boundedProduct(layout.strides[axis], sizes[axis]);
  return layout;
}

bool hasOnlySmallFactors(int64_t length) {
  for (const int factor : {2, 3, 5, 7})
    while (length % factor == 0) length /= factor;
  return length == 1;
}

}  // namespace

ArrayLayout ArrayLayout::packed(const LineIndices& sizes, int parts) {
  ArrayLayout layout = {sizes, {}, parts};
  for (int64_t axis = 3, stride = parts; axis >= 0; stride = boundedProduct(stride, sizes[axis--]))
    layout.strides[axis] = stride;
  return layout;
}

int64_t ArrayLayout::span() const {
  int64_t reals = parts;
  for (int axis = 0; axis < 4; ++axis) reals += (sizes[axis] - 1) * strides[axis];
  return reals;
}

TransformTypes TransformTypes::of(cufftType type) {
  const cudaDataType real = type >= CUFFT_Z2Z ? CUDA_R_64F : CUDA_R_32F;
  if (type == CUFFT_C2C || type == CUFFT_Z2Z) return {TransformKind::Complex, real};
  if (type == CUFFT_R2C || type == CUFFT_D2Z) return {TransformKind::RealToComplex, real};
  require(type == CUFFT_C2R || type == CUFFT_Z2D, CUFFT_INVALID_TYPE);
  return {TransformKind::ComplexToReal, real};
}

TransformTypes TransformTypes::of(cudaDataType input, cudaDataType output, cudaDataType execution) {
  constexpr cudaDataType kPrecisions[][2] = {{CUDA_R_32F, CUDA_C_32F},
                                             {CUDA_R_64F, CUDA_C_64F},
                                             {CUDA_R_16F, CUDA_C_16F},
                                             {CUDA_R_16BF, CUDA_C_16BF}};
  for (const auto [real, complex] : kPrecisions) {
    if (execution != real && execution != complex) continue;
    if (input == complex && output == complex) return {TransformKind::Complex, real};
    if (input == real && output == complex) return {TransformKind::RealToComplex, real};
    if (input == complex && output == real) return {TransformKind::ComplexToReal, real};
  }
  fail(CUFFT_INVALID_TYPE);
}

template <class Integer>
FftProblem::FftProblem(TransformTypes types, int rank, const Integer* lengths,
                       Embedding<Integer> input, Embedding<Integer> output, Integer batch)
    : types_(types), rank_(rank), isEmbedded_(input.sizes != nullptr) {
  require(rank >= 1 && rank <= 3 && isEmbedded_ == (output.sizes != nullptr));
  sizes_[0] = batch;
  std::copy_n(&onHost(lengths), rank, sizes_.end() - rank);
  for (const int64_t size : sizes_) require(size > 0, CUFFT_INVALID_SIZE);
  ArrayLayout::packed(sizes_, 2);  // Fails if it is too large.
  for (int axis = 1; axis < 4; ++axis)
    require(realBytes() > 2 || std::has_single_bit(uint64_t(sizes_[axis])), CUFFT_NOT_SUPPORTED);

  const auto side = [&](bool isReal, Embedding<Integer> embedding) {
    return layoutOf(isReal ? sizes_ : complexSizes(sizes_, kind()), isReal ? 1 : 2, rank,
                    embedding);
  };
  input_ = side(kind() == TransformKind::RealToComplex, input);
  output_ = side(kind() == TransformKind::ComplexToReal, output);
}

template FftProblem::FftProblem(TransformTypes, int, const int*, Embedding<int>, Embedding<int>,
                                int);
template FftProblem::FftProblem(TransformTypes, int, const long long*, Embedding<long long>,
                                Embedding<long long>, long long);

int64_t FftProblem::realBytes() const {
  return realType() == CUDA_R_64F ? 8 : realType() == CUDA_R_32F ? 4 : 2;
}

// In place, each real row is by default as long as a complex one.
ArrayLayout FftProblem::layout(const ArrayLayout& outOfPlace, bool isInPlace) const {
  if (!isInPlace || isEmbedded_ || outOfPlace.parts == 2) return outOfPlace;
  ArrayLayout padded = {sizes_, ArrayLayout::packed(complexSizes(sizes_, kind()), 2).strides, 1};
  padded.strides[3] = 1;
  return padded;
}

size_t FftProblem::workBytes() const {
  const bool fitsOneKernel = std::all_of(sizes_.begin() + 1, sizes_.end(), [](int64_t length) {
    return length <= 1024 && hasOnlySmallFactors(length);
  });
  if (fitsOneKernel && (kind() == TransformKind::Complex || !isEmbedded_ || realBytes() > 2))
    return 0;
  return ArrayLayout::packed(complexSizes(sizes_, kind()), 2).span() * realBytes();
}

}  // namespace hostwarp::libraries::cufft
