#include "check/options.h"

#include <fnmatch.h>
#include <link.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "os/installation.h"

namespace hostwarp::check {
namespace {

constexpr const char* kShippedSuppressions = "libexec/hostwarp/check/suppressions.txt";

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::string trimmed(const std::string& text) {
  constexpr const char* kSpace = " \t\r";
  const size_t first = text.find_first_not_of(kSpace);
  return first == std::string::npos ? ""
                                    : text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

bool matches(const std::string& pattern, const std::string& text) {
  return pattern == text || fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

}  // namespace

Kinds Kinds::parse(std::string_view list) {
  Kinds kinds;
  std::istringstream names{std::string(list)};
  for (std::string entry; std::getline(names, entry, ',');) {
    const std::string name = trimmed(entry);
    const auto* found = std::ranges::find(kKinds, name, &KindInfo::name);
    if (found != kKinds.end()) {
      kinds.bits_.set(static_cast<size_t>(found->kind));
    } else if (name == "all") {
      for (const KindInfo& info : kKinds) {
        if (info.isInAll) kinds.bits_.set(static_cast<size_t>(info.kind));
      }
    } else {
      std::string message = "'" + name + "' is no kind of check; choose from all";
      for (const KindInfo& info : kKinds) message.append(", ").append(info.name);
      throw std::invalid_argument(message);
    }
  }
  if (kinds.bits_.none()) throw std::invalid_argument("no kind of check is named");
  return kinds;
}

bool Kinds::needShadow() const {
  return std::ranges::any_of(kKinds, [&](const KindInfo& info) {
    return has(info.kind) && info.needs == KindInfo::kAllAccesses;
  });
}

bool Suppression::appliesToProcess() const {
  const auto isLibrary = [](dl_phdr_info* loaded, size_t, void* wanted) -> int {
    return matches(*static_cast<std::string*>(wanted), loaded->dlpi_name);
  };
  std::string wanted = library;
  return wanted.empty() || dl_iterate_phdr(isLibrary, &wanted);
}

bool Suppression::matchesFunction(const std::string& name) const {
  if (matches(pattern, name)) return true;
  const size_t start = name.starts_with("void ") ? std::strlen("void ") : 0;
  for (size_t end = start; (end = name.find_first_of("<(", end + 1)) != std::string::npos;) {
    if (matches(pattern, name.substr(start, end - start))) return true;
  }
  return false;
}

bool Suppression::matchesLine(const std::string& line) const {
  return matches(pattern, line) || matches("*/" + pattern, line);
}

std::vector<Suppression> readSuppressions(const std::string& path) {
  std::ifstream file(path);
  if (!file || std::filesystem::is_directory(path)) {
    throw std::invalid_argument("cannot read " + path + ": " +
                                std::strerror(file ? EISDIR : errno));
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::vector<Suppression> all;
  size_t number = 0;
  std::string text(std::istreambuf_iterator<char>(file), {});
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (++number == 1 && line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
    line = trimmed(line);
    if (line.empty() || line.starts_with('#')) continue;
    try {
      if (line.find('\0') != std::string::npos) throw std::invalid_argument("save it as UTF-8");
      const size_t space = line.find_first_of(" \t");
      if (space == std::string::npos) throw std::invalid_argument("expected a kind and a pattern");
      constexpr std::string_view kWith = " with */";
      const size_t with = std::min(line.find(kWith, space + 1), line.size());
      const size_t library = std::min(with + kWith.find('*'), line.size());
      all.push_back({Kinds::parse(line.substr(0, space)), trimmed(line.substr(space, with - space)),
                     line.substr(library)});
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(path + ":" + std::to_string(number) + ": " + error.what());
    }
  }
  return all;
}

bool CheckOptions::areInEnvironment() { return !variable(kKindsVariable).empty(); }

CheckOptions CheckOptions::fromEnvironment() {
  CheckOptions options{Kinds::parse(variable(kKindsVariable)), {}, variable(kSarifVariable)};
  if (const std::string path = variable(kSuppressionsVariable); !path.empty()) {
    options.suppressions = readSuppressions(path);
  }
  std::ranges::move(readSuppressions(os::installedPath(kShippedSuppressions)),
                    std::back_inserter(options.suppressions));
  // The program may change its working directory.
  if (!options.sarifPath.empty()) options.sarifPath = std::filesystem::absolute(options.sarifPath);
  return options;
}

}  // namespace hostwarp::check
