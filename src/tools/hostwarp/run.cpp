#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <stdexcept>

#include "check/options.h"
#include "check/verdict.h"
#include "core/siblings.h"
#include "image/device_choice.h"
#include "os/installation.h"
#include "os/limits.h"
#include "os/message.h"
#include "os/segment.h"
#include "tools/hostwarp/commands.h"
#include "tools/hostwarp/coverage.h"
#include "tools/hostwarp/pytorch.h"
#include "tools/hostwarp/supervisor.h"

namespace hostwarp::tool {
namespace {

namespace fs = std::filesystem;

// As shells report them.
constexpr int kCannotExecute = 126, kNotFound = 127;

enum class ListEnd { First, Last };

void addToList(const char* variable, const std::string& item, ListEnd place) {
  const char* value = getenv(variable);
  const std::string old = value ? value : "";
  const std::string list = old.empty()               ? item
                           : place == ListEnd::First ? item + ":" + old
                                                     : old + ":" + item;
  const bool isThere = (":" + old + ":").find(":" + item + ":") != std::string::npos;
  if (!isThere) setenv(variable, list.c_str(), 1);
}

// Client libraries keep cubins on disk under keys that a GPU of our compute capability would share.
// Ours would run there, but that GPU's would not run here, since they carry no PTX.
void separateClientCaches() {
  struct Cache {
    const char *variable, *folderUnderHome, *homeVariable = "HOME";
  };
  constexpr Cache kCaches[] = {{"CUPY_CACHE_DIR", "/.cupy/kernel_cache"},
                               {"NUMBA_CACHE_DIR", "/.cache/numba"},
                               {"PYCUDA_CACHE_DIR", "/.cache/pycuda"},
                               {"TRITON_CACHE_DIR", "/.triton/cache", "TRITON_HOME"}};
  constexpr const char* kOurs = "/hostwarp-cubins";
  for (const auto& [variable, usual, ownHome] : kCaches) {
    const char* home = getenv(getenv(ownHome) ? ownHome : "HOME");
    const char* chosen = getenv(variable);
    const std::string folder = chosen ? chosen : home ? std::string(home) + usual : "";
    if (!folder.empty() && !folder.ends_with(kOurs)) setenv(variable, (folder + kOurs).c_str(), 1);
  }
  // Compiler caches cannot see that we make nvcc keep the PTX. PyTorch uses them wherever they are
  // installed.
  for (const char* partOfKey : {"CCACHE_NAMESPACE", "SCCACHE_C_CUSTOM_CACHE_BUSTER"})
    addToList(partOfKey, "hostwarp", ListEnd::Last);
}

void chooseDevice(const std::string& name) {
  if (name.empty()) throw std::invalid_argument("--device needs a name, such as sm_80");
  setenv("HOSTWARP_DEVICE", name.c_str(), 1);
  image::profileInEnvironment();  // Refuses a bad one before the program starts.
}

// Returns the seed. A random one is shown at once, since a run may go wrong and still exit with 0.
std::string askForShuffle(const std::string& choice) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(choice.data(), choice.data() + choice.size(), number);
  if (choice == "random") {
    number = std::random_device()();
    os::say({"running with --shuffle=", std::to_string(number)});
  } else if (error != std::errc() || *end != '\0') {
    throw std::invalid_argument("--shuffle=" + choice + " needs a seed from 0 to " +
                                std::to_string(UINT32_MAX));
  }
  const std::string seed = std::to_string(number);
  setenv("HOSTWARP_SHUFFLE", seed.c_str(), 1);
  return seed;
}

void askForChecks(const RunOptions& options) {
  using check::CheckOptions;
  setenv(CheckOptions::kKindsVariable, (options.kinds + (options.leaks ? ",leak" : "")).c_str(), 1);
  // Absolute, since the program's children may run in other folders.
  if (!options.suppressions.empty())
    setenv(CheckOptions::kSuppressionsVariable, fs::absolute(options.suppressions).c_str(), 1);
  CheckOptions::fromEnvironment();  // Refuses bad ones before the program starts.
}

// A pool hands out parts of one allocation, and an overrun from one into the next cannot be seen.
void turnMemoryPoolsOff() {
  addToList("PYTHONPATH", os::installedPath("libexec/hostwarp/check/python"), ListEnd::First);
  // PyTorch reads its older variable in preference to the newer.
  constexpr const char *kOlder = "PYTORCH_CUDA_ALLOC_CONF", *kNewer = "PYTORCH_ALLOC_CONF";
  const char* variable = getenv(kNewer) && !getenv(kOlder) ? kNewer : kOlder;
  const char* value = getenv(variable);
  const std::string old = value ? value : "";
  if (old.find("backend") == std::string::npos)
    setenv(variable, ((old.empty() ? old : old + ",") + "backend:cudaMallocAsync").c_str(), 1);
}

// Empties it, and returns its real path: we soon close the descriptor that /dev/fd/3 would name.
std::string takeOverFile(const std::string& path, const std::string& contents) {
  if (!std::ofstream(path)) throw os::failure("cannot write " + path);
  if (!fs::is_regular_file(path) && !fs::is_character_file(path))
    throw std::runtime_error("cannot write " + path + ": " + contents +
                             " needs a file, not a pipe");
  return fs::canonical(path);
}

std::string takeOverSarifFile(const std::string& path) {
  if (path.empty()) return path;
  unsetenv(check::CheckOptions::kSarifVariable);
  return takeOverFile(path, "SARIF");
}

// Returns only if the program cannot be started.
int become(char** command) {
  execvp(command[0], command);
  const int error = errno;
  const bool lacksFolder = error == ENOENT && !strchr(command[0], '/') && !access(command[0], X_OK);
  os::say({"cannot run ", command[0], ": ",
           lacksFolder ? "it is not on PATH; put ./ before its name" : strerror(error)});
  return error == ENOENT ? kNotFound : kCannotExecute;
}

// Returns a status as wait() gives it.
int runForVerdict(const std::string& sarifPath, char** command, Supervision supervision) {
  check::Verdict verdict(takeOverSarifFile(sarifPath));
  verdict.save();
  os::ChannelInbox inbox([&](std::string_view topic, std::string_view text) {
    if (topic == check::kFindingTopic) verdict.add(text);
  });
  supervision.inbox = &inbox;
  const int status = supervise([&] { return become(command); }, supervision);
  verdict.printSummary();
  return verdict.finish() && status == 0 ? W_EXITCODE(EXIT_FAILURE, 0) : status;
}

}  // namespace

void prepareEnvironment() {
  const std::string folder = os::installedPath("lib"), redirect = "libhostwarp_redirect.so";
  if (folder.find_first_of(":;") != std::string::npos)
    throw std::runtime_error("the dynamic loader cannot use " + folder +
                             "; move Hostwarp to a path with no ':' or ';'");
  const std::string path = folder + "/" + redirect;
  if (access(path.c_str(), R_OK) != 0)
    throw std::runtime_error(path + " is missing; build or install Hostwarp again");

  addToList("LD_LIBRARY_PATH", folder, ListEnd::First);
  // For nvidia-smi. Without the variable, the system has a default that must stay in force.
  if (getenv("PATH")) addToList("PATH", os::installedPath("libexec/hostwarp/bin"), ListEnd::First);
  // LD_PRELOAD is split at spaces, but a bare name is looked up on the library path.
  addToList("LD_PRELOAD", folder.find(' ') == std::string::npos ? path : redirect, ListEnd::Last);
  // GCC's AddressSanitizer otherwise refuses to start behind any preloaded library.
  addToList("ASAN_OPTIONS", "verify_asan_link_order=0", ListEnd::First);
  // ThreadSanitizer cannot see how our workers synchronise, and would report races among them.
  addToList("TSAN_OPTIONS", "ignore_noninstrumented_modules=1", ListEnd::First);
  // PyTorch and pytest find our plug-ins there, by their entry points.
  addToList("PYTHONPATH", os::installedPath("libexec/hostwarp/python"), ListEnd::Last);
  separateClientCaches();
  pytorch::steerOffMagma();
}

void standInForToolkit() {
  const std::string toolkit = os::installedPath("toolkit");
  if (!fs::exists(toolkit))
    throw std::runtime_error("the wheel has no hostwarp-cc; install the tarball or the .deb");
  addToList("PATH", toolkit + "/bin", ListEnd::First);
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT"})
    setenv(variable, toolkit.c_str(), 1);
  setenv("CUDACXX", (toolkit + "/bin/nvcc").c_str(), 1);
  setenv("CMAKE_TOOLCHAIN_FILE",
         os::installedPath("lib/cmake/Hostwarp/HostwarpToolchain.cmake").c_str(), 0);
  // For the host's compiler, where a build counts on the toolkit being in a standard place.
  addToList("LIBRARY_PATH", toolkit + "/lib64", ListEnd::First);
  for (const char* folder : {"lib/openmp", "lib"})
    addToList("LD_RUN_PATH", os::installedPath(folder), ListEnd::First);
  for (const char* variable : {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    addToList(variable, toolkit + "/include", ListEnd::First);
}

int run(const RunOptions& options, char** command) {
  if (options.device) chooseDevice(*options.device);
  if (options.devices) setenv("HOSTWARP_DEVICES", std::to_string(*options.devices).c_str(), 1);
  setenv(core::kRunVariable, std::to_string(os::randomToken()).c_str(), 1);
  if (options.check) askForChecks(options);
  const std::string seed = options.shuffle ? askForShuffle(*options.shuffle) : "";
  prepareEnvironment();
  const bool isCheckedByVariable =
      check::CheckOptions::areInEnvironment() && !os::ChannelInbox::isInEnvironment();
  const bool needsVerdict = options.check || isCheckedByVariable;
  if (needsVerdict) turnMemoryPoolsOff();
  if (!needsVerdict && !options.shuffle && !options.timeout && !options.coverage)
    return become(command);

  std::optional<CoverageRun> coverage;
  if (options.coverage) coverage.emplace(takeOverFile(*options.coverage, "coverage"));
  Supervision supervision;
  if (options.timeout) supervision.timeLimit.emplace(*options.timeout);
  const int status = needsVerdict ? runForVerdict(options.sarif, command, supervision)
                                  : supervise([&] { return become(command); }, supervision);
  if (options.shuffle && status != 0)
    os::say({"the run failed; --shuffle=", seed, " repeats its order"});
  const bool losesCoverage = coverage && !coverage->finish();
  coverage.reset();  // No destructor runs after this.
  endLike(losesCoverage && status == 0 ? W_EXITCODE(EXIT_FAILURE, 0) : status);
}

}  // namespace hostwarp::tool
