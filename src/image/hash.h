// Content hashes. They tell honest inputs apart and find damage; they do not resist an attacker.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace hostwarp::image {

struct Hash {
  uint64_t low = 0, high = 0;

  friend auto operator<=>(const Hash&, const Hash&) = default;
};

// Extends a hash by more bytes.
Hash hashOf(std::string_view bytes, const Hash& before = {});

template <class Value>
  requires std::has_unique_object_representations_v<Value>
std::string_view bytesOf(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace hostwarp::image
