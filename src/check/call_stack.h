// Where the program called CUDA from.
#pragma once

#include <array>
#include <string>

namespace hostwarp::check {

class CallStack {
 public:
  static CallStack here();

  // Its innermost frames outside Hostwarp, as addr2line takes them. Empty if none is known.
  std::string describe() const;

 private:
  std::array<void*, 24> frames_{};
};

}  // namespace hostwarp::check
