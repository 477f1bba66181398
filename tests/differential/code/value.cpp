#include "code/value.h"

#include <fmt/core.h>

namespace hostwarp::differential {

Spelling nameOf(Type type) {
  const Spelling names[] = {{"pred", "bool"},     {"b32", "unsigned"}, {"b64", "u64"},
                            {"f32", "float"},     {"f64", "double"},   {"b64", "unsigned*"},
                            {"b32", "unsigned*"}, {"b32", "unsigned"}};
  return names[static_cast<size_t>(type)];
}

u32 bytesInPtx(Type type) { return nameOf(type).ptx.ends_with("64") ? 8 : 4; }

Spelling Value::name() const {
  if (slot) {
    const std::string name = fmt::format("{}{}", "prdfgass"[static_cast<size_t>(type)], *slot);
    return {name, name};
  }
  switch (type) {
    case Type::Float:
      return {fmt::format("0f{:08x}", bits), fmt::format("__uint_as_float({:#x}u)", bits)};
    case Type::Double:
      return {fmt::format("0d{:016x}", bits), fmt::format("__longlong_as_double({:#x}ull)", bits)};
    case Type::Long:
      return {fmt::format("{:#x}", bits), fmt::format("{:#x}ull", bits)};
    default:
      return {std::to_string(bits), fmt::format("{}u", bits)};
  }
}

}  // namespace hostwarp::differential
