// What /proc says of other processes.
#pragma once

#include <sys/types.h>

#include <vector>

namespace hostwarp::tool {

struct ProcessStatus {
  char state = 0;  // As ps shows it, or 0 if there is no such process.
  pid_t parent = 0;
};

ProcessStatus statusOf(pid_t process);

// The processes below this one that have not ended, parents first.
std::vector<pid_t> livingDescendants();

}  // namespace hostwarp::tool
