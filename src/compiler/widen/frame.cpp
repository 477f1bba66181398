#include "compiler/widen/frame.h"

#include <map>

#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {

using namespace llvm;

Frame::Frame(const KernelPlan& plan, LaneBuilder& builder, Environment& environment,
             uint32_t tileRegisters)
    : builder_(builder),
      environment_(environment),
      bytesPerGang_(tileRegisters * sizeof(abi::TileRegister)) {
  const unsigned regions = plan.regions.list.size();
  for (const auto [index, type] : enumerate(plan.regions.slots)) {
    Slot& slot =
        slots_.emplace_back(Slot{builder.scalarType(type), plan.divergence->shapeOfSlot(index),
                                 BitVector(regions), BitVector(regions)});
    if (!plan.isLockstep || !plan.isBlockWideSlot[index]) continue;
    for (const Copy copy : {&Slot::atStart, &Slot::current, &Slot::atEnd})
      slot.*copy = builder.newVariable(slot.type);
  }

  auto stages = to_vector(seq(regions));
  blockWideSlots_.resize(regions);
  for (const auto [index, region] : enumerate(plan.regions.list)) {
    for (CallInst* call : instructionsOf<CallInst>(*region.function)) {
      const Primitive primitive = primitiveOf(call);
      if (primitive == Primitive::Suspend)
        stages[index] = std::min(stages[index], plan.regions.regionOf(constantOperand(*call, 0)));
      if (primitive != Primitive::Save && primitive != Primitive::Restore) continue;
      Slot& slot = slots_[constantOperand(*call, 0)];
      if (slot.current && !slot.savers[index] && !slot.restorers[index])
        blockWideSlots_[index].push_back(&slot);
      (primitive == Primitive::Save ? slot.savers : slot.restorers).set(index);
    }
  }
  // A backward jump merges all the regions that it spans into one stage.
  for (unsigned region = regions - 1; region > 0; --region) {
    if (stages[region] < region) stages[region - 1] = std::min(stages[region - 1], stages[region]);
  }
  for (unsigned& stage : stages) stage = stages[stage];
  layOut(stages);
  lanesOffset_ = bytesPerGang_;
  if (plan.isLockstep && plan.threadsExitEarly)
    bytesPerGang_ += divideCeil(builder.geometry.width, 8);
  bytesPerGang_ = alignTo(bytesPerGang_, builder.geometry.width > 1 ? 64 : 8);
}

// Only slots of the same size and layout share storage, because lanes of a gang may be in different
// regions.
void Frame::layOut(ArrayRef<unsigned> stages) {
  struct Life {
    unsigned last;
    Slot* slot;
  };
  using LivesByStart = std::multimap<unsigned, Life>;
  std::map<std::tuple<uint32_t, bool, bool>, LivesByStart, std::greater<>> byKind;
  for (Slot& slot : slots_) {
    if (slot.current) continue;
    BitVector users = slot.savers;
    users |= slot.restorers;
    if (users.none()) continue;
    byKind[{bytesOf(slot), slot.shape.isLinear(), slot.type->isIntegerTy(1)}].emplace(
        stages[users.find_first()], Life{stages[users.find_last()], &slot});
  }
  for (const LivesByStart& lives : make_second_range(byKind)) {
    std::multimap<unsigned, uint32_t> offsetsByLastStage;
    for (const auto& [first, life] : lives) {
      if (!offsetsByLastStage.empty() && offsetsByLastStage.begin()->first < first) {
        life.slot->offset = offsetsByLastStage.extract(offsetsByLastStage.begin()).mapped();
      } else {
        life.slot->offset = std::exchange(bytesPerGang_, bytesPerGang_ + bytesOf(*life.slot));
      }
      offsetsByLastStage.emplace(life.last, life.slot->offset);
    }
  }
}

Type* Frame::storedType(const Slot& slot) const {
  if (slot.shape.isLinear()) return slot.type;
  if (slot.type->isIntegerTy(1)) return builder_.getIntNTy(std::max(builder_.geometry.width, 8U));
  return builder_.vectorType(builder_.storedType(slot.type));
}

uint32_t Frame::bytesOf(const Slot& slot) const {
  const uint32_t bytes =
      PowerOf2Ceil(divideCeil(storedType(slot)->getPrimitiveSizeInBits().getFixedValue(), 8));
  return bytes * (slot.shape.perRow ? builder_.geometry.rows() : 1);
}

Value* Frame::pointerTo(Value* gangIndex, uint32_t offset) {
  Value* start = builder_.CreateGEP(ArrayType::get(builder_.getInt8Ty(), bytesPerGang_),
                                    environment_.ofBlock(offsetof(abi::Block, frame)),
                                    builder_.CreateZExt(gangIndex, builder_.getInt64Ty()));
  return builder_.CreatePtrAdd(start, builder_.getInt64(offset));
}

void Frame::save(Gang& gang, unsigned index, Value* value) {
  const Slot& slot = slots_[index];
  if (isa<UndefValue>(value)) return;
  Values parts = gang.partsAs(value, slot.shape);
  if (slot.current) {
    builder_.CreateStore(parts.front(), slot.current);
    return;
  }
  Type* type = storedType(slot);
  if (!slot.shape.isLinear()) {
    Value*& vector = parts.front();
    // The other lanes may still need what they saved.
    if (gang.hasLanesElsewhere)
      vector = builder_.blend(gang.mask, vector, restore(gang, index).front());
    vector = builder_.CreateZExt(type->isVectorTy() ? vector : builder_.bits(vector), type);
  }
  Value* pointer = pointerTo(gang.index, slot.offset);
  for (const auto [row, part] : enumerate(parts)) {
    builder_.CreateAlignedStore(part, builder_.CreateConstGEP1_32(type, pointer, row), Align(1));
  }
}

Values Frame::restore(Gang& gang, unsigned index) {
  const Slot& slot = slots_[index];
  if (slot.current) return {builder_.CreateLoad(slot.type, slot.current)};
  Type* type = storedType(slot);
  Value* pointer = pointerTo(gang.index, slot.offset);
  Values parts;
  for (unsigned row = 0; row < gang.partCount(slot.shape); ++row) {
    parts.push_back(builder_.CreateAlignedLoad(
        type, builder_.CreateConstGEP1_32(type, pointer, row), Align(1)));
  }
  if (slot.shape.isLinear()) return parts;
  return {type->isVectorTy() ? builder_.CreateTrunc(parts.front(), builder_.vectorType(slot.type))
                             : builder_.maskFrom(parts.front())};
}

void Frame::copyAll(unsigned region, Copy from, Copy to) {
  for (const Slot* slot : blockWideSlots_[region]) {
    if (to == &Slot::current || slot->savers[region])
      builder_.CreateStore(builder_.CreateLoad(slot->type, slot->*from), slot->*to);
  }
}

}  // namespace hostwarp::compiler
