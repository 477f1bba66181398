#pragma once

namespace hostwarp::api {

struct ErrorText {
  int code;
  bool isRuntime;
  const char* name;
  const char* description;
};

// Null if that API has no such error.
const ErrorText* describeError(int code, bool isRuntime);

}  // namespace hostwarp::api
