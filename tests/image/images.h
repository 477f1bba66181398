// What the tests of images share.
#pragma once

#include <optional>
#include <string>

#include "image/open.h"

namespace hostwarp::image {

inline std::string ptx(const std::string& body, unsigned target = 90) {
  return ".version 9.0\n.target sm_" + std::to_string(target) + "\n.address_size 64\n" + body;
}

inline std::shared_ptr<const Program> openBytes(std::string_view image,
                                                abi::Capability device = 90) {
  return open(Source(image), *abi::findProfile(device));
}

inline std::shared_ptr<const Program> open(const void* image, abi::Capability device = 90) {
  return open(Source::at(image), *abi::findProfile(device));
}

inline Units readUnits(std::string_view image) { return readUnits(Source(image), 90); }

template <class Action>
std::optional<ImageProblem> problemOf(Action action) {
  try {
    action();
    return std::nullopt;
  } catch (const ImageError& error) {
    return error.problem();
  }
}

inline std::optional<ImageProblem> problemOpening(const std::string& image) {
  return problemOf([&] { openBytes(image); });
}

}  // namespace hostwarp::image
