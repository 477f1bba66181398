// The names and descriptions of both APIs' errors.
#pragma once

namespace hostwarp::core {

struct ErrorText {
  int code;
  bool isRuntime;
  const char* name;
  const char* description;
};

// Null if that API has no such error.
const ErrorText* describeError(int code, bool isRuntime);
// The runtime API has an answer for any code.
const ErrorText& describeRuntimeError(int code);

}  // namespace hostwarp::core
