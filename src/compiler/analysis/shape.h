// How a value differs between the threads that run as one vector.
#pragma once

#include <cstdint>

#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class Instruction;
class Value;
class raw_ostream;
}  // namespace llvm

namespace hostwarp::compiler {

// A gang is `width` consecutive threads of a block that run as one vector: a warp, part of one, or
// several. It is cut into rows of `row` lanes, such as the rows of a 16 x 16 block.
struct GangGeometry {
  unsigned width = 1;
  unsigned row = 1;

  // Whether all lanes that read one address of global memory get one value. Within a gang they
  // do. Within a block they may not: another block can be writing it.
  bool trustsLoads = true;

  // For asking what a whole block has in common.
  static GangGeometry wholeBlock(bool trustsLoads) { return {0, 0, trustsLoads}; }
  bool isWholeBlock() const { return width == 0; }
  unsigned rows() const { return width / row; }
};

struct Shape {
  enum Kind : uint8_t {
    Unknown,  // Not reached yet, or undefined.
    Linear,   // base + stride * lane in each row, wrapping. Held as scalars.
    Likely,   // Held as a vector, but probably one or two runs with that stride.
    Varying,
  };
  static constexpr uint8_t kAllBits = 255;

  Kind kind = Unknown;
  bool perRow = false;      // Linear: each row has a base of its own.
  uint8_t zeros = 0;        // Linear: so many low bits of the base are 0.
  uint8_t bits = kAllBits;  // Linear: every lane is below 2 to this power.
  int64_t stride = 0;

  static Shape uniform() { return {Linear}; }
  static Shape likely(int64_t stride) { return {Likely, false, 0, kAllBits, stride}; }
  static Shape varying() { return {Varying}; }

  bool isLinear() const { return kind <= Linear; }
  bool isRowUniform() const { return isLinear() && stride == 0; }
  bool isUniform() const { return isRowUniform() && !perRow; }

  // For a value that lanes got at different times or by different paths.
  Shape mixed() const { return kind == Linear ? likely(stride) : *this; }
  // The lattice meet: the most precise shape that covers both.
  Shape meet(const Shape& other) const;

  friend bool operator==(const Shape&, const Shape&) = default;
};

llvm::raw_ostream& operator<<(llvm::raw_ostream& stream, const Shape& shape);

Shape shapeOfConstant(const llvm::Value& constant);

// Of anything but a phi or a restored value, from the shapes of its operands.
Shape deriveShape(const llvm::Instruction& instruction, GangGeometry geometry,
                  llvm::function_ref<Shape(const llvm::Value*)> shapeOf);

}  // namespace hostwarp::compiler
