// What a plan is to transform, checked as NVIDIA's library checks it.
#pragma once

#include <cufft.h>

#include <array>

#include "libraries/cufft/lines.h"

namespace hostwarp::libraries::cufft {

// An array's axes are the batch and then three dimensions, of which the first may have size 1.
struct ArrayLayout {
  LineIndices sizes;
  LineIndices strides;  // In reals, even in complex data.
  int parts;            // The reals in an element.

  static ArrayLayout packed(const LineIndices& sizes, int parts);
  // From the first real to the last.
  int64_t span() const;
};

struct TransformTypes {
  TransformKind kind;
  cudaDataType real;

  static TransformTypes of(cufftType type);
  static TransformTypes of(cudaDataType input, cudaDataType output, cudaDataType execution);
};

// The arguments with which cufftPlanMany() describes the input or the output.
template <class Integer>
struct Embedding {
  const Integer* sizes = nullptr;
  Integer stride = 1, distance = 0;
};

class FftProblem {
 public:
  template <class Integer>
  FftProblem(TransformTypes types, int rank, const Integer* lengths, Embedding<Integer> input,
             Embedding<Integer> output, Integer batch);

  TransformKind kind() const { return types_.kind; }
  cudaDataType realType() const { return types_.real; }
  int64_t realBytes() const;
  int rank() const { return rank_; }
  const LineIndices& sizes() const { return sizes_; }

  ArrayLayout input(bool isInPlace) const { return layout(input_, isInPlace); }
  ArrayLayout output(bool isInPlace) const { return layout(output_, isInPlace); }

  // 0 for small and simple sizes, which need no work area on the GPU either.
  size_t workBytes() const;

 private:
  ArrayLayout layout(const ArrayLayout& outOfPlace, bool isInPlace) const;

  TransformTypes types_;
  int rank_;
  LineIndices sizes_ = {1, 1, 1, 1};
  bool isEmbedded_;
  ArrayLayout input_, output_;
};

}  // namespace hostwarp::libraries::cufft
