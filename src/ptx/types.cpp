#include "ptx/types.h"

#include <iterator>

namespace hostwarp::ptx {
namespace {

using enum Type;
using enum TypeKind;

// In the order of the enumeration.
// clang-format off
constexpr TypeInfo kTypes[] = {
    {".pred", Predicate, 1, Pred},
    {".b1", Bits, 1, B1},        {".b8", Bits, 8, B8},           {".b16", Bits, 16, B16},
    {".b32", Bits, 32, B32},     {".b64", Bits, 64, B64},        {".b128", Bits, 128, B128},
    {".u2", Unsigned, 2, U2},    {".u4", Unsigned, 4, U4},       {".u8", Unsigned, 8, U8},
    {".u16", Unsigned, 16, U16}, {".u32", Unsigned, 32, U32},    {".u64", Unsigned, 64, U64},
    {".u16x2", Unsigned, 32, U16},
    {".s2", Signed, 2, S2},      {".s4", Signed, 4, S4},         {".s8", Signed, 8, S8},
    {".s16", Signed, 16, S16},   {".s32", Signed, 32, S32},      {".s64", Signed, 64, S64},
    {".s16x2", Signed, 32, S16},
    {".f16", Float, 16, F16},    {".f16x2", Float, 32, F16},
    {".bf16", Float, 16, BF16},  {".bf16x2", Float, 32, BF16},
    {".tf32", Float, 32, TF32},  {".f32", Float, 32, F32},       {".f32x2", Float, 64, F32},
    {".f64", Float, 64, F64},
    {".e4m3", Float, 8, E4M3},   {".e5m2", Float, 8, E5M2},
    {".e4m3x2", Float, 16, E4M3}, {".e5m2x2", Float, 16, E5M2},
    {".texref", Opaque, 64, TexRef}, {".samplerref", Opaque, 64, SamplerRef},
    {".surfref", Opaque, 64, SurfRef},
};
// clang-format on
static_assert(std::size(kTypes) == static_cast<size_t>(SurfRef) + 1);

}  // namespace

const TypeInfo& infoOf(Type type) { return kTypes[static_cast<size_t>(type)]; }

std::optional<Type> typeNamed(std::string_view name) {
  for (const TypeInfo& info : kTypes)
    if (info.name == name) return static_cast<Type>(&info - kTypes);
  return std::nullopt;
}

}  // namespace hostwarp::ptx
