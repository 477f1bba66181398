// Telling the kinds of image apart, and finding the code in each without reading it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "image/fatbin.h"
#include "image/program.h"

namespace hostwarp::image {

// One unit, or all those of a cubin, still inside its image.
struct Part {
  Format format;
  PackedCode code;
  bool isFromUser = false;  // Bare text, which no compiler need have checked.
};
using Parts = std::vector<Part>;

// For an image known by its address alone, or the wrapper that programs register.
Parts partsAt(const void* image);
Parts partsOf(std::string_view image);
// For a device link. Machine code that we cannot run matters only to the kernels that call it.
Parts partsOfLinked(const std::vector<std::string_view>& images);

// The length of the fatbin, container or bundle at the front of `bytes`, or 0 if there is none.
uint64_t binaryImageSize(std::string_view bytes);

Units readParts(const Parts& parts);
// There may be none.
Units readRunnableUnits(const std::vector<std::string_view>& images);

// Several units as one image.
std::string writeBundle(const Units& units);

}  // namespace hostwarp::image
