#include "compiler/ptx/exponentials.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/device/rounding.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/nans.h"

namespace hostwarp::compiler::lowering {
namespace {

using namespace llvm;
using namespace PatternMatch;

// Looks through what changes only a subnormal number or a NaN's bits.
Value* plain(Value* value) {
  Value* inner = nullptr;
  return match(value, m_FCanonicalize(m_Value(inner))) || (inner = beforeFlush(value))
             ? plain(inner)
             : value;
}

template <class Pattern>
struct Plainly {
  Pattern pattern;
  bool match(Value* value) const { return pattern.match(plain(value)); }
};
template <class Pattern>
Plainly<Pattern> plainly(Pattern pattern) {
  return {pattern};
}

template <class Factor, class Addend>
auto productPlus(Factor factor, float by, Addend addend) {
  return plainly(m_Intrinsic<Intrinsic::fma>(plainly(factor), m_SpecificFP(by), plainly(addend)));
}

bool calls(Value* value, StringRef name) {
  const auto* call = dyn_cast<CallInst>(value);
  return call && call->getCalledOperand()->getName() == name;
}

// With n = floor(x log2(e)), kept from -126 to 126, nvcc computes ex2(x log2(e) - n) * 2^n.
struct RangeReduction {
  Value* x = nullptr;
  Value* biased = nullptr;  // Has n + 127 in its lowest bits.
};

std::optional<RangeReduction> reductionOf(Value* fraction) {
  constexpr float kLog2EHigh = 0x1.715476p0F, kLog2ELow = 0x1.4ae0cp-26F;
  constexpr float kOctaves = 252, kLog2EOverOctaves = 0x1.77313ap-8F;
  constexpr float kRoundingBias = 0x1.8p23F;
  RangeReduction found;
  const auto n = m_FAdd(plainly(m_Value(found.biased)), m_SpecificFP(-(kRoundingBias + 127)));
  if (!match(fraction,
             productPlus(m_Value(found.x), kLog2ELow,
                         productPlus(m_Deferred(found.x), kLog2EHigh, m_FNeg(plainly(n))))) ||
      !calls(found.biased, "__ptx_fma_small_product_f32"))
    return std::nullopt;
  const auto share = productPlus(m_Specific(found.x), kLog2EOverOctaves, m_SpecificFP(0.5));
  const auto saturated = m_Select(m_Value(), m_Select(m_Value(), share, m_PosZeroFP()), m_FPOne());
  const auto operand = [&](unsigned index) {
    return cast<CallInst>(found.biased)->getArgOperand(index);
  };
  const bool isExpected = match(operand(0), plainly(saturated)) &&
                          match(operand(1), m_SpecificFP(kOctaves)) &&
                          match(operand(2), m_SpecificFP(kRoundingBias + 1)) &&
                          match(operand(3), m_SpecificInt(unsigned(device::Rounding::Down)));
  return isExpected ? std::optional(found) : std::nullopt;
}

// The operands that are 2^n, if `power` is used only in products with them.
SmallVector<Use*> scalesOf(Value* power, Value* biased) {
  constexpr unsigned kFractionBits = 23;
  const auto scale =
      plainly(m_BitCast(m_Shl(m_BitCast(m_Specific(biased)), m_SpecificInt(kFractionBits))));
  SmallVector<Use*> scales;
  for (const Use& use : power->uses()) {
    User* product = use.getUser();
    const bool multiplies =
        match(product, m_CombineOr(m_FMul(m_Value(), m_Value()), m_Intrinsic<Intrinsic::fma>()));
    if (!multiplies || use.getOperandNo() > 1) return {};
    scales.push_back(&product->getOperandUse(1 - use.getOperandNo()));
    if (!match(scales.back()->get(), scale)) return {};
  }
  return scales;
}

}  // namespace

void recognizeExponentials(Function& function) {
  for (CallInst* call : instructionsOf<CallInst>(function)) {
    if (!calls(call, "__ptx_ex2") || !call->hasOneUse() || !isArithmeticMark(call->user_back()))
      continue;
    const std::optional<RangeReduction> reduction = reductionOf(call->getArgOperand(0));
    if (!reduction) continue;
    const SmallVector<Use*> scales = scalesOf(call->user_back(), reduction->biased);
    if (scales.empty()) continue;
    llvm::Type* type = call->getType();
    for (Use* scale : scales) *scale = ConstantFP::get(type, 1);
    IRBuilder<> builder(call);
    CallInst* whole = builder.CreateCall(
        function.getParent()->getOrInsertFunction("__ptx_exp", type, type), reduction->x);
    whole->copyMetadata(*call);
    replace(call, whole);
  }
}

}  // namespace hostwarp::compiler::lowering
