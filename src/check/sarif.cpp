#include "check/sarif.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <chrono>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <system_error>

#include "os/descriptor.h"

namespace hostwarp::check {
namespace {

using nlohmann::json;

// Code hosts want paths from the root of the checkout, which is taken to be the current folder's.
std::filesystem::path checkoutRoot() {
  std::filesystem::path current = std::filesystem::current_path();
  for (std::filesystem::path folder = current; folder.has_relative_path();
       folder = folder.parent_path()) {
    if (std::error_code ignored; exists(folder / ".git", ignored)) return folder;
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

json locationOf(const Party& party) {
  json location{{"message", {{"text", party.describe()}}}};
  if (party.operation) {
    location["logicalLocations"] = json::array({{{"fullyQualifiedName", *party.operation->name}}});
  }
  if (const std::string line = party.line(); !line.empty() && !line.starts_with('<')) {
    const size_t colon = line.rfind(':');
    location["physicalLocation"] = {{"artifactLocation", {{"uri", uriOf(line.substr(0, colon))}}},
                                    {"region", {{"startLine", std::stoi(line.substr(colon + 1))}}}};
  }
  return location;
}

json resultOf(const Finding& finding, const std::string& process) {
  json result{{"ruleId", nameOf(finding.kind)},
              {"level", "error"},
              {"message", {{"text", finding.text()}}},
              {"occurrenceCount", finding.count},
              {"properties", {{"process", process}}}};
  for (const Party& party : finding.parties) {
    result[result.contains("locations") ? "relatedLocations" : "locations"].push_back(
        locationOf(party));
  }
  return result;
}

json logOf(json results) {
  json rules;
  for (const std::string_view name : kKindNames) rules.push_back({{"id", name}});
  const json driver{{"name", "Hostwarp"}, {"version", HOSTWARP_VERSION}, {"rules", rules}};
  const json run{{"tool", {{"driver", driver}}}, {"results", std::move(results)}};
  return {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
          {"version", "2.1.0"},
          {"runs", json::array({run})}};
}

}  // namespace

void updateSarifFile(const std::string& path, std::span<const Finding* const> findings) {
  static const auto started = std::chrono::steady_clock::now().time_since_epoch().count();
  const std::string process = fmt::format("{}.{}", getpid(), started);  // Process ids are reused.
  const auto require = [&](bool succeeded) {
    if (!succeeded) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  };
  const os::Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  require(file && flock(file.get(), LOCK_EX) == 0);
  const std::optional<std::string> old = os::readAll(file, SIZE_MAX);
  require(old.has_value());

  json results = json::array();
  if (!old->empty()) {
    const json log = json::parse(*old, nullptr, /*allow_exceptions=*/false);
    if (!log.is_object() || log.value("/runs/0/tool/driver/name"_json_pointer, "") != "Hostwarp") {
      throw std::runtime_error(path + " is not a SARIF file of Hostwarp's, so it is left as it is");
    }
    for (const json& result : log.at("/runs/0/results"_json_pointer)) {
      if (result.value("/properties/process"_json_pointer, "") != process)
        results.push_back(result);
    }
  }
  for (const Finding* finding : findings) results.push_back(resultOf(*finding, process));

  const std::string text =
      logOf(std::move(results)).dump(2, ' ', false, json::error_handler_t::replace) + "\n";
  require(lseek(file.get(), 0, SEEK_SET) == 0 && os::writeAll(file, text) &&
          ftruncate(file.get(), text.size()) == 0);
}

}  // namespace hostwarp::check
