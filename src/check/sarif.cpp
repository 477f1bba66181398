#include "check/sarif.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <system_error>

#include "os/message.h"

namespace hostwarp::check {
namespace {

using nlohmann::json;

// Code hosts want paths from the root of the checkout, which is taken to be the current folder's.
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

// In a message, braces mark arguments, and "](" the middle of a link.
json messageOf(std::string_view text) {
  std::string literal;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (text[0] == '{' || text[0] == '}') literal += text[0];
    if (text.starts_with("](")) literal += '\\';
    literal += text[0];
  }
  return {{"text", literal}};
}

json locationOf(const Party& party) {
  json location{{"message", messageOf(os::printable(party.describe()))}};
  if (party.operation) {
    location["logicalLocations"] =
        json::array({{{"fullyQualifiedName", os::printable(*party.operation->name)}}});
  }
  if (const std::string line = party.line(); !line.empty() && !line.starts_with(kPtxFile)) {
    const size_t colon = line.rfind(':');
    location["physicalLocation"] = {
        {"artifactLocation", {{"uri", uriOf(line.substr(0, colon))}}},
        {"region", {{"startLine", std::stoul(line.substr(colon + 1))}}}};
  }
  return location;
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
  for (const Party& party : finding.parties) {
    result[result.contains("locations") ? "relatedLocations" : "locations"].push_back(
        locationOf(party));
  }
  return result.dump();
}

}  // namespace hostwarp::check
