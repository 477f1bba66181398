// The logs among the options of a load or a link.
#pragma once

#include <cuda.h>

#include <chrono>
#include <string_view>

#include "image/error.h"

namespace hostwarp::api {

class JitLog {
 public:
  // Takes options that readJitOptions has accepted. `values` gets the results, so must outlive
  // this.
  JitLog(unsigned count, const CUjit_option* options, void** values);

  // Runs a step of the work, and logs how it went.
  template <class Step>
  auto record(Step step) {
    try {
      auto result = step();
      write({});
      return result;
    } catch (const image::ImageError& error) {
      write(error.what());
      throw;
    }
  }

 private:
  struct Buffer {
    char* text = nullptr;
    void** size = nullptr;
    size_t capacity = 0;

    void write(std::string_view message) const;
  };

  void write(std::string_view error) const;

  Buffer info_, errors_;
  void** wallTime_ = nullptr;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace hostwarp::api
