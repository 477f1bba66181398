#include "check/conflicts.h"

namespace hostwarp::check {
namespace {

using abi::Site;

struct Side {
  explicit Side(Stamp stamp) : stamp(stamp), party(Party::of(stamp, {})) {}

  bool frees() const {
    return party.operation->type == Operation::Type::Free ||
           (party.site && party.site->event == abi::Event::Free);
  }
  bool usesFlag() const {
    return stamp.has(Stamp::kStrong) && !(party.site && party.site->event == abi::Event::Update);
  }
  const void* cause() const {
    return party.site ? static_cast<const void*>(party.site) : party.operation->name;
  }

  Party describe() const {
    Party described = party;
    described.action = frees()                     ? "free"
                       : party.site                ? describeAccess(*party.site)
                       : stamp.has(Stamp::kWrites) ? "write"
                                                   : "read";
    return described;
  }

  Stamp stamp;
  Party party;
};

// Like many threads that all raise one flag.
bool writeSameValue(const Side& one, const Side& other, Relation relation) {
  if (relation == Relation::OtherOperation) return false;
  const Site &first = *one.party.site, &second = *other.party.site;
  const Site::Flag same = relation > Relation::SameBlock ? Site::kSameInGrid : Site::kSameInBlock;
  return first.has(same) && second.has(same) && first.value == second.value;
}

// A copy or a fill is how the host signals to a kernel that is running, or watches it.
bool signals(const Side& host, const Side& kernel) {
  return host.party.operation->type == Operation::Type::Transfer && kernel.usesFlag();
}

const char* headlineFor(Relation relation) {
  switch (relation) {
    case Relation::SameWarp:
      return "two lanes of a warp use the same bytes with no __syncwarp() between them";
    case Relation::SameBlock:
      return "two warps of a block use the same bytes with no barrier between them";
    case Relation::SameOperation:
      return "two blocks use the same bytes, and nothing orders them";
    default:
      return "work in two streams uses the same bytes, and neither waits for the other";
  }
}

}  // namespace

bool reportConflict(Findings& findings, const Conflict& conflict,
                    const std::function<std::string()>& describeMemory) {
  const Side earlier(conflict.earlier), later(conflict.later);
  if (writeSameValue(earlier, later, conflict.relation) || signals(earlier, later) ||
      signals(later, earlier)) {
    return false;
  }
  const bool frees = earlier.frees() || later.frees();
  const Kind kind = frees                                           ? Kind::UseAfterFree
                    : conflict.relation == Relation::OtherOperation ? Kind::StreamRace
                                                                    : Kind::Race;
  return findings.report(kind, earlier.cause(), later.cause(), [&] {
    Finding finding{
        kind,
        frees ? "memory is freed without waiting for a use of it" : headlineFor(conflict.relation),
        {later.describe(), earlier.describe()},
        describeMemory()};
    if (!later.party.site || later.frees()) std::swap(finding.parties[0], finding.parties[1]);
    return finding;
  });
}

}  // namespace hostwarp::check
