// How opening or linking an image fails.
#pragma once

#include <stdexcept>
#include <string>

namespace hostwarp::image {

// The most that an image may hold, also once it is decompressed.
constexpr size_t kMaxImageBytes = size_t{1} << 30;

enum class ImageProblem {
  FileNotFound,
  InvalidImage,           // No format that we know, or damaged, or past a limit.
  InvalidPtx,             // Malformed, or with a symbol that is undefined or defined twice.
  UnsupportedPtxVersion,  // Newer than we know.
  NoRunnableCode,         // None for the device, or machine code only.
  PtxForOtherDevice,      // The GPU would run its machine code, and its PTX is for another profile.
};

// what() names the cause and, if there is one, the cure.
class ImageError : public std::runtime_error {
 public:
  ImageError(ImageProblem problem, const std::string& message)
      : runtime_error(message), problem_(problem) {}

  ImageProblem problem() const { return problem_; }

 private:
  ImageProblem problem_;
};

}  // namespace hostwarp::image
