#include "check/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "abi/tensor_map.h"
#include "check/sarif.h"
#include "os/message.h"

namespace hostwarp::check {
namespace {

using os::printable;

std::string bracketed(const abi::Dim3& index) {
  return fmt::format("[{},{},{}]", index.x, index.y, index.z);
}

std::string readable(const std::string& line) {
  return line.starts_with(kPtxFile) ? "PTX line " + line.substr(kPtxFile.size()) : line;
}

CallStack callerOf(const Party& party) {
  return party.operation && party.operation->caller ? *party.operation->caller : CallStack();
}

std::string innermostPlaceOf(const CallStack& stack) {
  const std::vector<os::SourceFrame> frames = stack.frames();
  return frames.empty() ? "" : placeOf(frames.front());
}

std::string reportOf(const Finding& finding) {
  return fmt::format("[{}] {}", nameOf(finding.kind), finding.text());
}

}  // namespace

std::string describeAccess(const abi::Site& site) {
  const char* verb = site.event == abi::KernelEvent::Update ? "update"
                     : site.has(abi::Site::kWrites)         ? "write"
                                                            : "read";
  if (site.has(abi::Site::kBulk))
    return site.bytes == sizeof(abi::TensorMap) ? "read of a tensor map"
                                                : fmt::format("{} by a bulk copy", verb);
  const char* manner = site.has(abi::Site::kBlockScope)         ? "block-scoped atomic "
                       : site.event == abi::KernelEvent::Update ? "atomic "
                       : site.has(abi::Site::kStrong)           ? "volatile or atomic "
                                                                : "";
  return fmt::format("{}{} of {}", manner, verb, counted(site.bytes, "byte"));
}

Party Party::of(Stamp stamp, std::string action) {
  const auto [operation, keys] = Lease::of(stamp.tick());
  return {std::move(action), operation, keys, stamp.thread(),
          operation->sites ? &operation->sites[stamp.site()] : nullptr};
}

std::string Party::describe() const {
  if (!operation) return action;
  if (operation->type != CheckedOperation::Type::Kernel) return action + " by " + *operation->name;
  if (thread == kAnyThread) return action + " in " + *operation->name;
  return fmt::format("{} in {}, block {}, thread {}", action, *operation->name,
                     bracketed(operation->blockWith(blockKeys)),
                     bracketed(operation->threadNumbered(thread)));
}

std::vector<std::string> Party::lines() const {
  std::vector<std::string> all;
  for (const char* line = site ? site->location() : ""; *line; line += all.back().size() + 1)
    all.emplace_back(line);
  return all;
}

std::string Party::line() const {
  const std::vector<std::string> all = lines();
  const auto own = std::ranges::find_if_not(all, isInLibraryHeader);
  return own != all.end() ? *own : all.empty() ? "" : all.back();
}

std::string Finding::text() const {
  std::string text = printable(headline);
  const auto addLine = [&](const std::string& line) { text += "\n  " + printable(line); };
  for (const Party& party : parties) {
    addLine(party.describe());
    const char* lead = "  at ";
    for (const std::string& line : party.lines())
      addLine(std::exchange(lead, "  from ") + readable(line));
    if (const std::string stack = callerOf(party).describe(); !stack.empty())
      addLine("  called in " + stack);
  }
  if (const std::string stack = caller.describe(); !stack.empty()) addLine("host code: " + stack);
  if (!memory.empty()) addLine("memory: " + memory);
  return text;
}

std::string Finding::place() const {
  std::set<std::string> places;
  for (const Party& party : parties) {
    if (!party.operation) continue;
    const std::string line = party.site ? party.line() : innermostPlaceOf(callerOf(party));
    places.insert(*party.operation->name + (line.empty() ? "" : " at " + readable(line)));
  }
  if (const std::string stack = caller.describe(); !stack.empty()) places.insert(stack);
  if (places.empty()) places.insert(parties.empty() ? headline : parties.front().action);
  return printable(fmt::format("[{}] {}", nameOf(kind), fmt::join(places, " and ")));
}

std::vector<os::SourceFrame> Finding::hostFrames() const {
  std::vector<os::SourceFrame> frames = caller.frames();
  for (const Party& party : parties)
    std::ranges::move(callerOf(party).frames(), std::back_inserter(frames));
  return frames;
}

void Findings::report(Finding finding) {
  if (!options_.kinds.has(finding.kind)) return;
  const std::lock_guard lock(mutex_);
  add(std::move(finding));
}

Finding* Findings::add(Finding&& finding) {
  if (isSuppressed(finding)) return nullptr;
  const std::string place = finding.place();
  const auto [entry, isNew] = byPlace_.try_emplace(place, std::move(finding));
  Finding& kept = entry->second;
  if (!isNew) {
    ++kept.count;
    return &kept;
  }
  inOrder_.push_back(&kept);
  // Publish at once, since the program may crash or hang next.
  publish(kept);
  if (inOrder_.size() <= kMostPrinted) {
    os::sayLines(reportOf(kept));
    explainLines(kept);
  }
  return &kept;
}

bool Findings::isSuppressed(const Finding& finding) const {
  const std::vector<os::SourceFrame> frames = finding.hostFrames();
  return std::ranges::any_of(options_.suppressions, [&](const Suppression& suppression) {
    const auto matches = [&](const Party& party) {
      return (party.operation && suppression.matchesFunction(*party.operation->name)) ||
             std::ranges::any_of(party.lines(), [&](const std::string& line) {
               return suppression.matchesLine(line);
             });
    };
    const auto matchesFrame = [&](const os::SourceFrame& frame) {
      return suppression.matchesFunction(frame.function) || suppression.matchesLine(placeOf(frame));
    };
    return suppression.kinds.has(finding.kind) && suppression.appliesToProcess() &&
           (std::ranges::any_of(finding.parties, matches) ||
            std::ranges::any_of(frames, matchesFrame));
  });
}

void Findings::explainLines(const Finding& finding) {
  const auto lacksLine = [](const Party& party) {
    return party.site && party.site->event != abi::KernelEvent::Unset &&
           (party.line().empty() || party.line().starts_with(kPtxFile));
  };
  if (std::ranges::any_of(finding.parties, lacksLine) && !std::exchange(hasExplainedLines_, true)) {
    os::say("compile with -lineinfo to see source lines in these reports");
  }
  const std::vector<os::SourceFrame> frames = finding.hostFrames();
  if (!frames.empty() && frames.front().file.empty() &&
      !std::exchange(hasExplainedHostLines_, true))
    os::say("compile with -g to see the source lines of host code in these reports");
}

void Findings::publish(Finding& finding) {
  if (std::exchange(finding.publishedCount, finding.count) == finding.count) return;
  const std::string result = resultOf(finding);
  if (!outbox_.send(kFindingTopic, result) && !std::exchange(hasLostRun_, true))
    os::say("`hostwarp run` has ended or is out of reach, so findings fail only this process");
  verdict_.add(result);
}

void Findings::publishCounts() {
  const std::lock_guard lock(mutex_);
  for (Finding* finding : inOrder_) publish(*finding);
}

std::string Findings::takeReports() {
  const std::lock_guard lock(mutex_);
  std::string reports;
  size_t count = 0;
  for (Finding* finding : inOrder_) {
    const uint64_t before = std::exchange(finding->takenCount, finding->count);
    if (before == finding->count || ++count > kMostPrinted) continue;
    reports += "hostwarp: " + reportOf(*finding) + "\n";
    if (before != 0) reports += "  This is a repeat; the details are those of the first time.\n";
  }
  return reports;
}

bool Findings::finish() {
  publishCounts();
  const std::lock_guard lock(mutex_);
  if (!outbox_.hasReaders() || hasLostRun_) verdict_.printSummary();
  return verdict_.finish();
}

}  // namespace hostwarp::check
