// Float formats, flushing and rounding, for all the families that need them.
#pragma once

#include "compiler/device/rounding.h"
#include "compiler/ptx/op.h"

namespace hostwarp::compiler::lowering {

using device::Rounding;

Rounding roundingOf(const Op& op);

// The lanes of an operand, as f32 or f64. With .ftz, subnormal f16 and f32 lanes become zero.
ValueList readFloats(Op& op, size_t position, Type type);

// Whether the instruction's code is still right if the CPU flushes.
bool toleratesFlushing(const Op& op);
// Whether the instruction flushes f32 operands and rounds to the nearest.
bool flushesNearest(const Op& op, Type type);
// Like readFloats, but if flushesNearest it leaves the flushing to insertFlushing.
ValueList readForArithmetic(Op& op, size_t position, Type type);
// Inserts an operation, marked to flush its operands and its result.
Value* insertFlushing(Op& op, llvm::Instruction* operation);

// Exact, from the bits of one lane to f32. An f32 or f64 stays as it is.
Value* widen(Builder& b, Value* lane, Type type);
// From f32 to the bits of one lane. An f32 or f64 stays as it is.
Value* narrow(Builder& b, Value* value, Type type, Rounding mode = Rounding::Nearest,
              bool staysFinite = false);
Value* narrowDouble(Builder& b, Value* value, Rounding mode, bool flushes = false);

// Replaces a subnormal lane by zero.
Value* flush(Op& op, Value* lane, Type type);
// Limits to [0, 1]. NaN gives 0.
Value* saturateToUnit(Builder& b, Value* value);
bool isSaturatedToUnit(Value* value);
// Negative numbers give 0. NaN stays.
Value* rectify(Builder& b, Value* value);

Value* floatExtreme(Builder& b, bool isMinimum, Value* x, Value* y);
// x * y + z in f32 or f64.
Value* multiplyAdd(Builder& b, Value* x, Value* y, Value* z, Rounding mode);

}  // namespace hostwarp::compiler::lowering
