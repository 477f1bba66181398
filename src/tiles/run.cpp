// Finds the operands of an instruction, and the routine for it.
#include "tiles/operands.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {
namespace {

void clearAbsentLanes(WarpRegisters inputs, u32 count, u32 lanes) {
  for (u32 index = 0; index < count; ++index) {
    for (u32 lane = 0; lane < kWarpSize; ++lane)
      if (!(lanes >> lane & 1)) inputs[index].lanes[lane] = 0;
  }
}

void multiplyDense(const TileProduct& product) {
  if (product.operation.sum == Element::S32) return multiplyIntegers(product);
  if (product.operation.sum == Element::F64) return multiplyDoubles(product);
  multiplyFloats(product);
}

void multiplySparse(TileProduct product, const TileRegister& metadata) {
  Expanded expanded;
  expandSparse(product.operation, product.a, metadata, expanded);
  product.a = WarpRegisters(expanded.values);
  product.listed = expanded.listed;
  multiplyDense(product);
}

}  // namespace

void run(const abi::TileInstruction* instruction, TileRegister* registers, u32 lanes, char* base) {
  const TileOperation& operation = instruction->operation;
  const WarpRegisters outputs(registers, reinterpret_cast<const abi::u16*>(instruction + 1));
  const WarpRegisters inputs = outputs.from(instruction->outputs);
  const bool isOnTaints = operation.has(TileOperation::kOnTaints);
  // A store in one run for each lane leaves the other lanes out by itself.
  const bool isPlainStore = operation.isInMemory() && !operation.transposedBytes;
  if (lanes != ~0U && !isPlainStore) clearAbsentLanes(inputs, instruction->inputs, lanes);

  if (!operation.multiplies()) {
    if (!operation.isInMemory()) return (isOnTaints ? taintMove : move)(operation, outputs, inputs);
    if (operation.kind == TileOperation::kSpread)
      return spreadFromMemory(operation, outputs, registers, lanes, base);
    return collectInMemory(operation, inputs, registers, lanes, base);
  }

  const bool addsC =
      !operation.has(TileOperation::kMayIgnoreC) || inputs[instruction->inputs - 1].lanes[0] != 0;
  const TileProduct product{operation,
                            outputs,
                            inputs,
                            inputs.from(operation.firstOfA()),
                            inputs.from(operation.firstOfB()),
                            addsC};
  if (operation.kind == TileOperation::kQuadPairProduct)
    return (isOnTaints ? taintQuadPairs : multiplyQuadPairs)(product);
  if (isOnTaints) return taintProduct(product);
  if (operation.has(TileOperation::kSparse))
    return multiplySparse(product, inputs[operation.metadata()]);
  multiplyDense(product);
}

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
