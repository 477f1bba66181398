// PTX's types and state spaces.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace hostwarp::ptx {

enum class StateSpace : uint8_t { Generic, Reg, Param, Local, Shared, Const, Global };

// clang-format off
enum class Type : uint8_t {
  Pred,
  B1, B8, B16, B32, B64, B128,
  U2, U4, U8, U16, U32, U64, U16x2,
  S2, S4, S8, S16, S32, S64, S16x2,
  F16, F16x2, BF16, BF16x2, TF32, F32, F32x2, F64, E4M3, E5M2, E4M3x2, E5M2x2,
  TexRef, SamplerRef, SurfRef,
};
// clang-format on

enum class TypeKind : uint8_t { Predicate, Bits, Unsigned, Signed, Float, Opaque };

struct TypeInfo {
  std::string_view name;  // With its dot.
  TypeKind kind;
  unsigned bits;  // Of all lanes together.
  Type lane;      // The type itself, unless it is packed.
};

const TypeInfo& infoOf(Type type);
std::optional<Type> typeNamed(std::string_view name);

inline unsigned bitsOf(Type type) { return infoOf(type).bits; }
inline unsigned bytesOf(Type type) { return (bitsOf(type) + 7) / 8; }
inline bool isSigned(Type type) { return infoOf(type).kind == TypeKind::Signed; }
inline bool isFloat(Type type) { return infoOf(type).kind == TypeKind::Float; }
inline bool isPacked(Type type) { return infoOf(type).lane != type; }

}  // namespace hostwarp::ptx
