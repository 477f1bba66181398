// What mma, wmma and wgmma have in common.
#pragma once

#include "abi/tiles.h"
#include "compiler/ptx/instructions/fragments.h"

namespace hostwarp::compiler::lowering {

// Of D = A B + C, with C of the type of D. It follows the instruction's modifiers, and the way in
// which the device's tensor cores add.
abi::TileOperation describeProduct(Op& op, const MatrixShape& shape, Type a, Type b, Type sum);

// For a sparse A: records the selector in `operation`, and returns the metadata operand.
Value* readMetadata(Op& op, size_t position, abi::TileOperation& operation);

// So many registers of a matrix, as words.
ValueList readRegisters(Op& op, size_t position, Type element, unsigned words);
void writeRegisters(Op& op, ArrayRef<Value*> words, Type element);

}  // namespace hostwarp::compiler::lowering
