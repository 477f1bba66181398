#include "check/sarif.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <system_error>

#include "os/installation.h"
#include "os/message.h"

namespace hostwarp::check {
namespace {

using nlohmann::json;

// Code hosts want paths relative to the checkout, taken to be the one around the current folder.
std::filesystem::path checkoutRoot() {
  std::error_code ignored;
  std::filesystem::path current = std::filesystem::current_path(ignored);
  for (std::filesystem::path folder = current; folder.has_relative_path();
       folder = folder.parent_path()) {
    if (exists(folder / ".git", ignored)) return folder;
  }
  return current;
}

std::string uriOf(const std::filesystem::path& file) {
  static const auto& root = *new std::filesystem::path(checkoutRoot());  // Used during exit.
  const std::filesystem::path normal = file.lexically_normal();
  const std::filesystem::path relative = normal.lexically_relative(root);
  const bool isInside = !relative.empty() && *relative.begin() != "..";
  std::string uri = !isInside && normal.is_absolute() ? "file://" : "";
  for (const unsigned char byte : (isInside ? relative : normal).string()) {
    const bool isPlain = byte < 0x80 && (std::isalnum(byte) || std::strchr("/-._~", byte));
    uri += isPlain ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

// Escapes a SARIF message, in which braces mark arguments and "](" is part of a link.
json messageOf(std::string_view text) {
  std::string literal;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (text[0] == '{' || text[0] == '}') literal += text[0];
    if (text.starts_with("](")) literal += '\\';
    literal += text[0];
  }
  return {{"text", literal}};
}

json physicalLocation(const std::string& file, unsigned long line) {
  return {{"artifactLocation", {{"uri", uriOf(file)}}}, {"region", {{"startLine", line}}}};
}

// The first frame that has a source line, or null.
json locationAmong(const std::vector<os::SourceFrame>& frames) {
  for (const os::SourceFrame& frame : frames) {
    if (!frame.file.empty()) return physicalLocation(frame.file, frame.line);
  }
  return nullptr;
}

json locationOf(const Party& party) {
  json location{{"message", messageOf(os::printable(party.describe()))}};
  if (party.operation) {
    location["logicalLocations"] =
        json::array({{{"fullyQualifiedName", os::printable(*party.operation->name)}}});
  }
  json physical;
  if (const std::string line = party.line(); !line.empty() && !line.starts_with(kPtxFile)) {
    const size_t colon = line.rfind(':');
    physical = physicalLocation(line.substr(0, colon), std::stoul(line.substr(colon + 1)));
  } else if (party.operation && party.operation->caller) {
    physical = locationAmong(party.operation->caller->frames());
  }
  if (!physical.is_null()) location["physicalLocation"] = physical;
  return location;
}

// Code hosts refuse a location with no file, so the binary stands in where no line is known.
json locationsOf(const Finding& finding) {
  json all = json::array();
  const std::vector<os::SourceFrame> frames = finding.hostFrames();
  if (const json caller = locationAmong(finding.caller.frames()); !caller.is_null())
    all.push_back({{"physicalLocation", caller}});
  for (const Party& party : finding.parties) all.push_back(locationOf(party));
  if (all.empty()) all.push_back(json::object());

  const auto isPlaced = [](const json& location) { return location.contains("physicalLocation"); };
  const auto placed = std::find_if(all.begin(), all.end(), isPlaced);
  std::error_code ignored;
  const std::filesystem::path binary = std::filesystem::weakly_canonical(
      frames.empty() ? os::programPath() : frames.front().object, ignored);
  const json fallback =
      placed != all.end() ? (*placed)["physicalLocation"] : physicalLocation(binary, 1);
  for (json& location : all) {
    if (!isPlaced(location)) location["physicalLocation"] = fallback;
  }
  return all;
}

}  // namespace

std::string resultOf(const Finding& finding) {
  static const auto started = std::chrono::steady_clock::now().time_since_epoch().count();
  const std::string process = fmt::format("{}.{}", getpid(), started);  // Process ids are reused.
  json result{{"ruleId", nameOf(finding.kind)},
              {"level", "error"},
              {"message", messageOf(finding.text())},
              {"occurrenceCount", finding.count},
              {"properties", {{"process", process}, {"place", finding.place()}}}};
  for (json location : locationsOf(finding)) {
    const bool isRelated = result.contains("locations");
    // Related locations must all differ.
    if (isRelated) location["id"] = result.value("relatedLocations", json::array()).size();
    result[isRelated ? "relatedLocations" : "locations"].push_back(std::move(location));
  }
  return result.dump();
}

}  // namespace hostwarp::check
