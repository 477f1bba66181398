// Moving matrices between memory and a warp's registers.
#include "compiler/ptx/instructions/fragments.h"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/back_end.h"
#include "compiler/ptx/instructions/memory.h"

namespace hostwarp::compiler::lowering {
namespace {

using llvm::Align;

constexpr unsigned kHalfFragmentRegisters = 8;
constexpr unsigned kMatrixRowBytes = 16;  // As ldmatrix and stmatrix move them.

void syncWarp(Builder& b) { b.call("__hw_sync_warp", b.getVoidTy(), b.allLanes()); }

Value* transpose(Builder& b, Value* pair) {
  return b.call("__ptx_transpose", b.getInt32Ty(), pair);
}

// A matrix in memory, seen from one lane. For B, rows and columns change places.
class LaneView {
 public:
  // The lane's share of a block is `run` neighbouring elements of one row.
  LaneView(Op& op, Value* start, Value* stride, bool isRowMajor, unsigned run)
      : b(op.b),
        start_(start),
        stride_(stride),
        isRowMajor_(isRowMajor),
        run_(run),
        bits_(bitsOf(op.type())) {
    Value* lane = b.lane();
    row_ = b.CreateLShr(lane, 2);
    column_ = b.CreateMul(b.CreateAnd(lane, kQuadLanes - 1), b.getInt32(run));
  }

  Value* addressOf(unsigned rowBlock, unsigned columnBlock, unsigned element) {
    Value* row = b.CreateAdd(row_, b.getInt32(rowBlock * kBlockRows));
    Value* column = b.CreateAdd(column_, b.getInt32(columnBlock * kQuadLanes * run_ + element));
    if (!isRowMajor_) std::swap(row, column);
    Value* index = b.CreateAdd(b.CreateMul(row, stride_), column);
    return b.offset(start_, bits_ >= 8 ? b.CreateMul(index, b.getInt32(bits_ / 8))
                                       : b.CreateLShr(index, llvm::Log2_32(8 / bits_)));
  }

  Value* load(llvm::Type* type, unsigned rowBlock, unsigned columnBlock, unsigned element) {
    return b.CreateAlignedLoad(type, addressOf(rowBlock, columnBlock, element),
                               Align(type->getScalarSizeInBits() / 8));
  }

  Value* loadRegister(Type type, unsigned rowBlock, unsigned columnBlock) {
    if (isRowMajor_ || run_ == 1)
      return load(b.typeOf(registerType(type)), rowBlock, columnBlock, 0);
    Values elements;
    for (unsigned i = 0; i < run_; ++i)
      elements.push_back(load(b.typeOf(type), rowBlock, columnBlock, i));
    return b.join(elements);
  }

 private:
  Builder& b;
  Value *start_, *stride_, *row_, *column_;
  bool isRowMajor_;
  unsigned run_, bits_;
};

void requireAligned(Builder& b, Value* address, unsigned bytes) {
  b.call("__hw_check_aligned", b.getVoidTy(), {address, b.getInt32(bytes)});
}

// nvcc names the space wherever it can tell, but hostwarp-cc leaves that to us.
bool isInSharedMemory(Op& op, const Value* start) {
  if (op.body.source() || op.space() != Space::Generic) return op.space() == Space::Shared;
  llvm::SmallVector<const Value*> objects;
  llvm::getUnderlyingObjects(start, objects);
  return llvm::all_of(objects, [](const Value* object) {
    return object->getType()->getPointerAddressSpace() == kSharedSpace;
  });
}

Value* strideOf(Op& op, unsigned byDefault) {
  return op.operandCount() > 2 ? op.readWord(2) : op.b.getInt32(byDefault);
}

// The GPU moves a matrix in pieces of so many bytes. It faults if the first is misaligned, and
// counts the stride in whole pieces. Returns that stride.
Value* alignToPieces(Op& op, Value* start, Value* stride, unsigned pieceBytes) {
  Builder& b = op.b;
  requireAligned(b, b.CreatePtrToInt(start, b.getInt32Ty()), pieceBytes);
  return b.CreateAnd(stride, -(8 * pieceBytes / bitsOf(op.type())));
}

void loadFactor(Op& op, const Shape& shape) {
  const Type type = op.type();
  const bool isA = op.has("a"), isAlongK = op.has("row") == isA;
  if (bitsOf(type) < 8 && !isAlongK) op.fail("elements narrower than a byte must lie along k");
  const unsigned rows = isA ? shape.m : shape.n, blocks = rows / kBlockRows;
  Value* start = op.address(1, op.space());
  Value* stride = strideOf(op, isAlongK ? shape.k : rows);
  const bool isByWords = isAlongK || bitsOf(type) > 8;
  unsigned pieceBytes = isByWords ? std::max(4U, bytesOf(type)) : 1;
  if (isByWords && bitsOf(type) <= 16 && isInSharedMemory(op, start)) {  // As ldmatrix does.
    pieceBytes = kMatrixRowBytes;
    requireAligned(op.b, stride, 8 * pieceBytes / bitsOf(type));
  }
  stride = alignToPieces(op, start, stride, pieceBytes);
  LaneView view(op, start, stride, isAlongK, Shape::elementsPerRegister(type));

  const unsigned needed = blocks * shape.depth(type);
  Values registers(registersListed(op, type, needed));
  for (unsigned block = 0; block < blocks; ++block)
    for (unsigned step = 0; step < shape.depth(type); ++step)
      registers[isA ? shape.registerOfA(block, step) : shape.registerOfB(block, step, type)] =
          view.loadRegister(type, block, step);
  for (size_t i = needed; i < registers.size(); ++i) registers[i] = registers[i - needed];
  op.writeVector(registers);
}

void transferAccumulator(Op& op, const Shape& shape) {
  Builder& b = op.b;
  const Type type = op.type();
  const bool stores = op.has("store");
  Value* start = op.address(stores ? 0 : 1, op.space());
  // The GPU holds the transpose of a matrix that is wider than it is high.
  const bool hasPairsInMemory = op.has("row") != (shape.m < shape.n);
  const bool storesSingleHalves =
      stores && !hasPairsInMemory && op.has("row") && isInSharedMemory(op, start);
  const bool isByPairs = hasPairsInMemory || (type == Type::F16 && !storesSingleHalves);
  Value* stride = alignToPieces(op, start, strideOf(op, op.has("row") ? shape.n : shape.m),
                                bytesOf(type) << isByPairs);
  LaneView view(op, start, stride, op.has("row"), 2);

  Values elements =
      stores ? readElements(op, 1, type, shape.elementsOfC()) : Values(shape.elementsOfC());
  for (unsigned column = 0; column < shape.columnBlocks(); ++column)
    for (unsigned row = 0; row < shape.rowBlocks(); ++row)
      for (unsigned i = 0; i < 2; ++i) {
        Value*& element = elements[shape.elementOfC(row, column) + i];
        if (stores)
          b.CreateAlignedStore(element, view.addressOf(row, column, i), Align(bytesOf(type)));
        else
          element = view.load(b.typeOf(type), row, column, i);
      }
  if (!stores) writeElements(op, elements, type);
}

}  // namespace

Shape::Shape(const Op& op) {
  for (llvm::StringRef word : op.modifiers())
    if (word.consume_front("m") && !word.consumeInteger(10, m) && word.consume_front("n") &&
        !word.consumeInteger(10, n) && word.consume_front("k") && !word.consumeInteger(10, k))
      return;
}

unsigned registersListed(const Op& op, Type element, unsigned needed) {
  return op.is("wmma") && element == Type::F16 ? kHalfFragmentRegisters : needed;
}

Values readElements(Op& op, size_t position, Type element, unsigned count) {
  Values elements;
  for (Value* held :
       op.readVector(position, registerType(element), count / Shape::elementsPerRegister(element)))
    elements.append(op.b.split(held, bitsOf(element)));
  return elements;
}

void writeElements(Op& op, ArrayRef<Value*> elements, Type element) {
  const unsigned count = Shape::elementsPerRegister(element);
  Values registers;
  for (size_t i = 0; i < elements.size(); i += count)
    registers.push_back(op.b.join(elements.slice(i, count)));
  op.writeVector(registers);
}

Value* shuffle(Builder& b, Value* value, Value* sourceLane) {
  Values words = b.split(b.bitsOf(value), 32);
  for (Value*& word : words)
    word = b.call("__hw_shuffle", b.getInt32Ty(), {b.allLanes(), word, sourceLane});
  return b.CreateBitCast(b.join(words), value->getType());
}

// Lane 8i + r has the address of row r of matrix i.
void lowerMoveMatrices(Op& op) {
  Builder& b = op.b;
  const bool loads = op.is("ldmatrix");
  const unsigned count = op.oneOf({"x1", "x2", "x4"})[1] - '0';
  Value* ownRow = b.CreatePtrToInt(sharedAddress(op, loads ? 1 : 0), b.getInt32Ty());
  Values pairs = loads ? Values(count) : op.readVector(1, Type::B32, count);
  Value* lane = b.lane();
  Value *row = b.CreateLShr(lane, 2), *offset = b.CreateShl(b.CreateAnd(lane, kQuadLanes - 1), 2);

  syncWarp(b);
  for (auto [i, pair] : llvm::enumerate(pairs)) {
    Value* start = shuffle(b, ownRow, b.CreateAdd(row, b.getInt32(i * kBlockRows)));
    requireAligned(b, start, kMatrixRowBytes);
    Value* address = b.offset(op.toPointer(start, Space::Shared), offset);
    if (loads) pair = b.CreateAlignedLoad(b.getInt32Ty(), address, Align(4));
    if (op.has("trans")) pair = transpose(b, pair);
    if (!loads) b.CreateAlignedStore(pair, address, Align(4));
  }
  syncWarp(b);
  if (loads) op.writeVector(pairs);
}

void lowerTransposeMatrix(Op& op) { op.write(transpose(op.b, op.readWord(1))); }

void lowerFragmentTransfer(Op& op) {
  if (op.has("store") != op.has("d")) op.fail("only d is stored, and only the others are loaded");
  const Shape shape(op);
  syncWarp(op.b);
  if (op.has("a") || op.has("b"))
    loadFactor(op, shape);
  else
    transferAccumulator(op, shape);
  syncWarp(op.b);
}

}  // namespace hostwarp::compiler::lowering
