// What closefrom() would close. glibc 2.28 has neither that nor its form for posix_spawn.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace hostwarp::os {

// Some may have been closed by the time this returns. Empty without /proc.
inline std::vector<int> descriptorsAbove(int last) {
  std::vector<int> found;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    if (const int number = std::stoi(entry.path().filename()); number > last)
      found.push_back(number);
  }
  return found;
}

}  // namespace hostwarp::os
