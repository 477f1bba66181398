#include "compiler/widen/streaming.h"

#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// So much of an array may still be in the caches when the next kernel reads it.
constexpr uint64_t kCachedBytes = 16 << 20;
// The threshold for a launch with enough threads to exceed kCachedBytes. It is not 0, because the
// blocks may all be rewriting the same few lines.
constexpr uint64_t kRewrittenBytes = 1 << 20;
// Without a loop, fewer threads write only a small part of a large array.
constexpr uint64_t kFewestThreads = 1 << 18;

// How far into an array the stores begin to stream.
Value* cachedBytes(Gang& gang, const Access& access) {
  LaneBuilder& builder = gang.builder;
  Value* threads = builder.CreateZExt(gang.environment.threads(), builder.getInt64Ty());
  for (const size_t axis : {0, 1, 2}) {
    Value* blocks = gang.environment.ofLaunch(offsetof(abi::Launch, grid) + axis * sizeof(abi::u32),
                                              builder.getInt32Ty());
    threads = builder.CreateMul(threads, builder.CreateZExt(blocks, builder.getInt64Ty()));
  }
  const auto ifAtLeast = [&](uint64_t count, uint64_t bytes, Value* otherwise) {
    return builder.CreateSelect(builder.CreateICmpUGE(threads, builder.getInt64(count)),
                                builder.getInt64(bytes), otherwise);
  };
  return ifAtLeast(kCachedBytes / access.bytes(), kRewrittenBytes,
                   ifAtLeast(gang.loop ? 0 : kFewestThreads, kCachedBytes, builder.getInt64(-1)));
}

}  // namespace

Value* shouldStream(Gang& gang, const Access& access, ArrayRef<Value*> rows) {
  LaneBuilder& builder = gang.builder;
  Environment& environment = gang.environment;
  const MDNode* mark = access.instruction->getMetadata(kStreamsMark);
  Value* array = environment.fixed(
      environment.ofLaunch(offsetof(abi::Launch, parameters)),
      mdconst::extract<ConstantInt>(mark->getOperand(0))->getZExtValue(), builder.getInt64Ty());
  Value* isFar =
      builder.CreateICmpUGE(builder.CreateSub(rows[0], array), cachedBytes(gang, access));
  Value* areAligned =
      builder.CreateIsNull(builder.CreateAnd(builder.CreateOr(rows), kCacheLine - 1));
  return builder.both(builder.all(gang.mask), builder.CreateAnd(areAligned, isFar));
}

void storeStreaming(LaneBuilder& builder, Value* whole, Value* pointer) {
  builder.CreateAlignedStore(whole, pointer, Align(kCacheLine))
      ->setMetadata(LLVMContext::MD_nontemporal,
                    MDNode::get(builder.getContext(), ValueAsMetadata::get(builder.getInt32(1))));
}

void finishStreaming(LaneBuilder& builder) { fenceStreamingStores(builder); }

}  // namespace hostwarp::compiler
