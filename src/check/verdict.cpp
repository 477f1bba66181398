#include "check/verdict.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <nlohmann/json.hpp>
#include <set>

#include "check/annotations.h"
#include "check/options.h"
#include "os/descriptor.h"
#include "os/limits.h"
#include "os/message.h"

namespace hostwarp::check {
namespace {

using nlohmann::json;

std::string propertyOf(const json& result, const char* name) {
  return result.value("/properties"_json_pointer / name, "");
}

json logOf(json results) {
  json rules;
  for (const KindInfo& info : kKinds)
    rules.push_back({{"id", info.name}, {"shortDescription", {{"text", info.description}}}});
  const json driver{{"name", "Hostwarp"}, {"version", HOSTWARP_VERSION}, {"rules", rules}};
  const json run{{"tool", {{"driver", driver}}}, {"results", std::move(results)}};
  return {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
          {"version", "2.1.0"},
          {"runs", json::array({run})}};
}

json resultsIn(const std::string& text, const std::string& path) {
  if (text.empty()) return json::array();
  const json log = json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!log.is_object() || log.value("/runs/0/tool/driver/name"_json_pointer, "") != "Hostwarp")
    throw std::runtime_error(path + " is not a SARIF file of Hostwarp's, so it is left as it is");
  return log.at("/runs/0/results"_json_pointer);
}

os::Descriptor openToUpdate(const std::string& path) {
  const os::StandardNumbersTaken taken;
  return os::Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
}

}  // namespace

std::string counted(uint64_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void Verdict::add(std::string_view result) {
  const json parsed = json::parse(result);
  Entry entry{propertyOf(parsed, "process"), propertyOf(parsed, "place"),
              parsed.at("occurrenceCount"), std::string(result)};
  const auto [index, isNew] = indices_.try_emplace({entry.process, entry.place}, entries_.size());
  if (!isNew) {
    entries_[index->second] = std::move(entry);
    return;
  }
  entries_.push_back(std::move(entry));
  // Save at once, since the process may be killed next. Beyond kMostPrinted results, wait for
  // finish(): rewriting the file each time would take quadratic time.
  if (entries_.size() <= kMostPrinted) saveOrComplain();
}

void Verdict::save() const {
  if (sarifPath_.empty()) return;
  const auto require = [&](bool succeeded) {
    if (!succeeded) throw os::failure("cannot write " + sarifPath_);
  };
  const os::Descriptor file = openToUpdate(sarifPath_);
  // The seek rejects a pipe, which reading would block on for ever.
  require(file && lseek(file.get(), 0, SEEK_SET) == 0 && flock(file.get(), LOCK_EX) == 0);
  const std::optional<std::string> old = os::readAll(file, SIZE_MAX);
  require(old.has_value());

  std::set<std::string> processes;
  for (const Entry& entry : entries_) processes.insert(entry.process);
  json results = json::array();
  for (const json& result : resultsIn(*old, sarifPath_))
    if (!processes.contains(propertyOf(result, "process"))) results.push_back(result);
  for (const Entry& entry : entries_) results.push_back(json::parse(entry.result));

  const std::string text = logOf(std::move(results)).dump(2) + "\n";
  require(lseek(file.get(), 0, SEEK_SET) == 0 && os::writeAll(file, text) &&
          ftruncate(file.get(), text.size()) == 0);
}

void Verdict::saveOrComplain() try {
  if (!cannotSave_) save();
} catch (const std::exception& error) {
  os::say(error.what());
  cannotSave_ = true;
}

void Verdict::printSummary() const {
  std::vector<std::string> places;
  std::map<std::string, uint64_t> counts;
  std::string annotations;
  for (const Entry& entry : entries_) {
    if (!counts.contains(entry.place)) {
      places.push_back(entry.place);
      if (places.size() <= kMostPrinted) annotations += "\n" + annotationOf(entry.result);
    }
    counts[entry.place] += entry.count;
  }
  if (places.empty()) return;
  std::string summary = counted(places.size(), "finding");
  for (size_t index = 0; index < std::min(places.size(), kMostPrinted); ++index)
    summary += fmt::format("\n  {}: {}", places[index], counted(counts[places[index]], "time"));
  if (places.size() > kMostPrinted) summary += "\n  and more, which were not printed";
  const char* annotates = getenv("HOSTWARP_ANNOTATIONS");
  os::sayLines(annotates && std::string_view(annotates) == "1" ? summary + annotations : summary);
}

bool Verdict::finish() {
  saveOrComplain();
  return !entries_.empty() || cannotSave_;
}

}  // namespace hostwarp::check
