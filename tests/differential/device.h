// Runs kernels through the driver API alone, so on a real GPU too.
#pragma once

#include <cuda.h>

#include "generator/random_kernel.h"

namespace hostwarp::differential {

class Device {
 public:
  // `moduleFile` holds the kernels, compiled. If it is empty, each kernel's text is loaded as PTX.
  explicit Device(const std::string& moduleFile);

  // Gives the output. With `afterOtherShapes`, Hostwarp uses its code for blocks of any shape.
  std::vector<u32> run(const RandomKernel& kernel, bool afterOtherShapes);
  bool hasFaulted() const;

 private:
  CUmodule compiled_ = nullptr;
};

}  // namespace hostwarp::differential
