// Running other programs, and the temporary files that pass between them.
#pragma once

#include <list>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileUtilities.h>

#include "tools/cc/options.h"

namespace hostwarp::cc {

// Whatever can fail throws CcFailure.
class Tools {
 public:
  explicit Tools(const CcOptions& options) : verbose_(options.verbose), dryRun_(options.dryRun) {}

  void run(const CommandWords& command) const;
  // Standard error goes to `messageFile`, if that is given.
  int statusOf(const CommandWords& command, std::optional<llvm::StringRef> messageFile = {}) const;
  // An empty file that lasts as long as this object.
  std::string temporaryFile(llvm::StringRef suffix);

 private:
  bool verbose_, dryRun_;
  std::list<llvm::FileRemover> temporaries_;
};

// The clang that reads CUDA and C++ as nvcc and GCC do.
std::string clangPath();

std::string shellText(const CommandWords& words);
std::string readFile(const std::string& path);
void writeFile(const std::string& path, llvm::StringRef contents);

template <class Value>
Value orFail(llvm::Expected<Value> result, const std::string& subject) {
  if (!result) throw CcFailure(subject + ": " + llvm::toString(result.takeError()));
  return std::move(*result);
}

inline CommandWords operator+(CommandWords first, const CommandWords& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}
inline CommandWords& operator+=(CommandWords& first, const CommandWords& second) {
  return first = std::move(first) + second;
}

}  // namespace hostwarp::cc
