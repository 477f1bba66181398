#include "compiler/plan/streaming_loops.h"

#include <bit>

#include <llvm/IR/IRBuilder.h>

#include "abi/block.h"
#include "compiler/analysis/address.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr const char* kNumberMark = "hw.loop";
constexpr unsigned kFewestThreads = 128;
constexpr uint64_t kLeastBytesForThread = 32;  // In one iteration, to pay for the barrier.
constexpr uint64_t kShortestPrefetch = 1024;   // A loop that moves less stays in the cache.

template <class IsDense>
bool streams(const Loop& loop, IsDense isDense) {
  uint64_t bytes = 0;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& instruction : *block) {
      const auto* distance = primitiveOf(&instruction) == Primitive::Prefetch
                                 ? dyn_cast<ConstantInt>(instruction.getOperand(0))
                                 : nullptr;
      if (distance && distance->getValue().abs().ult(kShortestPrefetch)) return false;
      const Access access(instruction);
      if (!access) continue;
      if (access.isShared() || !isDense(access)) return false;
      bytes += access.bytes();
    }
  }
  return bytes >= kLeastBytesForThread;
}

}  // namespace

StreamingLoops::StreamingLoops(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  IRBuilder<> builder(function.getContext());
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || !streams(*loop, [](const Access&) { return true; })) continue;
    Metadata* number = ConstantAsMetadata::get(builder.getInt32(headers_.size()));
    loop->getHeader()->getTerminator()->setMetadata(kNumberMark,
                                                    MDNode::get(function.getContext(), number));
    headers_.push_back(loop->getHeader());
  }
}

bool StreamingLoops::addBarriers(const Regions& regions, const BlockOrders& orders,
                                 unsigned threads) {
  if (headers_.empty() || threads < kFewestThreads) return false;
  const unsigned width = std::min(std::bit_floor(threads), abi::kMaxWidth);
  const Divergence acrossWarps(regions, orders, {width, width});
  const auto isDense = [&](const Access& access) {
    const AddressPattern::Kind kind = classifyAddress(access, acrossWarps).kind;
    return kind == AddressPattern::Dense || kind == AddressPattern::Unwrapped;
  };
  for (const auto [index, order] : enumerate(orders)) {
    for (const auto [position, flow] : enumerate(acrossWarps.flowOf(index))) {
      const MDNode* mark = order.blocks()[position]->getTerminator()->getMetadata(kNumberMark);
      if (!mark || !flow.keepsLanes || !streams(*order.loopOf(position), isDense)) continue;
      const uint64_t number = mdconst::extract<ConstantInt>(mark->getOperand(0))->getZExtValue();
      if (BasicBlock* header = std::exchange(headers_[number], nullptr)) {
        IRBuilder<> builder(header, header->getFirstInsertionPt());
        barriers_.push_back(callPrimitive(builder, Primitive::Barrier, builder.getVoidTy(),
                                          {builder.getInt32(0), builder.getInt32(0)}));
      }
    }
  }
  return !barriers_.empty();
}

void StreamingLoops::removeBarriers() {
  for (Instruction* barrier : std::exchange(barriers_, {})) barrier->eraseFromParent();
}

}  // namespace hostwarp::compiler
