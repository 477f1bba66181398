// Telling the kinds of image apart, and finding the code in each without reading it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "image/fatbin.h"

namespace hostwarp::image {

// For an image known by its address alone.
std::string_view extentAt(const char* image);

// The length of the fatbin, container or bundle at the front of `bytes`, or 0 if there is none.
uint64_t binaryImageSize(std::string_view bytes);

// PTX text, a cubin, a fatbin, a container or a bundle. The bytes must outlive it.
class Image {
 public:
  explicit Image(std::string_view bytes);

  // Empty unless we can run the code that such a GPU would.
  Parts partsFor(abi::Capability device) const;
  NearestCubin cubinFor(abi::Capability device) const;

  bool isText() const {
    return !fatbin_ && parts_.size() == 1 && parts_[0].kind == Part::Kind::UsersPtx;
  }
  // Its machine code and PTX. None for hostwarp-cc's code.
  const std::vector<GpuCode>& codes() const { return fatbin_ ? fatbin_->codes() : codes_; }

 private:
  void add(const Part& part);

  std::optional<Fatbin> fatbin_;
  // Any other kind has the same parts for each device, and needs all of its codes.
  Parts parts_;
  std::vector<GpuCode> codes_;
  DeviceRange devices_;
};

}  // namespace hostwarp::image
