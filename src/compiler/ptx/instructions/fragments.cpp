// Moving matrices between memory and a warp's registers.
#include "compiler/ptx/instructions/fragments.h"

#include <bit>

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/ir/conventions.h"
#include "compiler/ir/tiles.h"
#include "compiler/ptx/instructions/memory.h"

namespace hostwarp::compiler::lowering {
namespace {

using llvm::Align;

constexpr unsigned kHalfFragmentRegisters = 8;
constexpr unsigned kBlockBytes = sizeof(abi::TileRegister);
constexpr unsigned kMatrixRowBytes = 16;  // As ldmatrix and stmatrix move them.

void syncWarp(Builder& b) { b.call("__hw_sync_warp", b.getVoidTy(), b.allLanes()); }

abi::TileOperation moveOf(abi::TileOperation::Kind kind, unsigned words, unsigned transposedBytes) {
  return {.kind = kind,
          .words = static_cast<abi::u8>(words),
          .transposedBytes = static_cast<abi::u8>(transposedBytes)};
}

// Where the lane's run is, when so many blocks move at once.
Value* addressOfRun(Builder& b, unsigned firstBlock, unsigned blocks, BlockAddress addressOf) {
  Value* byte = b.CreateMul(b.lane(), b.getInt32(4 * blocks));
  return addressOf(
      b.CreateAdd(b.CreateLShr(byte, llvm::Log2_32(kBlockBytes)), b.getInt32(firstBlock)),
      b.CreateAnd(byte, kBlockBytes - 1));
}

ValueList readElements(Op& op, size_t position, Type element, unsigned count) {
  ValueList elements;
  for (Value* held : op.readVector(position, registerType(element),
                                   count / MatrixShape::elementsPerRegister(element)))
    elements.append(op.b.split(held, bitsOf(element)));
  return elements;
}

void writeElements(Op& op, ArrayRef<Value*> elements, Type element) {
  const unsigned count = MatrixShape::elementsPerRegister(element);
  ValueList registers;
  for (size_t i = 0; i < elements.size(); i += count)
    registers.push_back(op.b.join(elements.slice(i, count)));
  op.writeVector(registers);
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
        bytes_(bytesOf(op.type())) {
    Value* lane = b.lane();
    row_ = b.CreateLShr(lane, 2);
    column_ = b.CreateMul(b.CreateAnd(lane, kQuadLanes - 1), b.getInt32(run));
  }

  Value* addressOf(unsigned rowBlock, unsigned columnBlock, unsigned element) {
    Value* row = b.CreateAdd(row_, b.getInt32(rowBlock * kBlockLines));
    Value* column = b.CreateAdd(column_, b.getInt32(columnBlock * kQuadLanes * run_ + element));
    if (!isRowMajor_) std::swap(row, column);
    Value* index = b.CreateAdd(b.CreateMul(row, stride_), column);
    return b.offset(start_, b.CreateMul(index, b.getInt32(bytes_)));
  }

  Value* load(llvm::Type* type, unsigned rowBlock, unsigned columnBlock, unsigned element) {
    return b.CreateAlignedLoad(type, addressOf(rowBlock, columnBlock, element),
                               Align(type->getScalarSizeInBits() / 8));
  }

 private:
  Builder& b;
  Value *start_, *stride_, *row_, *column_;
  bool isRowMajor_;
  unsigned run_, bytes_;
};

void requireAligned(Builder& b, Value* address, unsigned bytes) {
  b.call("__hw_check_aligned", b.getVoidTy(), {address, b.getInt32(bytes)});
}

// nvcc names the space wherever it can tell, but hostwarp-cc leaves that to us.
bool isInSharedMemory(Op& op, const Value* start) {
  if (op.body.source() || op.space() != StateSpace::Generic)
    return op.space() == StateSpace::Shared;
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

void loadFactor(Op& op, const MatrixShape& shape) {
  Builder& b = op.b;
  const Type type = op.type();
  const bool isA = op.has("a"), isAlongK = op.has("row") == isA;
  if (bitsOf(type) < 8 && !isAlongK) op.fail("elements narrower than a byte must lie along k");
  const unsigned rows = isA ? shape.m : shape.n, blocks = rows / kBlockLines;
  Value* start = op.address(1, op.space());
  Value* stride = strideOf(op, isAlongK ? shape.k : rows);
  const bool isByWords = isAlongK || bitsOf(type) > 8;
  unsigned pieceBytes = isByWords ? std::max(4U, bytesOf(type)) : 1;
  if (isByWords && bitsOf(type) <= 16 && isInSharedMemory(op, start)) {  // As ldmatrix does.
    pieceBytes = kMatrixRowBytes;
    requireAligned(b, stride, 8 * pieceBytes / bitsOf(type));
  }
  stride = alignToPieces(op, start, stride, pieceBytes);

  const unsigned depth = shape.depth(type), needed = blocks * depth;
  ValueList registers;
  if (type == Type::F64) {
    registers.push_back(LaneView(op, start, stride, isAlongK, 1).load(b.getDoubleTy(), 0, 0, 0));
  } else {
    // Along k, a block is a row of 16 bytes for each line. Across, it is a row for each k.
    const unsigned transposedBytes = isAlongK ? 0 : bytesOf(type);
    const unsigned rowBytes = isAlongK ? kMatrixRowBytes : kBlockLines * transposedBytes;
    Value* strideBytes = bitsOf(type) >= 8 ? b.CreateMul(stride, b.getInt32(bytesOf(type)))
                                           : b.CreateUDiv(stride, b.getInt32(8 / bitsOf(type)));
    const auto addressOf = [&](Value* index, Value* byte) {
      Value* inner = b.getInt32(isA ? blocks : depth);
      Value *down = b.CreateURem(index, inner), *across = b.CreateUDiv(index, inner);
      if (isA != isAlongK) std::swap(down, across);
      Value* row = b.CreateAdd(b.CreateMul(down, b.getInt32(kBlockBytes / rowBytes)),
                               b.CreateUDiv(byte, b.getInt32(rowBytes)));
      Value* inRow =
          b.CreateAdd(b.CreateMul(across, b.getInt32(rowBytes)), b.CreateAnd(byte, rowBytes - 1));
      return b.offset(start, b.CreateAdd(b.CreateMul(row, strideBytes), inRow));
    };
    registers =
        loadBlocks(op, {needed, transposedBytes, std::min(rowBytes, kMatrixRowBytes)}, addressOf);
  }
  while (registers.size() < registersListed(op, type, needed))
    registers.push_back(ValueList::value_type{registers[registers.size() - needed]});
  op.writeVector(registers);
}

void transferAccumulator(Op& op, const MatrixShape& shape) {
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

  ValueList elements =
      stores ? readElements(op, 1, type, shape.elementsOfC()) : ValueList(shape.elementsOfC());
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

MatrixShape::MatrixShape(const Op& op) {
  for (llvm::StringRef word : op.modifiers())
    if (word.consume_front("m") && !word.consumeInteger(10, m) && word.consume_front("n") &&
        !word.consumeInteger(10, n) && word.consume_front("k") && !word.consumeInteger(10, k))
      return;
}

unsigned registersListed(const Op& op, Type element, unsigned needed) {
  return op.is("wmma") && element == Type::F16 ? kHalfFragmentRegisters : needed;
}

ValueList loadBlocks(Op& op, const Blocks& blocks, BlockAddress addressOf,
                     llvm::function_ref<void(Value*, unsigned)> afterEachLoad) {
  Builder& b = op.b;
  ValueList registers;
  while (registers.size() < blocks.count) {
    const unsigned first = registers.size();
    const unsigned count = std::bit_floor(std::min(blocks.count - first, blocks.longestRun / 4));
    Value* address = addressOfRun(b, first, count, addressOf);
    llvm::Type* word = b.getInt32Ty();
    Value* run = b.CreateAlignedLoad(count > 1 ? llvm::FixedVectorType::get(word, count) : word,
                                     address, Align(1));
    ValueList words;
    for (unsigned i = 0; i < count; ++i)
      words.push_back(count > 1 ? b.CreateExtractElement(run, i) : run);
    registers.append(
        emitTile(b, moveOf(abi::TileOperation::kSpread, count, blocks.transposedBytes), words));
    if (afterEachLoad) afterEachLoad(address, 4 * count);
  }
  return registers;
}

Value* shuffle(Builder& b, Value* value, Value* sourceLane) {
  ValueList words = b.split(b.bitsOf(value), 32);
  for (Value*& word : words)
    word = b.call("__hw_shuffle", b.getInt32Ty(), {b.allLanes(), word, sourceLane});
  return b.CreateBitCast(b.join(words), value->getType());
}

// Lane 8i + r has the address of row r of matrix i.
void lowerMoveMatrices(Op& op) {
  Builder& b = op.b;
  const bool loads = op.is("ldmatrix");
  const unsigned count = op.oneOf({"x1", "x2", "x4"}).text()[1] - '0';
  const unsigned transposedBytes = op.has("trans") ? 2 : 0;
  Value* ownRow = b.CreatePtrToInt(sharedAddress(op, loads ? 1 : 0), b.getInt32Ty());
  const auto addressOf = [&](Value* index, Value* byte) {
    Value* holder = b.CreateAdd(b.CreateMul(index, b.getInt32(kBlockLines)), b.CreateLShr(byte, 4));
    Value* row = count == 4 ? ownRow : shuffle(b, ownRow, holder);
    requireAligned(b, row, kMatrixRowBytes);
    return b.offset(op.toPointer(row, StateSpace::Shared), b.CreateAnd(byte, kMatrixRowBytes - 1));
  };

  syncWarp(b);
  if (loads) {
    op.writeVector(loadBlocks(op, {count, transposedBytes}, addressOf));
  } else {
    Value* address = addressOfRun(b, 0, count, addressOf);
    const ValueList blocks = op.readVector(1, Type::B32, count);
    storeElements(b, address,
                  emitTile(b, moveOf(abi::TileOperation::kCollect, count, transposedBytes), blocks))
        ->setAlignment(Align(1));
  }
  syncWarp(b);
}

void lowerTransposeMatrix(Op& op) {
  op.write(emitTile(op.b, moveOf(abi::TileOperation::kSpread, 1, 2), op.readWord(1)).front());
}

void lowerFragmentTransfer(Op& op) {
  if (op.has("store") != op.has("d")) op.fail("only d is stored, and only the others are loaded");
  const MatrixShape shape(op);
  syncWarp(op.b);
  if (op.has("a") || op.has("b"))
    loadFactor(op, shape);
  else
    transferAccumulator(op, shape);
  syncWarp(op.b);
}

}  // namespace hostwarp::compiler::lowering
