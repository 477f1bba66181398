// Sensors and hardware that the emulated device lacks. Programs expect some GPUs to lack each of
// them, and poll them in loops, so there is no message.
#include <cstring>

#include "libraries/entry.h"
#include "libraries/host.h"
#include "libraries/nvml/session.h"

namespace hostwarp::libraries::nvml {
namespace {

void reportAbsent(nvmlDevice_t device) {
  indexOf(device);
  fail(NVML_ERROR_NOT_SUPPORTED);
}

// From Hopper on, a GPU that is in no fabric says so with a state of 0.
void getFabricInfo(nvmlDevice_t device, unsigned* info) {
  constexpr unsigned kSecondVersion = 2 << 24 | 36, kThirdVersion = 3 << 24 | 40;  // With the size.
  indexOf(device);
  require(session().capability >= 90, NVML_ERROR_NOT_SUPPORTED);
  const unsigned version = onHost(info);
  require(version == kSecondVersion || version == kThirdVersion,
          NVML_ERROR_ARGUMENT_VERSION_MISMATCH);
  std::memset(info + 1, 0, (version & 0xff) - sizeof version);
}

}  // namespace

HOSTWARP_DEFINE_UNDECLARED(nvmlDeviceGetGpuFabricInfoV, getFabricInfo);

// One body serves them all, since it looks at the first argument alone.
#define ABSENT(name) HOSTWARP_DEFINE_UNDECLARED(name, reportAbsent)
ABSENT(nvmlDeviceGetApplicationsClock);
ABSENT(nvmlDeviceGetBAR1MemoryInfo);
ABSENT(nvmlDeviceGetBoardPartNumber);
ABSENT(nvmlDeviceGetClock);
ABSENT(nvmlDeviceGetClockInfo);
ABSENT(nvmlDeviceGetCpuAffinity);
ABSENT(nvmlDeviceGetCurrPcieLinkGeneration);
ABSENT(nvmlDeviceGetCurrPcieLinkWidth);
ABSENT(nvmlDeviceGetCurrentClocksEventReasons);
ABSENT(nvmlDeviceGetCurrentClocksThrottleReasons);
ABSENT(nvmlDeviceGetDecoderUtilization);
ABSENT(nvmlDeviceGetEccMode);
ABSENT(nvmlDeviceGetEncoderUtilization);
ABSENT(nvmlDeviceGetEnforcedPowerLimit);
ABSENT(nvmlDeviceGetFanSpeed);
ABSENT(nvmlDeviceGetFanSpeed_v2);
ABSENT(nvmlDeviceGetFieldValues);
ABSENT(nvmlDeviceGetMaxClockInfo);
ABSENT(nvmlDeviceGetMaxPcieLinkGeneration);
ABSENT(nvmlDeviceGetMaxPcieLinkWidth);
ABSENT(nvmlDeviceGetMemoryBusWidth);
ABSENT(nvmlDeviceGetMigMode);
ABSENT(nvmlDeviceGetNumGpuCores);
ABSENT(nvmlDeviceGetNvLinkRemoteDeviceType);
ABSENT(nvmlDeviceGetNvLinkRemotePciInfo_v2);
ABSENT(nvmlDeviceGetNvLinkState);
ABSENT(nvmlDeviceGetPcieThroughput);
ABSENT(nvmlDeviceGetPerformanceState);
ABSENT(nvmlDeviceGetPowerManagementDefaultLimit);
ABSENT(nvmlDeviceGetPowerManagementLimit);
ABSENT(nvmlDeviceGetPowerManagementLimitConstraints);
ABSENT(nvmlDeviceGetPowerState);
ABSENT(nvmlDeviceGetPowerUsage);
ABSENT(nvmlDeviceGetSamples);
ABSENT(nvmlDeviceGetSerial);
ABSENT(nvmlDeviceGetTemperature);
ABSENT(nvmlDeviceGetTemperatureThreshold);
ABSENT(nvmlDeviceGetTemperatureV);
ABSENT(nvmlDeviceGetTopologyCommonAncestor);
ABSENT(nvmlDeviceGetTotalEnergyConsumption);
ABSENT(nvmlDeviceGetUtilizationRates);
ABSENT(nvmlDeviceGetVbiosVersion);

}  // namespace hostwarp::libraries::nvml
