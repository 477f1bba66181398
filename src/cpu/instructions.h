// The few instructions that the redirect writes or recognises.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace hostwarp::cpu {

struct [[gnu::packed]] NearJump {
  uint8_t opcode = 0xe9;
  int32_t distance = 0;  // From its own end.
};

struct [[gnu::packed]] FarJump {
  uint8_t moveToR11[2] = {0x49, 0xbb};
  const void* target = nullptr;
  uint8_t jumpToR11[3] = {0x41, 0xff, 0xe3};
};

// Goes on to a wrapper, with the wrapped function as its fourth argument.
struct [[gnu::packed]] WrapperCall {
  uint8_t moveToFourthArgument[2] = {0x48, 0xb9};
  uintptr_t original = 0;
  FarJump jump;
};

// If `code`, which lies at `address`, starts by taking a fixed address into a register: that
// address.
inline std::optional<uint64_t> addressTakenBy(std::string_view code, uint64_t address) {
  constexpr size_t kLength = 7;  // Of lea distance(%rip), %register.
  if (code.size() < kLength || (code[0] & 0xfb) != 0x48 || code[1] != '\x8d' ||
      (code[2] & 0xc7) != 5)
    return std::nullopt;
  int32_t distance = 0;
  memcpy(&distance, &code[3], sizeof distance);
  return address + kLength + distance;
}

}  // namespace hostwarp::cpu
