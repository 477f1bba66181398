#include "compiler/check/event_builder.h"
#include "compiler/check/passes.h"
#include "compiler/ir/copies.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using abi::KernelEvent;
using abi::Site;

Type* typeOfBytes(IRBuilderBase& builder, unsigned bytes) {
  if (bytes <= 4) return builder.getIntNTy(8 * bytes);
  return FixedVectorType::get(builder.getInt32Ty(), bytes / 4);
}

Site siteFor(KernelEvent event, const CallInst& call, unsigned completionOperand) {
  return {.event = event,
          .completion = static_cast<abi::Completion>(constantOperand(call, completionOperand))};
}

void moveBytes(CallInst& issue, EventBuilder& builder) {
  Value *target = issue.getArgOperand(0), *source = issue.getArgOperand(1);
  if (isa<ConstantPointerNull>(target)) return;
  const Align bytes(constantOperand(issue, 2));
  Type* type = typeOfBytes(builder, bytes.value());
  Value* value = Constant::getNullValue(type);
  if (!isa<ConstantPointerNull>(source)) value = builder.CreateAlignedLoad(type, source, bytes);
  builder.CreateAlignedStore(value, target, bytes);
}

void announceIssue(CallInst& issue, EventBuilder& builder) {
  for (const bool isTarget : {true, false}) {
    Value* pointer = issue.getArgOperand(isTarget ? 0 : 1);
    const bool isShared = pointer->getType()->getPointerAddressSpace() != 0;
    if (isa<ConstantPointerNull>(pointer) || !(isTarget || isShared)) continue;
    Site site = siteFor(KernelEvent::CopyIssue, issue, 3);
    site.flags = (isShared ? Site::kShared : 0U) | (isTarget ? Site::kWrites : 0U);
    site.bytes = constantOperand(issue, 2);
    builder.observe(site, {builder.integerOf(pointer), issue.getArgOperand(4)});
  }
}

// Adds a bulk copy's sites, and returns the number of the first. See abi::BulkCopy::Site.
uint32_t addBulkSites(const CallInst& copy, Sites& sites) {
  const abi::BulkForm form = formOf(copy);
  const bool isStore = form.direction == abi::BulkForm::Store;
  const bool reduces = form.reduction != abi::BulkReduction::None;
  const auto add = [&](KernelEvent event, uint32_t flags, uint32_t bytes = abi::kBulkUnit) {
    return sites.add(
        {.event = event, .flags = flags, .bytes = bytes, .completion = form.completion()},
        copy.getDebugLoc());
  };
  const uint32_t first =
      add(KernelEvent::Read, Site::kBulk | (isStore || form.isWithinCluster ? Site::kShared : 0U));
  add(reduces ? KernelEvent::Update : KernelEvent::Write, Site::kBulk | Site::kWrites |
                                                              (isStore ? 0U : Site::kShared) |
                                                              (reduces ? Site::kStrong : 0U));
  add(KernelEvent::Read, Site::kBulk, sizeof(abi::TensorMap));
  add(KernelEvent::Update, Site::kShared | Site::kWrites | Site::kStrong | Site::kReleases,
      sizeof(uint64_t));
  return first;
}

void passToEngine(CallInst& copy, bool isChecked, EventBuilder& builder) {
  SmallVector<Value*> operands{builder.getInt32(static_cast<unsigned>(abi::Service::BulkCopy))};
  append_range(operands, copy.args());
  operands.push_back(builder.getInt64(isChecked ? addBulkSites(copy, builder.sites) : 0));
  callPrimitive(builder, Primitive::Service, builder.getInt64Ty(), operands);
}

void announce(CallInst& call, Primitive primitive, EventBuilder& builder) {
  if (primitive == Primitive::CopyIssue) {
    announceIssue(call, builder);
  } else if (primitive == Primitive::CopyCommit) {
    builder.observe(siteFor(KernelEvent::CopyCommit, call, 0));
  } else if (primitive == Primitive::CopyWait) {
    Site site = siteFor(KernelEvent::CopyWait, call, 0);
    site.flags = constantOperand(call, 2) ? Site::kWrites : 0U;
    builder.observe(site, call.getArgOperand(1));
  } else if (primitive == Primitive::CopyAttach) {
    builder.observe({KernelEvent::CopyAttach, Site::kShared}, call.getArgOperand(0));
  } else {
    builder.observeUnlessBelow(builder.CreateZExt(call.getArgOperand(1), builder.getInt32Ty()),
                               builder.getInt32(1), {KernelEvent::CopyTest, Site::kShared},
                               call.getArgOperand(0));
  }
}

}  // namespace

void lowerAsynchrony(KernelIr& kernel) {
  const bool checksAll = kernel.variant.checks == abi::Checks::All;
  const bool announces = checksAll && issuesCopies(kernel.function);
  EventBuilder builder(kernel.function.getContext(), kernel.sites);
  for (CallInst* call : instructionsOf<CallInst>(kernel.function)) {
    const Primitive primitive = primitiveOf(call);
    if (primitive >= Primitive::CopyIssue && primitive <= Primitive::CopyTest) {
      builder.moveBefore(*call);
      if (primitive == Primitive::CopyIssue) moveBytes(*call, builder);
      if (primitive == Primitive::CopyBulk) {
        passToEngine(*call, kernel.variant.checks != abi::Checks::None, builder);
      } else if (announces) {
        announce(*call, primitive, builder);
      }
      call->eraseFromParent();
    } else if (primitive == Primitive::LaunchDependents ||
               primitive == Primitive::AwaitPrerequisite) {
      if (!checksAll) call->eraseFromParent();  // Otherwise instrument() erases it.
    }
  }
}

}  // namespace hostwarp::compiler
