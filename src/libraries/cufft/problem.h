// What a plan is to transform, checked as NVIDIA's library checks it.
#pragma once

#include <cufft.h>

#include <array>

#include "libraries/cufft/lines.h"

namespace hostwarp::libraries::cufft {

// An array's axes are the batch and then three dimensions, of which the first may have size 1.
struct Layout {
  Indices sizes;
  Indices strides;  // In reals, even in complex data.
  int parts;        // The reals in an element.

  static Layout packed(const Indices& sizes, int parts);
  // From the first real to the last.
  int64_t span() const;
};

struct Types {
  Kind kind;
  cudaDataType real;

  static Types of(cufftType type);
  static Types of(cudaDataType input, cudaDataType output, cudaDataType execution);
};

// The arguments with which cufftPlanMany() describes the input or the output.
template <class Integer>
struct Embedding {
  const Integer* sizes = nullptr;
  Integer stride = 1, distance = 0;
};

class Problem {
 public:
  template <class Integer>
  Problem(Types types, int rank, const Integer* lengths, Embedding<Integer> input,
          Embedding<Integer> output, Integer batch);

  Kind kind() const { return types_.kind; }
  cudaDataType realType() const { return types_.real; }
  int64_t realBytes() const;
  int rank() const { return rank_; }
  const Indices& sizes() const { return sizes_; }

  Layout input(bool isInPlace) const { return layout(input_, isInPlace); }
  Layout output(bool isInPlace) const { return layout(output_, isInPlace); }

  // 0 for small and simple sizes, which need no work area on the GPU either.
  size_t workBytes() const;

 private:
  Layout layout(const Layout& outOfPlace, bool isInPlace) const;

  Types types_;
  int rank_;
  Indices sizes_ = {1, 1, 1, 1};
  bool isEmbedded_;
  Layout input_, output_;
};

}  // namespace hostwarp::libraries::cufft
