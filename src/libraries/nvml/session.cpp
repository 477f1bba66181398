#include "libraries/nvml/session.h"

#include <cuda.h>

#include <mutex>

#include "core/immortal.h"
#include "core/settings.h"
#include "core/status.h"
#include "image/device_choice.h"
#include "libraries/entry.h"
#include "libraries/host.h"

namespace hostwarp::libraries {

const Statuses kStatuses = {.notSupported = NVML_ERROR_NOT_SUPPORTED,
                            .notInitialized = NVML_ERROR_UNINITIALIZED,
                            .outOfMemory = NVML_ERROR_MEMORY,
                            .invalidValue = NVML_ERROR_INVALID_ARGUMENT,
                            .executionFailed = NVML_ERROR_UNKNOWN,
                            .internalError = NVML_ERROR_UNKNOWN};

namespace nvml {
namespace {

// The first driver for CUDA 13.0, which scripts compare with.
#define DRIVER_VERSION "580.65.06"
static_assert(CUDA_VERSION == 13000);

// No valid address, so that a made-up handle is recognised.
constexpr uintptr_t kFirstHandle = 0xc0db'0000'0000;

struct SessionState {
  std::mutex mutex;
  unsigned initializations = 0;
  Session session;
};

Session sessionInEnvironment() try {
  const core::Settings settings;
  const abi::DeviceProfile* profile = image::profileInEnvironment();
  return {settings.installedDevices, (profile ? *profile : abi::kDefaultProfile).capability};
} catch (const core::Error&) {
  fail(NVML_ERROR_DRIVER_NOT_LOADED);  // The cause has been printed.
}

void initialize() {
  SessionState& state = core::immortal<SessionState>();
  const std::lock_guard lock(state.mutex);
  if (state.initializations == 0) state.session = sessionInEnvironment();
  ++state.initializations;
}

void getCudaVersion(int* version) {
  session();
  onHost(version) = CUDA_VERSION;
}

}  // namespace

Session session() {
  SessionState& state = core::immortal<SessionState>();
  const std::lock_guard lock(state.mutex);
  require(state.initializations > 0, NVML_ERROR_UNINITIALIZED);
  return state.session;
}

int indexOf(nvmlDevice_t device) {
  const uintptr_t index = reinterpret_cast<uintptr_t>(device) - kFirstHandle;
  require(index < static_cast<uintptr_t>(session().devices));
  return static_cast<int>(index);
}

nvmlDevice_t handleOf(int index) { return reinterpret_cast<nvmlDevice_t>(kFirstHandle + index); }

void copyText(std::string_view text, char* buffer, unsigned length) {
  requireOnHost(buffer);
  require(text.size() < length, NVML_ERROR_INSUFFICIENT_SIZE);
  buffer[text.copy(buffer, text.size())] = '\0';
}

HOSTWARP_DEFINE(nvmlInit_v2, initialize);
HOSTWARP_DEFINE_UNDECLARED(nvmlInit, initialize);
HOSTWARP_FUNCTION(nvmlInitWithFlags, unsigned /*flags*/) { initialize(); }

HOSTWARP_FUNCTION(nvmlShutdown) {
  SessionState& state = core::immortal<SessionState>();
  const std::lock_guard lock(state.mutex);
  require(state.initializations > 0, NVML_ERROR_UNINITIALIZED);
  --state.initializations;
}

HOSTWARP_FUNCTION(nvmlSystemGetDriverVersion, char* version, unsigned length) {
  session();
  copyText(DRIVER_VERSION, version, length);
}

HOSTWARP_FUNCTION(nvmlSystemGetNVMLVersion, char* version, unsigned length) {
  copyText(NVML_API_VERSION_STR "." DRIVER_VERSION, version, length);
}

HOSTWARP_DEFINE(nvmlSystemGetCudaDriverVersion, getCudaVersion);
HOSTWARP_DEFINE(nvmlSystemGetCudaDriverVersion_v2, getCudaVersion);

HOSTWARP_FUNCTION_RETURNING(const char*, nvmlErrorString, nvmlReturn_t result) {
  // clang-format off
  static constexpr const char* kTexts[] = {
      "Success", "Uninitialized", "Invalid Argument", "Not Supported", "Insufficient Permissions",
      "Already Initialized", "Not Found", "Insufficient Size", "Insufficient External Power",
      "Driver Not Loaded", "Timeout", "Interrupt Request Issue", "NVML Shared Library Not Found",
      "Function Not Found", "Corrupted infoROM", "GPU is lost", "GPU requires reset",
      "GPU access blocked by the operating system", "Driver/library version mismatch",
      "In use by another client", "Insufficient Memory", "No data", "vGPU ECC not supported",
      "Insufficient Resources", "Invalid Frequency", "Argument version mismatch"};
  // clang-format on
  const auto index = static_cast<unsigned>(result);
  return index < std::size(kTexts) ? kTexts[index] : "Unknown Error";
}

}  // namespace nvml
}  // namespace hostwarp::libraries
