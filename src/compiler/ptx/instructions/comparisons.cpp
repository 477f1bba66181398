// Comparison and selection.
#include "compiler/ptx/instructions/comparisons.h"

#include "compiler/ptx/floats.h"

namespace hostwarp::compiler::lowering {
namespace {

using Cmp = llvm::CmpInst;

struct Comparison {
  Modifier name;
  Cmp::Predicate onFloats, onUnsigned = Cmp::BAD_ICMP_PREDICATE;
};
// clang-format off
constexpr Comparison kComparisons[] = {
    {"eq", Cmp::FCMP_OEQ, Cmp::ICMP_EQ},  {"ne", Cmp::FCMP_ONE, Cmp::ICMP_NE},
    {"lt", Cmp::FCMP_OLT, Cmp::ICMP_ULT}, {"le", Cmp::FCMP_OLE, Cmp::ICMP_ULE},
    {"gt", Cmp::FCMP_OGT, Cmp::ICMP_UGT}, {"ge", Cmp::FCMP_OGE, Cmp::ICMP_UGE},
    {"lo", Cmp::FCMP_OLT, Cmp::ICMP_ULT}, {"ls", Cmp::FCMP_OLE, Cmp::ICMP_ULE},
    {"hi", Cmp::FCMP_OGT, Cmp::ICMP_UGT}, {"hs", Cmp::FCMP_OGE, Cmp::ICMP_UGE},
    {"equ", Cmp::FCMP_UEQ}, {"neu", Cmp::FCMP_UNE}, {"ltu", Cmp::FCMP_ULT}, {"leu", Cmp::FCMP_ULE},
    {"gtu", Cmp::FCMP_UGT}, {"geu", Cmp::FCMP_UGE}, {"num", Cmp::FCMP_ORD}, {"nan", Cmp::FCMP_UNO},
};
// clang-format on

const Comparison& comparisonOf(const Op& op) {
  return *llvm::find_if(kComparisons, [&](const Comparison& each) { return op.has(each.name); });
}

ValueList compareLanes(Op& op, Type type) {
  if (flushesNearest(op, type)) {
    Value *x = readForArithmetic(op, 1, type)[0], *y = readForArithmetic(op, 2, type)[0];
    return {insertFlushing(op, new llvm::FCmpInst(comparisonOf(op).onFloats, x, y))};
  }
  const auto lanesOf = [&](size_t position) {
    return isFloat(type) ? readFloats(op, position, type) : ValueList{op.read(position, type)};
  };
  ValueList lanes = lanesOf(1);
  for (auto [lane, other] : llvm::zip(lanes, lanesOf(2)))
    lane = compare(op, lane, other, isSigned(type));
  return lanes;
}

Value* combineWithLastOperand(Op& op, Value* result) {
  const Modifier how = op.oneOf({"and", "or", "xor"});
  if (how.empty()) return result;
  Value* other = op.read(3, Type::Pred);
  if (how == "and") return op.b.CreateAnd(result, other);
  return how == "or" ? op.b.CreateOr(result, other) : op.b.CreateXor(result, other);
}

}  // namespace

Value* compare(Op& op, Value* x, Value* y, bool isSigned) {
  const Comparison& comparison = comparisonOf(op);
  if (x->getType()->isFloatingPointTy()) return op.b.CreateFCmp(comparison.onFloats, x, y);
  const Cmp::Predicate predicate = comparison.onUnsigned;
  return op.b.CreateICmp(isSigned ? llvm::ICmpInst::getSignedPredicate(predicate) : predicate, x,
                         y);
}

// The second destination gets the other lane, or else the opposite comparison.
void lowerSetPredicate(Op& op) {
  const ValueList lanes = compareLanes(op, op.type());
  Value* first = combineWithLastOperand(op, lanes[0]);
  if (op.operand(0).kind != Operand::Kind::Pair) return op.write(first);
  Value* second = lanes.size() > 1 ? lanes[1] : op.b.CreateNot(lanes[0]);
  op.writePair(first, combineWithLastOperand(op, second));
}

void lowerSet(Op& op) {
  Builder& b = op.b;
  ValueList lanes = compareLanes(op, op.type(1));
  const Type type = infoOf(op.type()).lane;
  llvm::Type* integer = b.getIntNTy(bitsOf(op.type()) / lanes.size());
  Value* truth = isFloat(type) ? narrow(b, llvm::ConstantFP::get(b.getFloatTy(), 1), type)
                               : llvm::Constant::getAllOnesValue(integer);
  Value* zero = llvm::Constant::getNullValue(truth->getType());
  for (Value*& lane : lanes) lane = b.CreateSelect(combineWithLastOperand(op, lane), truth, zero);
  op.write(b.join(lanes));
}

void lowerSelect(Op& op) {
  Value *x = op.read(1), *y = op.read(2);
  op.write(op.b.CreateSelect(op.read(3, Type::Pred), x, y));
}

void lowerSelectBySign(Op& op) {
  Builder& b = op.b;
  Value *x = op.read(1), *y = op.read(2);
  Value* takesFirst = op.type(1) == Type::S32
                          ? b.CreateIsNotNeg(op.readWord(3))
                          : b.CreateFCmpOGE(readFloats(op, 3, Type::F32)[0],
                                            llvm::ConstantFP::getZero(b.getFloatTy()));
  op.write(b.CreateSelect(takesFirst, x, y));
}

void lowerClassify(Op& op) {
  const llvm::FPClassTest classes = op.has("finite")       ? llvm::fcFinite
                                    : op.has("infinite")   ? llvm::fcInf
                                    : op.has("number")     ? ~llvm::fcNan
                                    : op.has("notanumber") ? llvm::fcNan
                                    : op.has("normal")     ? llvm::fcNormal | llvm::fcZero
                                                           : llvm::fcSubnormal;
  op.write(op.b.createIsFPClass(op.read(1), classes));
}

}  // namespace hostwarp::compiler::lowering
