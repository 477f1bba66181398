// `hostwarp run --coverage`.
#pragma once

#include <string>

#include "coverage/folder.h"

namespace hostwarp::tool {

class CoverageRun {
 public:
  // Asks the processes that start from now on to count. Throws std::exception.
  explicit CoverageRun(std::string path) : path_(std::move(path)) {}

  // Writes the file, and says what it lacks. Returns whether it could.
  bool finish() const;

 private:
  std::string path_;
  coverage::Folder folder_;
};

}  // namespace hostwarp::tool
