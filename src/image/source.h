// All that one module is made from, for whichever device. Whatever can fail throws
// image::ImageError.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "image/formats.h"

namespace hostwarp::image {

// What a program registers.
struct Wrapper {
  static constexpr std::string_view kMagic = "\xb1\x43\x62\x46";
  static constexpr uint32_t kDeviceLinked = 2;

  uint32_t magic;
  uint32_t version;
  const char* image;
  const char* const* linkedImages;  // Ends in null. The image is what they were linked into.
};

// It points into its images, and is for one thread at a time.
class Source {
 public:
  explicit Source(std::string_view image) : Source(std::vector{image}) {}
  // The units of a device link. One that we can never run matters only to the kernels that call it.
  explicit Source(const std::vector<std::string_view>& images, std::string_view linked = {});
  // An image known by its address alone, or a Wrapper.
  static Source at(const void* image);

  // Empty unless we can run the code that such a GPU would.
  Parts partsFor(abi::Capability device) const;
  // Why partsFor gives nothing, and the cure.
  ImageError refusalOn(abi::Capability device) const;
  NearestCubin cubinFor(abi::Capability device) const;

  // Whether partsFor gives anything. For a device link, that must include one of the user's
  // kernels: NVIDIA's static libraries bring PTX of their own into links whose kernels have none.
  bool isOfUseOn(abi::Capability device) const;
  // Whether there is code in it that we can run on some device.
  bool hasUsableCode() const;
  // Whether it runs on all devices or on none. Unpacks nothing, and so may wrongly return false.
  bool isAlikeOnAllDevices() const;

 private:
  std::vector<Image> images_;
  std::optional<Image> linked_;
};

}  // namespace hostwarp::image
