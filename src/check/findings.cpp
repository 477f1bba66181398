#include "check/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <set>
#include <span>
#include <sstream>

#include "check/sarif.h"

namespace hostwarp::check {
namespace {

constexpr size_t kMostPrinted = 100;
constexpr std::string_view kPtxFile = "<ptx>:";

// Names and paths are the user's, and must not steer the terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char byte) { return (byte < ' ' && byte != '\n') || byte == 0x7f; }, '?');
  return text;
}

void print(const std::string& text) {
  std::fputs(("hostwarp: " + printable(text) + "\n").c_str(), stderr);
}

std::string bracketed(const abi::Dim3& index) {
  return fmt::format("[{},{},{}]", index.x, index.y, index.z);
}

std::string readable(const std::string& line) {
  return line.starts_with(kPtxFile) ? "PTX line " + line.substr(kPtxFile.size()) : line;
}

// Findings with the same one are repeats.
std::string placeOf(const Finding& finding) {
  std::set<std::string> places;
  for (const Party& party : finding.parties) {
    if (!party.operation) continue;
    const std::string line = party.line();
    places.insert(*party.operation->name + (line.empty() ? "" : " at " + readable(line)));
  }
  if (places.empty()) places.insert(finding.caller.empty() ? finding.memory : finding.caller);
  return fmt::format("[{}] {}", nameOf(finding.kind), fmt::join(places, " and "));
}

}  // namespace

std::string counted(uint64_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describeAccess(const abi::Site& site) {
  const char* verb = site.event == abi::Event::Update ? "update"
                     : site.has(abi::Site::kWrites)   ? "write"
                                                      : "read";
  const char* manner = site.has(abi::Site::kBlockScope)   ? "block-scoped atomic "
                       : site.event == abi::Event::Update ? "atomic "
                       : site.has(abi::Site::kStrong)     ? "volatile or atomic "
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
  if (operation->type != Operation::Type::Kernel) return action + " by " + *operation->name;
  return fmt::format("{} in {}, block {}, thread {}", action, *operation->name,
                     bracketed(operation->blockWith(blockKeys)),
                     bracketed(operation->threadNumbered(thread)));
}

std::vector<std::string> Party::lines() const {
  std::vector<std::string> all;
  std::istringstream text(site ? site->location() : "");
  for (std::string line; std::getline(text, line);) all.push_back(line);
  return all;
}

std::string Party::line() const {
  const std::vector<std::string> all = lines();
  const auto own = std::ranges::find_if(
      all, [](const std::string& line) { return line.find("/include/") == std::string::npos; });
  return own != all.end() ? *own : all.empty() ? "" : all.back();
}

std::string Finding::text() const {
  std::string text = headline;
  for (const Party& party : parties) {
    text += "\n  " + party.describe();
    const char* lead = "at";
    for (const std::string& line : party.lines()) {
      text += fmt::format("\n    {} {}", std::exchange(lead, "from"), readable(line));
    }
  }
  if (!caller.empty()) text += "\n  called at " + caller;
  if (!memory.empty()) text += "\n  memory: " + memory;
  return text;
}

void Findings::report(Finding finding) {
  if (!options_.kinds.has(finding.kind)) return;
  const std::lock_guard lock(mutex_);
  add(std::move(finding));
}

Finding* Findings::add(Finding&& finding) {
  if (isSuppressed(finding)) return nullptr;
  const std::string place = placeOf(finding);
  const auto [entry, isNew] = byPlace_.try_emplace(place, std::move(finding));
  Finding& kept = entry->second;
  if (!isNew) {
    ++kept.count;
    return &kept;
  }
  inOrder_.push_back(&kept);
  // At once, since the program may well crash or hang next.
  if (inOrder_.size() <= kMostPrinted) {
    print(fmt::format("[{}] {}", nameOf(kept.kind), kept.text()));
    explainLines(kept);
    saveSarif();
  }
  return &kept;
}

bool Findings::isSuppressed(const Finding& finding) const {
  return std::ranges::any_of(options_.suppressions, [&](const Suppression& suppression) {
    const auto matches = [&](const Party& party) {
      return (party.operation && suppression.matchesKernel(*party.operation->name)) ||
             std::ranges::any_of(party.lines(), [&](const std::string& line) {
               return suppression.matchesLine(line);
             });
    };
    return suppression.kinds.has(finding.kind) && std::ranges::any_of(finding.parties, matches);
  });
}

void Findings::explainLines(const Finding& finding) {
  const auto lacksLine = [](const Party& party) {
    return party.site && (party.line().empty() || party.line().starts_with(kPtxFile));
  };
  if (std::ranges::any_of(finding.parties, lacksLine) && !std::exchange(hasExplainedLines_, true)) {
    print("compile with -lineinfo to see source lines in these reports");
  }
}

void Findings::saveSarif() {
  if (options_.sarifPath.empty() || cannotSave_) return;
  try {
    updateSarifFile(options_.sarifPath, inOrder_);
  } catch (const std::exception& error) {
    print(error.what());
    cannotSave_ = true;
  }
}

bool Findings::finish() {
  const std::lock_guard lock(mutex_);
  saveSarif();
  if (inOrder_.empty()) return cannotSave_;
  std::string summary = counted(inOrder_.size(), "finding");
  for (const Finding* finding :
       std::span(inOrder_).first(std::min(inOrder_.size(), kMostPrinted))) {
    summary += fmt::format("\n  {}: {}", placeOf(*finding), counted(finding->count, "time"));
  }
  if (inOrder_.size() > kMostPrinted) summary += "\n  and more, which were not printed";
  print(summary);
  return true;
}

}  // namespace hostwarp::check
