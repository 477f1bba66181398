// mbarrier objects, small asynchronous copies and dependent launches.
#include "abi/copies.h"
#include "abi/mbarrier.h"
#include "abi/tensor_map.h"
#include "compiler/ptx/instructions/memory.h"

namespace hostwarp::compiler::lowering {
namespace {

using namespace abi::mbarrier;
using abi::Completion;
using abi::kBulkUnit;
using llvm::Align;
using llvm::AtomicOrdering;

Value* shifted(Builder& b, Value* count, unsigned shift) {
  return b.CreateShl(b.resize(count, 64), shift);
}

Value* addToBarrier(Builder& b, Value* barrier, Value* change) {
  return b.CreateAtomicRMW(llvm::AtomicRMWInst::Add, barrier, change, Align(8),
                           AtomicOrdering::AcquireRelease, scopeNamed(b, "cluster"));
}

// Returns the state before. The thread that leaves nothing outstanding starts the next phase.
Value* advance(Op& op, Value* barrier, Value* change) {
  Builder& b = op.b;
  Value* before = addToBarrier(b, barrier, change);
  Value* after = b.CreateAdd(before, change);
  Value* isComplete = b.CreateIsNull(b.CreateLShr(after, kPendingShift));
  op.body.when(b.CreateAnd(isComplete, b.CreateIsNotNull(change)), [&] {
    Value* pending = b.CreateShl(b.CreateLShr(after, kExpectedShift), kPendingShift);
    Value* flip = b.CreateSub(b.CreateXor(after, 1), after);
    addToBarrier(b, barrier, b.CreateAdd(pending, flip));
  });
  return before;
}

void arrive(Op& op, Value* barrier) {
  advance(op, barrier, op.b.getInt64(~uint64_t{0} << kPendingShift));
}

void completeBytes(Op& op, Value* barrier, Value* bytes) {
  advance(op, barrier, op.b.CreateNeg(shifted(op.b, bytes, kBytesShift)));
}

Value* numberOf(Builder& b, Value* barrier) { return b.CreatePtrToInt(barrier, b.getInt32Ty()); }

// Issues the pieces of one instruction's copy.
struct CopyPieces {
  Builder& b;
  Completion completion;
  Value* barrier = nullptr;

  // See __hw_copy_issue for what null stands for.
  void issue(Value* target, Value* source, unsigned bytes) const {
    Value* none = llvm::ConstantPointerNull::get(b.getPtrTy());
    if (!target) target = none;
    if (!source) source = none;
    const auto spaceOf = [](Value* pointer) {
      return pointer->getType()->getPointerAddressSpace();
    };
    b.call("__hw_copy_issue.p" + llvm::Twine(spaceOf(target)) + ".p" + llvm::Twine(spaceOf(source)),
           b.getVoidTy(),
           {target, source, b.getInt32(bytes), b.enumerator(completion),
            barrier ? numberOf(b, barrier) : b.getInt32(0)});
  }
};

}  // namespace

void lowerBarrierInit(Op& op) {
  Builder& b = op.b;
  Value* count = op.readWord(1);
  Value* expected = shifted(b, count, kExpectedShift);
  b.CreateAlignedStore(b.CreateOr(expected, shifted(b, count, kPendingShift)), sharedAddress(op, 0),
                       Align(8));
}

void lowerBarrierArrive(Op& op) {
  Builder& b = op.b;
  const bool hasCount = op.operandCount() > 2 && !op.has("expect_tx");
  Value* count = hasCount ? op.readWord(2) : b.getInt32(1);
  Value* change = b.CreateNeg(shifted(b, count, kPendingShift));
  if (op.has("arrive_drop")) change = b.CreateSub(change, shifted(b, count, kExpectedShift));
  if (op.has("expect_tx")) change = b.CreateAdd(change, shifted(b, op.readWord(2), kBytesShift));
  op.write(advance(op, sharedAddress(op, 1), change));
}

void lowerBarrierTransaction(Op& op) {
  Value *barrier = sharedAddress(op, 0), *bytes = op.readWord(1);
  if (op.has("complete_tx"))
    completeBytes(op, barrier, bytes);
  else
    advance(op, barrier, shifted(op.b, bytes, kBytesShift));
}

void lowerBarrierTest(Op& op) {
  Builder& b = op.b;
  Value* barrier = sharedAddress(op, 1);
  llvm::LoadInst* state = b.CreateAlignedLoad(b.getInt64Ty(), barrier, Align(8));
  state->setAtomic(AtomicOrdering::Acquire, scopeNamed(b, "cluster"));
  Value* asked = op.read(2, op.has("parity") ? Type::U32 : Type::B64);
  Value* phase = b.resize(state, 1);
  Value* hasEnded = b.CreateXor(phase, b.resize(asked, 1));
  b.call("__hw_copy_test", b.getVoidTy(), {numberOf(b, barrier), hasEnded});
  op.write(hasEnded);
  if (op.has("try_wait") && op.operandCount() > 3) op.operand(3);  // A time limit.
}

void lowerPendingCount(Op& op) {
  op.write(op.b.resize(op.b.extendedField(op.read(1), kPendingShift, kCountBits, false), 32));
}

void lowerAsyncCopy(Op& op) {
  Builder& b = op.b;
  Value *target = op.address(0, StateSpace::Shared), *source = op.address(1, StateSpace::Global);
  const uint64_t bytes = op.literal(2);
  if (bytes != 4 && bytes != 8 && bytes != 16) op.fail("the size must be 4, 8 or 16");
  const CopyPieces copies{b, Completion::Group};
  if (op.operandCount() <= 3U + op.has("L2::cache_hint"))
    return copies.issue(target, source, bytes);

  // Nothing past the bytes to be read may be touched, and the rest is filled with zeros.
  Value* all = b.getInt32(bytes);
  const bool isAllOrNothing = op.isPredicate(3);
  Value* wanted =
      isAllOrNothing ? b.CreateSelect(op.read(3, Type::Pred), b.getInt32(0), all) : op.readWord(3);
  Value* isWhole = b.CreateICmpUGE(wanted, all);
  op.body.when(isWhole, [&] { copies.issue(target, source, bytes); });
  op.body.when(b.CreateNot(isWhole), [&] {
    if (isAllOrNothing) return copies.issue(target, nullptr, bytes);
    Value* isEmpty = b.CreateIsNull(wanted);
    op.body.when(isEmpty, [&] { copies.issue(target, nullptr, bytes); });
    op.body.forEach(b.CreateSelect(isEmpty, wanted, all), 1, [&](Value* offset) {
      Value *to = b.offset(target, offset), *isRead = b.CreateICmpULT(offset, wanted);
      op.body.when(isRead, [&] { copies.issue(to, b.offset(source, offset), 1); });
      op.body.when(b.CreateNot(isRead), [&] { copies.issue(to, nullptr, 1); });
    });
  });
}

// Without .noinc, the pending count is raised and then lowered by the arrival, which cancels out.
void lowerArriveAfterCopies(Op& op) {
  Value* barrier = sharedAddress(op, 0);
  op.b.call("__hw_copy_attach", op.b.getVoidTy(), numberOf(op.b, barrier));
  if (op.has("noinc")) arrive(op, barrier);
}

void lowerCopyGroups(Op& op) {
  Builder& b = op.b;
  Value* completion = b.enumerator(op.has("bulk") ? Completion::BulkGroup : Completion::Group);
  if (!op.has("wait_group")) b.call("__hw_copy_commit", b.getVoidTy(), completion);
  if (op.has("commit_group")) return;
  Value* latestGroups = b.getInt32(op.has("wait_all") ? 0 : op.literal(0));
  b.call("__hw_copy_wait", b.getVoidTy(), {completion, latestGroups, b.getInt1(!op.has("read"))});
}

void lowerGridDependency(Op& op) {
  op.b.call(op.has("wait") ? "__hw_await_prerequisite" : "__hw_launch_dependents",
            op.b.getVoidTy());
}

// Cancelling is allowed to fail, and here always does: every block runs by itself.
void lowerTryCancel(Op& op) {
  Builder& b = op.b;
  Value* barrier = sharedAddress(op, 1);
  CopyPieces{b, Completion::Barrier, barrier}.issue(sharedAddress(op, 0), nullptr, kBulkUnit);
  completeBytes(op, barrier, b.getInt32(kBulkUnit));
}

void lowerQueryCancel(Op& op) {
  op.operand(1);
  op.write(op.b.getIntN(op.has("is_canceled") ? 1 : 32, 0));
}

void lowerAsyncStore(Op& op) {
  Value *target = sharedAddress(op, 0), *barrier = sharedAddress(op, 2);
  const ValueList elements = op.readVector(1, op.type(), op.vectorWidth());
  if (op.is("red"))
    updateAtomically(op, target, elements[0]);
  else
    storeElements(op.b, target, elements);
  completeBytes(op, barrier, op.b.getInt32(bytesOf(op.type()) * elements.size()));
}

}  // namespace hostwarp::compiler::lowering
