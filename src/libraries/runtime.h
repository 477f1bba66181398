// The core library, for the files of this folder. Libraries use the other headers.
#pragma once

#include <string>
#include <utility>

#include "api/library_runtime.h"
#include "libraries/status.h"

namespace hostwarp::libraries {

api::LibraryRuntime& runtime();

// Fails with the library's status for a CUDA error.
void requireSuccess(int cudaError);

// Whoever catches it knows the function's name, and so prints the message.
class ExplainedLibraryError : public LibraryError {
 public:
  ExplainedLibraryError(LibraryStatus status, std::string message)
      : LibraryError(status), message_(std::move(message)) {}

  const char* what() const noexcept override { return message_.c_str(); }

 private:
  std::string message_;
};

}  // namespace hostwarp::libraries
