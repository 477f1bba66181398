#include "tools/cc/source_patches.h"

#include <set>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace hostwarp::cc {

bool SourcePatches::learnFrom(llvm::StringRef messages) {
  const llvm::Regex refusal(
      "^(.*):([0-9]+):([0-9]+): error: initialization is not supported for __shared__ variables");
  std::set<std::string> changed;  // Each patch moves what follows it on its line.
  for (const llvm::StringRef message : llvm::split(messages, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (!refusal.match(message, &parts)) continue;
    const std::string line = (parts[1] + ":" + parts[2]).str();
    if (!changed.contains(line) &&
        patch(parts[1].str(), std::stoul(parts[2].str()), std::stoul(parts[3].str())))
      changed.insert(line);
  }
  return !changed.empty();
}

// `Type name[3];` becomes `Type (*__type_of_name)[3];`, followed by the storage and a reference.
bool SourcePatches::patch(const std::string& path, size_t line, size_t column) {
  File& file = files_[path];
  if (file.copy.empty()) file = {readFile(path), tools_.temporaryFile("cu")};
  size_t start = 0;
  while (--line > 0) start = file.text.find('\n', start) + 1;
  start += column - 1;

  // This excludes a variable with an initial value, which nvcc refuses too, and one from a macro.
  llvm::SmallVector<llvm::StringRef> parts;
  const llvm::Regex declarator(R"(^([A-Za-z_][A-Za-z_0-9]*)(( *\[[^];]*\])* *(,[^;=(){}]*)?;))");
  if (!declarator.match(llvm::StringRef(file.text).substr(start), &parts)) return false;
  file.text.replace(
      start, parts[0].size(),
      llvm::formatv("(*__type_of_{0}){1} HOSTWARP_UNCONSTRUCTED_SHARED({0})", parts[1], parts[2]));
  writeFile(file.copy, file.text);
  return true;
}

Words SourcePatches::clangFlags() const {
  Words flags;
  for (const auto& [path, file] : files_)
    flags += {"-Xclang", "-remap-file", "-Xclang", (llvm::Twine(path) + ";" + file.copy).str()};
  return flags;
}

}  // namespace hostwarp::cc
