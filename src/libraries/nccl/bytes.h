// Plain structures as the bytes that ranks send each other.
#pragma once

#include <string_view>
#include <type_traits>
#include <vector>

#include "libraries/status.h"

namespace hostwarp::libraries::nccl {

template <class T>
  requires std::is_trivially_copyable_v<T>
std::string_view asBytes(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// From the start of the bytes.
template <class T>
T fromBytes(std::string_view bytes) {
  require(bytes.size() >= sizeof(T), kStatuses.internalError);
  T value;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

template <class T>
std::vector<T> arrayFromBytes(std::string_view bytes) {
  std::vector<T> values;
  for (; !bytes.empty(); bytes.remove_prefix(sizeof(T))) values.push_back(fromBytes<T>(bytes));
  return values;
}

}  // namespace hostwarp::libraries::nccl
