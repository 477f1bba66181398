// wgmma. Each of the four warps computes 16 rows of the result, at once rather than asynchronously.
#include "abi/copies.h"
#include "compiler/ir/tiles.h"
#include "compiler/ptx/instructions/memory.h"
#include "compiler/ptx/instructions/products.h"

namespace hostwarp::compiler::lowering {
namespace {

using abi::Completion;
using abi::kWarpgroupThreads;
using abi::TileOperation;

constexpr unsigned kMostColumns = 256;

Value* threadOf(Builder& b) { return b.call("__hw_thread", b.getInt32Ty()); }

// From the start of the thread's warpgroup to the end of the block's last warp.
Value* threadsFromWarpgroup(Builder& b) {
  Value* threads = b.getInt32(1);
  for (const unsigned axis : {0, 1, 2})
    threads = b.CreateMul(threads, b.call("__hw_block_size", b.getInt32Ty(), b.getInt32(axis)));
  threads = b.CreateAnd(b.CreateAdd(threads, b.getInt32(abi::kWarpSize - 1)), -abi::kWarpSize);
  return b.CreateSub(threads, b.CreateAnd(threadOf(b), -kWarpgroupThreads));
}

// A matrix in shared memory, as its descriptor has it. Addresses here count pieces of 16 bytes.
class SharedMatrix {
 public:
  SharedMatrix(Op& op, size_t position, bool isAcrossK) : op_(op), b(op.b), isAcrossK_(isAcrossK) {
    const ValueList words = b.split(op.read(position, Type::B64), 32);
    const auto field = [&](unsigned first, unsigned bits) {
      return b.extendedField(words[first / 32], first % 32, bits, false);
    };
    start_ = field(0, 14);
    patternStart_ = field(49, 3);
    // The modes 1, 2 and 3 have rows of 8, 4 and 2 pieces.
    rowShift_ = b.CreateAnd(b.CreateNeg(field(62, 2)), 3);
    inRow_ = b.CreateSub(b.CreateShl(b.getInt32(1), rowShift_), b.getInt32(1));
    Value *leading = field(16, 14), *stride = field(32, 14);
    Value* areSwapped = b.CreateAnd(b.getInt1(isAcrossK), b.CreateIsNull(rowShift_));
    nextRows_ = b.CreateSelect(areSwapped, leading, stride);
    nextColumns_ = b.CreateSelect(areSwapped, stride, leading);
  }

  // `placeOf` gives the block of lines and the step along k of a register.
  ValueList load(unsigned count, llvm::function_ref<std::pair<Value*, Value*>(Value*)> placeOf) {
    return loadBlocks(
        op_, {.count = count, .transposedBytes = isAcrossK_ ? 2U : 0U},
        [&](Value* index, Value* byte) {
          const auto [block, step] = placeOf(index);
          Value* piece =
              pieceAt(isAcrossK_ ? step : block, isAcrossK_ ? block : step, b.CreateLShr(byte, 4));
          return b.offset(addressOf(piece), b.CreateAnd(byte, 15));
        },
        [&](Value* address, unsigned bytes) {
          b.call("__hw_copy_issue.p0.p3", b.getVoidTy(),
                 {llvm::ConstantPointerNull::get(b.getPtrTy()), address, b.getInt32(bytes),
                  b.enumerator(Completion::MatrixGroup), b.getInt32(0)});
        });
  }

 private:
  // Memory has groups of 8 rows, each row of up to 8 pieces.
  Value* pieceAt(Value* group, Value* column, Value* row) {
    Value* piece = b.CreateAdd(b.CreateShl(row, rowShift_), b.CreateAnd(column, inRow_));
    piece = b.CreateAdd(piece, b.CreateMul(b.CreateLShr(column, rowShift_), nextColumns_));
    piece = b.CreateAdd(b.CreateAdd(piece, start_), b.CreateMul(group, nextRows_));
    return b.CreateXor(piece,
                       b.CreateAnd(b.CreateSub(b.CreateLShr(piece, 3), patternStart_), inRow_));
  }

  Value* addressOf(Value* piece) {
    Value* own = b.CreateShl(b.call("__hw_cluster_rank", b.getInt32Ty()), abi::kClusterRankShift);
    return op_.toPointer(b.CreateAdd(b.CreateShl(piece, 4), own), StateSpace::Shared);
  }

  Op& op_;
  Builder& b;
  bool isAcrossK_;
  Value *start_, *patternStart_, *rowShift_, *inRow_, *nextRows_, *nextColumns_;
};

void requireHopper(Op& op) {
  if (!op.body.environment.device->tensorCores.hasWarpgroups) op.fail("only sm_90a has it");
}

MatrixShape shapeOfWarp(Op& op) {
  MatrixShape shape(op);
  const unsigned step = !isFloat(op.type()) && shape.n > 32 ? 16 : kBlockLines;
  if (shape.n == 0 || shape.n > kMostColumns || shape.n % step) op.fail("has no such shape");
  shape.m /= kWarpgroupThreads / abi::kWarpSize;
  return shape;
}

// A constant operand that must be one of two. Returns whether it is the second.
bool isSecondOf(Op& op, size_t position, int first, int second) {
  const auto value = static_cast<int>(op.literal(position));
  if (value != first && value != second)
    op.fail("operand " + llvm::Twine(position + 1) + " must be " + llvm::Twine(first) + " or " +
            llvm::Twine(second));
  return value == second;
}

}  // namespace

void lowerWarpgroupMultiply(Op& op) {
  Builder& b = op.b;
  requireHopper(op);
  const Type sum = op.type(), factor = op.type(1);
  TileOperation operation = describeProduct(op, shapeOfWarp(op), factor, op.type(2), sum);
  operation.flags |= TileOperation::kMayIgnoreC | TileOperation::kIsAsynchronous;

  size_t next = 3;
  Value* metadata = nullptr;
  if (operation.has(TileOperation::kSparse))
    metadata = readMetadata(op, std::exchange(next, 5), operation);
  Value* addsC =
      op.isPredicate(next) ? op.read(next, Type::Pred) : b.getInt1(isSecondOf(op, next, 0, 1));
  ++next;
  for (unsigned i = 0; isFloat(sum) && i < 2; ++i)
    if (isSecondOf(op, next++, 1, -1)) operation.flags ^= TileOperation::kNegates;
  const bool isAHeld = componentCount(op.operand(1)) > 1;
  const auto isTransposed = [&] { return bitsOf(factor) == 16 && isSecondOf(op, next++, 0, 1); };
  const bool isAAcrossK = !isAHeld && isTransposed(), isBAcrossK = isTransposed();

  op.body.when(b.CreateICmpULT(threadsFromWarpgroup(b), b.getInt32(kWarpgroupThreads)), [&] {
    b.call("__hw_fault", b.getVoidTy(), b.enumerator(abi::Fault::IllegalInstruction));
  });

  const unsigned registersOfA = operation.firstOfB() - operation.firstOfA();
  ValueList inputs = readRegisters(op, 0, sum, operation.sums());
  if (isAHeld) {
    inputs.append(readRegisters(op, 1, factor, registersOfA));
  } else {
    Value* firstBlock = b.CreateShl(b.extendedField(threadOf(b), 5, 2, false), 1);
    inputs.append(SharedMatrix(op, 1, isAAcrossK).load(registersOfA, [&](Value* index) {
      return std::pair(b.CreateAdd(firstBlock, b.CreateAnd(index, 1)), b.CreateLShr(index, 1));
    }));
  }
  inputs.append(SharedMatrix(op, 2, isBAcrossK)
                    .load(operation.metadata() - operation.firstOfB(), [&](Value* index) {
                      return std::pair(b.CreateLShr(index, llvm::Log2_32(operation.depth)),
                                       b.CreateAnd(index, operation.depth - 1));
                    }));
  if (metadata) inputs.push_back(metadata);
  inputs.push_back(b.resize(addsC, 32));
  writeRegisters(op, emitTile(b, operation, inputs), sum);
}

void lowerWarpgroupGroups(Op& op) {
  Builder& b = op.b;
  requireHopper(op);
  Value* completion = b.enumerator(Completion::MatrixGroup);
  if (op.has("commit_group")) b.call("__hw_copy_commit", b.getVoidTy(), completion);
  if (!op.has("wait_group")) return;
  b.call("__hw_copy_wait", b.getVoidTy(), {completion, b.getInt32(op.literal(0)), b.getFalse()});
  // The wait is for the products of the whole warpgroup: one thread may now free their operands.
  Value* number = b.CreateUDiv(threadOf(b), b.getInt32(kWarpgroupThreads));
  b.call("__hw_barrier", b.getVoidTy(),
         {b.CreateAdd(number, b.getInt32(abi::kNamedBarriers)),
          b.minimum(threadsFromWarpgroup(b), b.getInt32(kWarpgroupThreads), false)});
}

}  // namespace hostwarp::compiler::lowering
