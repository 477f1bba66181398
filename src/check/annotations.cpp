#include "check/annotations.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace hostwarp::check {
namespace {

std::string pathIn(std::string_view uri) {
  if (constexpr std::string_view kScheme = "file://"; uri.starts_with(kScheme))
    uri.remove_prefix(kScheme.size());
  std::string path;
  for (size_t at = 0; at < uri.size(); at += uri[at] == '%' ? 3 : 1) {
    path += uri[at] == '%'
                ? static_cast<char>(std::stoi(std::string(uri.substr(at + 1, 2)), nullptr, 16))
                : uri[at];
  }
  return path;
}

// Undoes the escapes of a SARIF message.
std::string textOf(std::string_view message) {
  std::string text;
  for (; !message.empty(); message.remove_prefix(1)) {
    if (message.starts_with("{{") || message.starts_with("}}") || message.starts_with("\\]("))
      message.remove_prefix(1);
    text += message[0];
  }
  return text;
}

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text)
    result +=
        special.find(c) == std::string_view::npos ? std::string(1, c) : fmt::format("%{:02X}", c);
  return result;
}

}  // namespace

std::string annotationOf(std::string_view result) {
  const nlohmann::json parsed = nlohmann::json::parse(result);
  const nlohmann::json& place = parsed.at("/locations/0/physicalLocation"_json_pointer);
  const auto uri = place.at("/artifactLocation/uri"_json_pointer).get<std::string>();
  const auto message = parsed.at("/message/text"_json_pointer).get<std::string>();
  return fmt::format("::error file={},line={},title=Hostwarp%3A {}::{}",
                     escaped(pathIn(uri), "%\r\n:,"),
                     place.at("/region/startLine"_json_pointer).get<uint64_t>(),
                     parsed.at("ruleId").get<std::string>(), escaped(textOf(message), "%\r\n"));
}

}  // namespace hostwarp::check
