#include "tools/hostwarp/dependencies.h"

#include <cstdlib>
#include <filesystem>

#include "cpu/identity.h"
#include "tools/hostwarp/commands.h"
#include "tools/hostwarp/processes.h"

namespace hostwarp::tool {

// Asks the system's dynamic loader.
std::vector<Dependency> dependenciesOf(const std::string& program) {
  namespace fs = std::filesystem;
  prepareEnvironment();
  unsetenv("LD_PRELOAD");
  std::vector<Dependency> found;
  for (const std::string& whole :
       linesPrintedBy(std::string("LD_TRACE_LOADED_OBJECTS=1 ") + cpu::kDynamicLoader +
                          "  \"$HOSTWARP_PATIENT\"",
                      fs::canonical(program))) {
    // "\tNAME => PATH (ADDRESS)", "\tNAME => not found" or "\tPATH (ADDRESS)"
    const std::string line = whole.substr(0, whole.rfind(" (0x")).erase(0, 1);
    const size_t arrow = line.find(" => ");
    const std::string path = arrow == std::string::npos ? line : line.substr(arrow + 4);
    found.push_back(
        {fs::path(line.substr(0, arrow)).filename(), path.starts_with("not found") ? "" : path});
  }
  return found;
}

}  // namespace hostwarp::tool
