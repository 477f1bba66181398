// The commands of `hostwarp`. Each returns its exit status, or throws what went wrong.
#pragma once

#include <optional>
#include <string>

namespace hostwarp::tool {

struct RunOptions {
  std::optional<std::string> device;
  std::optional<int> devices;
  bool check = false;
  bool leaks = false;
  std::string kinds = "all";
  std::string suppressions;
  std::string sarif;
  std::optional<std::string> coverage;
  std::optional<std::string> shuffle;  // A seed, or "random".
  std::optional<double> timeout;       // In seconds.
};

// Sets what makes a program, and its children, use Hostwarp.
void prepareEnvironment();
// Sets what makes a build take Hostwarp for the CUDA toolkit.
void standInForToolkit();
// Ends as the program does, and so returns only if that cannot be started.
int run(const RunOptions& options, char** command);

int inspect(const std::string& path);
int doctor(const std::string& program);
int listDevices();
int showCache();
int clearCache();

}  // namespace hostwarp::tool
