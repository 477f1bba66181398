// What /proc says of other processes, and what they print.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace hostwarp::tool {

struct ProcessStatus {
  char state = 0;  // As ps shows it, or 0 if there is no such process.
  pid_t parent = 0;
};

ProcessStatus statusOf(pid_t process);

// The processes below this one that have not ended, parents first.
std::vector<pid_t> livingDescendants();

// Runs a constant shell command, which finds the path in $HOSTWARP_PATIENT and so never parses it.
std::vector<std::string> linesPrintedBy(const std::string& command, const std::string& path);

}  // namespace hostwarp::tool
