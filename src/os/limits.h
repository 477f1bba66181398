// The limits that `ulimit` sets, and errors that name them where they are the cause.
#pragma once

#include <cerrno>
#include <cstdint>
#include <string>
#include <system_error>

namespace hostwarp::os {

constexpr uint64_t kUnlimited = UINT64_MAX;

// In bytes.
uint64_t addressLimit();
uint64_t fileSizeLimit();

// The system's text for an errno value. If one of this process's limits explains it, the text goes
// on with that limit and the cure.
std::string explain(int error);
// Its what() is "`action`: " and that text.
std::system_error failure(const std::string& action, int error = errno);

}  // namespace hostwarp::os
