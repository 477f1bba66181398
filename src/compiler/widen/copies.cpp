#include "compiler/widen/copies.h"

#include <llvm/IR/PatternMatch.h>

#include "compiler/widen/lane_addresses.h"
#include "compiler/widen/tiles.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using namespace PatternMatch;
using abi::TileOperation;

constexpr uint16_t kWords = 4, kFirst = abi::kTileAddressRegisters;

bool isWholeRun(const Access& access) {
  return access.bytes() == size_t{4} * kWords && access.components() > 1 && !access.isOrdered();
}

// The one store, in the same block, that takes all components of the load in their order.
StoreInst* storeOf(const Access& load) {
  if (!load.instruction->hasNUses(load.components())) return nullptr;
  StoreInst* store = onlyStoreOf(load.instruction->user_back());
  if (!store || store->getParent() != load.instruction->getParent()) return nullptr;
  const Access access(*store);
  if (!isWholeRun(access)) return nullptr;
  for (const auto [index, component] : enumerate(writtenBy(access))) {
    if (!match(component,
               m_OneUse(m_ExtractElt(m_Specific(load.instruction), m_SpecificInt(index)))))
      return nullptr;
  }
  return store;
}

bool isScattered(Gang& gang, const Access& access) {
  return classifyAddress(access, gang.divergence).kind == AddressPattern::Scattered;
}

void move(Gang& gang, const Access& access, Value* registers) {
  const LaneAddresses addresses(gang, access, classifyAddress(access, gang.divergence));
  gang.builder.CreateAlignedStore(addresses.hostPointers(0), registers, Align(8));
  const TileOperation operation{
      .flags = TileOperation::kInGeneric,
      .kind = access.value() ? TileOperation::kCollect : TileOperation::kSpread,
      .words = kWords};
  constexpr uint16_t kNumbers[kWords] = {kFirst, kFirst + 1, kFirst + 2, kFirst + 3};
  callTileRoutine(gang, operation, ConstantDataArray::get(gang.builder.getContext(), kNumbers),
                  registers, Constant::getNullValue(gang.builder.getPtrTy()));
}

}  // namespace

bool CopyWidener::widen(Gang& gang, const Access& access) {
  if (!access.value()) return widenLoad(gang, access);
  Value* registers = held_.lookup(access.instruction);
  if (!registers) return false;
  move(gang, access, registers);
  held_.erase(access.instruction);
  spare_.push_back(registers);
  return true;
}

bool CopyWidener::widenLoad(Gang& gang, const Access& load) {
  LaneBuilder& builder = gang.builder;
  if (builder.geometry.width != abi::kWarpSize || !isWholeRun(load) ||
      builder.isSparse(gang.mask) || gang.environment.variant().registeredMemory)
    return false;
  StoreInst* store = storeOf(load);
  if (!store || !(isScattered(gang, load) || isScattered(gang, Access(*store)))) return false;
  for (const Access& half : {load, Access(*store)})
    if (gang.shapeOf(half.address()).isUniform()) return false;

  if (spare_.empty()) {
    AllocaInst* registers = builder.newVariable(
        ArrayType::get(builder.getInt8Ty(), (kFirst + kWords) * sizeof(abi::TileRegister)));
    registers->setAlignment(Align(builder.unit.bits / 8));
    spare_.push_back(registers);
  }
  move(gang, load, held_[store] = spare_.pop_back_val());
  const Values unused{Constant::getNullValue(builder.vectorType(load.componentType()))};
  gang.defineComponents(*load.instruction, SmallVector<Values>(load.components(), unused));
  return true;
}

}  // namespace hostwarp::compiler
