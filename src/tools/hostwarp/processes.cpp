#include "tools/hostwarp/processes.h"

#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <sstream>
#include <string>

namespace hostwarp::tool {

ProcessStatus statusOf(pid_t process) {
  std::string text;
  std::getline(std::ifstream("/proc/" + std::to_string(process) + "/stat"), text, '\0');
  ProcessStatus status;
  if (const size_t nameEnd = text.rfind(") "); nameEnd != std::string::npos)
    std::istringstream(text.substr(nameEnd + 1)) >> status.state >> status.parent;
  return status;
}

std::vector<pid_t> livingDescendants() {
  std::multimap<pid_t, pid_t> children;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", error)) {
    pid_t process = 0;
    if (!(std::istringstream(entry.path().filename()) >> process)) continue;
    const ProcessStatus status = statusOf(process);
    if (status.state && status.state != 'Z') children.emplace(status.parent, process);
  }
  std::vector<pid_t> found{getpid()};
  for (size_t index = 0; index < found.size(); ++index)
    while (const auto child = children.extract(found[index])) found.push_back(child.mapped());
  return {found.begin() + 1, found.end()};
}

std::vector<std::string> linesPrintedBy(const std::string& command, const std::string& path) {
  setenv("HOSTWARP_PATIENT", path.c_str(), 1);
  // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant.
  const std::unique_ptr<FILE, decltype(&pclose)> pipe(popen(command.c_str(), "r"), pclose);
  std::vector<std::string> lines;
  for (char text[2 * PATH_MAX]; pipe && fgets(text, sizeof text, pipe.get());)
    lines.emplace_back(text, strcspn(text, "\n"));
  return lines;
}

}  // namespace hostwarp::tool
