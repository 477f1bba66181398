// Several units as one image: what a link gives, and what the compiler process is sent.
#pragma once

#include <string>
#include <string_view>

#include "image/part.h"

namespace hostwarp::image {

constexpr std::string_view kBundleMagic = "\177HWB";

// The length that the bundle at the front of `bytes` claims to have.
uint64_t bundleSize(std::string_view bytes);

Parts partsOfBundle(std::string_view bundle);
std::string writeBundle(const Units& units);

}  // namespace hostwarp::image
