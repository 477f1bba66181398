// What cuBLASLt does to one member of a batch between the sums and storing them.
#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "libraries/cublas/lt/problem.h"
#include "libraries/cublas/product.h"

namespace hostwarp::libraries::cublas::lt {

class Epilogue {
 public:
  Epilogue(Run& run, const MatmulProblem& problem, Size index);

  static bool isNeededFor(const MatmulProblem& problem) {
    return problem.settings.epilogue != CUBLASLT_EPILOGUE_DEFAULT || isFp8(problem.d.type);
  }

  // For each tile, on any thread.
  void apply(const Tile& tile, const View& results);
  // After the last tile.
  void storeBiasGradient(Run& run, const ProductOperands& operands) const;

  // The largest magnitude in D before it was scaled.
  float largest() const { return largest_; }

 private:
  template <class T>
  void applyTo(const Tile& tile, const View& results);
  template <class T>
  void activate(T* values, Size row, Size column, Size count, T* spare) const;

  const MatmulProblem& problem_;
  View bias_, auxiliary_;
  float outputScale_ = 1;

  std::mutex mutex_;
  float largest_ = 0;
  // The sums of each tile's rows, by its column and row, so that they are added in a fixed order.
  std::map<std::pair<Size, Size>, std::vector<double>> rowSums_;
};

}  // namespace hostwarp::libraries::cublas::lt
