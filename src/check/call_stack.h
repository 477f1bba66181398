// Where the program called CUDA from.
#pragma once

#include <array>
#include <compare>
#include <string>
#include <vector>

#include "os/symbols.h"

namespace hostwarp::check {

class CallStack {
 public:
  static CallStack here();

  // While an instance exists, here() gives this script location for the thread. The native frames
  // would only show the interpreter.
  class InScript {
   public:
    InScript(const char* function, const char* file, int line);
    ~InScript();
    InScript(const InScript&) = delete;
  };

  // The innermost frames outside Hostwarp and the C library. Slow the first time.
  std::vector<os::SourceFrame> frames() const;
  // "fill (app.cu:12) < main (app.cu:30)". Empty if no frame is known.
  std::string describe() const;

  // Returns an interned copy, which lasts for the whole run.
  const CallStack& kept() const;

  friend auto operator<=>(const CallStack&, const CallStack&) = default;

 private:
  std::array<uintptr_t, 28> instructions_{};
  const os::SourceFrame* scriptFrame_ = nullptr;
};

// "file:line", or without debugging information "program+offset".
std::string placeOf(const os::SourceFrame& frame);

// Reports skip such lines when choosing a finding's location. No verdict depends on this guess.
inline bool isInLibraryHeader(const std::string& path) {
  return path.find("/include/") != std::string::npos;
}

}  // namespace hostwarp::check
