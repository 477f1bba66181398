// The state behind the cuLogs functions: the process's latest errors, and the listeners.
#pragma once

#include <cuda.h>

#include <string>
#include <vector>

#include "core/handles.h"

namespace hostwarp::core {

struct LogListener : Published<LogListener, CUlogsCallbackHandle> {
  LogListener(CUlogsCallback callback, void* userData) : callback(callback), userData(userData) {}

  const CUlogsCallback callback;
  void* const userData;
};

// Calls the listeners, so no lock may be held.
void logError(std::string message);

struct LogExcerpt {
  std::vector<std::string> lines;  // Each ends with a newline.
  bool isIncomplete = false;       // Newer messages have replaced some.
  CUlogIterator end = 0;
};

CUlogIterator logEnd();
LogExcerpt logSince(CUlogIterator first);

// An error that has a message for the log.
class ExplainedError : public Error {
 public:
  ExplainedError(Status status, std::string message)
      : Error(status), message_(std::move(message)) {}

  const char* what() const noexcept override { return message_.c_str(); }

 private:
  std::string message_;
};

}  // namespace hostwarp::core
