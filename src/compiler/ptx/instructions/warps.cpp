// Operations across a warp, a block or a cluster.
#include "compiler/ptx/op.h"

namespace hostwarp::compiler::lowering {
namespace {

// The old forms without .sync involve whichever lanes are running together.
Value* membersAt(Op& op, size_t position) {
  return op.has("sync") ? op.readWord(position) : op.b.call("__hw_active_lanes", op.b.getInt32Ty());
}

Value* ballot(Builder& b, Value* members, Value* vote) {
  return b.call("__hw_ballot", b.getInt32Ty(), {members, vote});
}

// Only the checker cares whether threads may meet at different instructions.
const char* alignmentSuffix(const Op& op) {
  return op.is("barrier") && !op.has("aligned") ? ".unaligned" : "";
}

// A barrier number that PTX lacks is mapped to kBarrierCount, on which the engine faults. Those in
// between are for our own use.
Value* readBarrierNumber(Op& op, size_t position) {
  Builder& b = op.b;
  Value* number = op.readWord(position);
  return b.CreateSelect(b.CreateICmpULT(number, b.getInt32(abi::kNamedBarriers)), number,
                        b.getInt32(abi::kBarrierCount));
}

}  // namespace

void lowerShuffle(Op& op) {
  Builder& b = op.b;
  Value *value = op.read(1), *argument = b.CreateAnd(op.read(2), 31), *control = op.read(3);
  Value *lane = b.lane(), *segmentMask = b.extendedField(control, 8, 5, false);
  Value *first = b.CreateAnd(lane, segmentMask), *withinMask = b.CreateXor(segmentMask, 31);
  Value* limit = b.CreateOr(first, b.CreateAnd(control, withinMask));

  Value* source = op.has("up")     ? b.CreateSub(lane, argument)
                  : op.has("down") ? b.CreateAdd(lane, argument)
                  : op.has("bfly") ? b.CreateXor(lane, argument)
                                   : b.CreateOr(first, b.CreateAnd(argument, withinMask));
  Value* isInRange = op.has("up")                                ? b.CreateICmpSGE(source, limit)
                     : op.has("bfly") && limit == b.getInt32(31) ? b.getTrue()
                                                                 : b.CreateICmpULE(source, limit);
  source = b.CreateSelect(isInRange, source, lane);
  op.writePair(b.call("__hw_shuffle", b.getInt32Ty(), {membersAt(op, 4), value, source}),
               isInRange);
}

void lowerVote(Op& op) {
  Builder& b = op.b;
  Value *vote = op.read(1, Type::Pred), *members = membersAt(op, 2);
  if (op.has("ballot")) return op.write(ballot(b, members, vote));
  if (op.has("any")) return op.write(b.CreateIsNotNull(ballot(b, members, vote)));
  Value* all = b.CreateIsNull(ballot(b, members, b.CreateNot(vote)));
  op.write(op.has("all") ? all : b.CreateOr(all, b.CreateIsNull(ballot(b, members, vote))));
}

void lowerMatch(Op& op) {
  Builder& b = op.b;
  const std::string name = "__ptx_match_" + std::string(op.oneOf({"any", "all"}).text()) + "_" +
                           std::string(op.oneOf({"b32", "b64"}).text());
  Value* lanes = b.call(name, b.getInt32Ty(), {op.readWord(2), op.read(1)});
  op.writePair(lanes, b.CreateIsNotNull(lanes));
}

void lowerWarpReduce(Op& op) {
  std::string name =
      "__ptx_redux_" + std::string(op.oneOf({"add", "min", "max", "and", "or", "xor"}).text());
  if (op.has("min") || op.has("max")) name += isSigned(op.type()) ? "_s32" : "_u32";
  op.write(op.b.call(name, op.b.getInt32Ty(), {op.readWord(2), op.read(1)}));
}

void lowerElect(Op& op) {
  Builder& b = op.b;
  Value* present = ballot(b, op.readWord(1), b.getTrue());
  Value* leader = b.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, present, b.getFalse());
  op.writePair(leader, b.CreateICmpEQ(leader, b.lane()));
}

void lowerActiveMask(Op& op) { op.write(op.b.call("__hw_active_lanes", op.b.getInt32Ty())); }

void lowerWarpBarrier(Op& op) { op.b.call("__hw_sync_warp", op.b.getVoidTy(), op.readWord(0)); }

void lowerBlockBarrier(Op& op) {
  Builder& b = op.b;
  Value* id = readBarrierNumber(op, 0);
  Value* threads = op.has("arrive") || op.operandCount() > 1 ? op.readWord(1) : b.getInt32(0);
  const char* name = op.has("arrive") ? "__hw_barrier_arrive" : "__hw_barrier";
  b.call(llvm::Twine(name) + alignmentSuffix(op), b.getVoidTy(), {id, threads});
}

void lowerBarrierReduce(Op& op) {
  Builder& b = op.b;
  const bool hasCount = op.operandCount() > 3;
  Value *id = readBarrierNumber(op, 1), *threads = hasCount ? op.readWord(2) : b.getInt32(0);
  Value* vote = op.read(hasCount ? 3 : 2, Type::Pred);
  Value* count = b.call(llvm::Twine("__hw_barrier_count") + alignmentSuffix(op), b.getInt32Ty(),
                        {id, threads, op.has("and") ? b.CreateNot(vote) : vote});
  op.write(op.has("popc")  ? count
           : op.has("and") ? b.CreateIsNull(count)
                           : b.CreateIsNotNull(count));
}

void lowerClusterBarrier(Op& op) {
  op.b.call(op.has("arrive") ? "__hw_cluster_arrive" : "__hw_cluster_wait", op.b.getVoidTy());
}

}  // namespace hostwarp::compiler::lowering
