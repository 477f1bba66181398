#include "check/conflicts.h"

#include "check/allowances.h"

namespace hostwarp::check {
namespace {

struct Meaning {
  FindingKind kind;
  const char* headline;
};

bool frees(const Party& party) {
  return party.operation->type == CheckedOperation::Type::Free ||
         (party.site && party.site->event == abi::KernelEvent::Free);
}

Meaning meaningOf(const Conflict& conflict) {
  const Party earlier = Party::of(conflict.earlier, {}), later = Party::of(conflict.later, {});
  if (frees(earlier) || frees(later))
    return {FindingKind::UseAfterFree, "memory is freed without waiting for a use of it"};
  switch (conflict.relation) {
    case Relation::Past:
    case Relation::Ordered:
      return {FindingKind::ReadOnly,
              "a read-only load (__ldg, or const __restrict__) may miss the kernel's own write"};
    case Relation::SameWarp:
      return {FindingKind::Race,
              "two lanes of a warp use the same bytes with no __syncwarp() between them"};
    case Relation::SameBlock:
      return {FindingKind::Race,
              "two warps of a block use the same bytes with no barrier between them"};
    case Relation::SameOperation:
      return {FindingKind::Race, "two blocks use the same bytes, and nothing orders them"};
    case Relation::OtherOperation:
      break;
  }
  if (earlier.operation == later.operation->overlapped) {
    return {
        FindingKind::MissingWait,
        "a dependent launch uses its predecessor's data before cudaGridDependencySynchronize()"};
  }
  if (earlier.operation->type == CheckedOperation::Type::Upload) {
    return {FindingKind::UploadRace,
            "cudaMemcpy from pageable memory returns before the data has arrived, and this stream "
            "does not wait for it"};
  }
  return {FindingKind::StreamRace,
          "work in two streams uses the same bytes, and neither waits for the other"};
}

}  // namespace

Party describeParty(Stamp access) {
  Party party = Party::of(access, {});
  party.action = frees(party)                 ? "free"
                 : party.site                 ? describeAccess(*party.site)
                 : access.has(Stamp::kWrites) ? "write"
                                              : "read";
  return party;
}

const void* causeOf(Stamp access) {
  const Party party = Party::of(access, {});
  if (party.site) return party.site;
  return party.operation->caller ? static_cast<const void*>(party.operation->caller)
                                 : party.operation->name;
}

bool reportConflict(Findings& findings, const Conflict& conflict,
                    const std::function<std::string()>& describeMemory) {
  if (isHarmless(conflict)) return false;
  const Meaning meaning = meaningOf(conflict);
  return findings.report(meaning.kind, causeOf(conflict.earlier), causeOf(conflict.later), [&] {
    Party earlier = describeParty(conflict.earlier), later = describeParty(conflict.later);
    if (!conflict.hasEarlierThread) earlier.thread = Party::kAnyThread;
    if (!later.site || frees(later)) std::swap(earlier, later);
    return Finding{meaning.kind, meaning.headline, {later, earlier}, describeMemory()};
  });
}

}  // namespace hostwarp::check
