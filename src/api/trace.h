// HOSTWARP_LOG: one line for each call, with its arguments and its result.
#pragma once

#include <vector_types.h>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <type_traits>

#include "core/status.h"

namespace hostwarp::api {

bool isTracing() noexcept;

class TraceValue {
 public:
  template <class T>
  explicit TraceValue(const T& value) {
    if constexpr (std::is_pointer_v<T>) {
      set(reinterpret_cast<uintptr_t>(value), std::is_same_v<T, const char*> ? Text : Address);
    } else if constexpr (std::is_same_v<T, core::Status>) {
      set(value.code(), Result);
    } else if constexpr (std::is_same_v<T, dim3>) {
      set(0, Shape);
      shape_ = value;
    } else if constexpr (std::is_same_v<T, CUdeviceptr>) {
      set(value, Address);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      set(static_cast<uint64_t>(value), std::is_unsigned_v<T> ? Unsigned : Signed);
    }
  }

  std::string text() const;

 private:
  enum Kind { Opaque, Signed, Unsigned, Address, Text, Shape, Result };

  void set(uint64_t bits, Kind kind) {
    bits_ = bits;
    kind_ = kind;
  }

  uint64_t bits_ = 0;
  Kind kind_ = Opaque;
  dim3 shape_;
};

void traceCall(std::initializer_list<TraceValue> arguments, const TraceValue& result);

}  // namespace hostwarp::api
