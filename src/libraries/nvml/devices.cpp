// Finding and describing the devices.
#include <algorithm>
#include <cstdio>

#include "core/device_identity.h"
#include "core/machine_share.h"
#include "libraries/entry.h"
#include "libraries/host.h"
#include "libraries/nvml/session.h"
#include "os/machine.h"

namespace hostwarp::libraries::nvml {
namespace {

template <class Predicate>
nvmlDevice_t findDevice(Predicate isWanted) {
  for (int index = 0; index < session().devices; ++index)
    if (isWanted(index)) return handleOf(index);
  fail(NVML_ERROR_NOT_FOUND);
}

void getCount(unsigned* count) {
  const int devices = session().devices;
  onHost(count) = devices;
}

void getByIndex(unsigned index, nvmlDevice_t* device) {
  require(index < static_cast<unsigned>(session().devices));
  onHost(device) = handleOf(static_cast<int>(index));
}

void getByBusId(const char* busId, nvmlDevice_t* device) {
  session();
  const std::optional<core::PciAddress> address = core::parsePciAddress(&onHost(busId));
  require(address.has_value());
  onHost(device) = findDevice([&](int index) { return core::pciAddressOf(index) == address; });
}

void getIndex(nvmlDevice_t device, unsigned* index) { onHost(index) = indexOf(device); }

// The older forms end before the long bus id.
template <bool kHasLongId>
void getPciInfo(nvmlDevice_t device, nvmlPciInfo_t* pci) {
  const auto [domain, bus, slot] = core::pciAddressOf(indexOf(device));
  onHost(pci).domain = domain;
  pci->bus = bus;
  pci->device = slot;
  pci->pciDeviceId = pci->pciSubSystemId = 0;
  std::snprintf(pci->busIdLegacy, sizeof pci->busIdLegacy, NVML_DEVICE_PCI_BUS_ID_LEGACY_FMT,
                domain, bus, slot);
  if (kHasLongId)
    std::snprintf(pci->busId, sizeof pci->busId, NVML_DEVICE_PCI_BUS_ID_FMT, domain, bus, slot);
}

// The devices split the machine's memory.
nvmlMemory_t memoryOf(nvmlDevice_t device) {
  indexOf(device);
  const uint64_t total = core::memoryOfEachDevice(os::totalMemory(), session().devices);
  const uint64_t free =
      std::min(total, core::memoryOfEachDevice(os::availableMemory(), session().devices));
  return {total, free, total - free};
}

template <auto kValue>
void getConstant(nvmlDevice_t device, decltype(kValue)* value) {
  indexOf(device);
  onHost(value) = kValue;
}

// No process can see another's devices, as in a container.
void getProcesses(nvmlDevice_t device, unsigned* count, nvmlProcessInfo_t* /*processes*/) {
  getConstant<0U>(device, count);
}

nvmlDeviceArchitecture_t architectureOf(abi::Capability capability) {
  return capability >= 100  ? NVML_DEVICE_ARCH_BLACKWELL
         : capability >= 90 ? NVML_DEVICE_ARCH_HOPPER
         : capability >= 89 ? NVML_DEVICE_ARCH_ADA
         : capability >= 80 ? NVML_DEVICE_ARCH_AMPERE
                            : NVML_DEVICE_ARCH_TURING;
}

}  // namespace

HOSTWARP_DEFINE(nvmlDeviceGetCount_v2, getCount);
HOSTWARP_DEFINE_UNDECLARED(nvmlDeviceGetCount, getCount);
HOSTWARP_DEFINE(nvmlDeviceGetHandleByIndex_v2, getByIndex);
HOSTWARP_DEFINE_UNDECLARED(nvmlDeviceGetHandleByIndex, getByIndex);
HOSTWARP_DEFINE(nvmlDeviceGetHandleByPciBusId_v2, getByBusId);
HOSTWARP_DEFINE_UNDECLARED(nvmlDeviceGetHandleByPciBusId, getByBusId);

HOSTWARP_FUNCTION(nvmlDeviceGetHandleByUUID, const char* uuid, nvmlDevice_t* device) {
  session();
  requireOnHost(uuid);
  onHost(device) = findDevice([&](int index) { return core::uuidTextOf(index) == uuid; });
}

HOSTWARP_FUNCTION(nvmlDeviceGetName, nvmlDevice_t device, char* name, unsigned length) {
  indexOf(device);
  copyText(core::kDeviceName, name, length);
}

HOSTWARP_FUNCTION(nvmlDeviceGetUUID, nvmlDevice_t device, char* uuid, unsigned length) {
  copyText(core::uuidTextOf(indexOf(device)), uuid, length);
}

HOSTWARP_DEFINE(nvmlDeviceGetIndex, getIndex);
HOSTWARP_DEFINE(nvmlDeviceGetMinorNumber, getIndex);
HOSTWARP_DEFINE(nvmlDeviceGetPciInfo_v3, getPciInfo<true>);
HOSTWARP_DEFINE_UNDECLARED(nvmlDeviceGetPciInfo_v2, getPciInfo<false>);
HOSTWARP_DEFINE_UNDECLARED(nvmlDeviceGetPciInfo, getPciInfo<false>);

HOSTWARP_FUNCTION(nvmlDeviceGetArchitecture, nvmlDevice_t device,
                  nvmlDeviceArchitecture_t* architecture) {
  indexOf(device);
  onHost(architecture) = architectureOf(session().capability);
}

HOSTWARP_FUNCTION(nvmlDeviceGetCudaComputeCapability, nvmlDevice_t device, int* major, int* minor) {
  indexOf(device);
  onHost(major) = static_cast<int>(session().capability / 10);
  onHost(minor) = static_cast<int>(session().capability % 10);
}

HOSTWARP_FUNCTION(nvmlDeviceGetMemoryInfo, nvmlDevice_t device, nvmlMemory_t* memory) {
  onHost(memory) = memoryOf(device);
}

HOSTWARP_FUNCTION(nvmlDeviceGetMemoryInfo_v2, nvmlDevice_t device, nvmlMemory_v2_t* memory) {
  const auto [total, free, used] = memoryOf(device);
  require(onHost(memory).version == nvmlMemory_v2, NVML_ERROR_FUNCTION_NOT_FOUND);
  *memory = {nvmlMemory_v2, total, 0, free, used};
}

HOSTWARP_FUNCTION(nvmlDeviceGetP2PStatus, nvmlDevice_t device, nvmlDevice_t peer,
                  nvmlGpuP2PCapsIndex_t capability, nvmlGpuP2PStatus_t* status) {
  indexOf(device);
  indexOf(peer);
  require(static_cast<unsigned>(capability) < NVML_P2P_CAPS_INDEX_UNKNOWN);
  onHost(status) =
      capability == NVML_P2P_CAPS_INDEX_NVLINK ? NVML_P2P_STATUS_NOT_SUPPORTED : NVML_P2P_STATUS_OK;
}

HOSTWARP_DEFINE(nvmlDeviceGetBrand, getConstant<NVML_BRAND_UNKNOWN>);
HOSTWARP_DEFINE(nvmlDeviceGetComputeMode, getConstant<NVML_COMPUTEMODE_DEFAULT>);
HOSTWARP_DEFINE(nvmlDeviceGetPersistenceMode, getConstant<NVML_FEATURE_DISABLED>);
HOSTWARP_DEFINE(nvmlDeviceGetDisplayActive, getConstant<NVML_FEATURE_DISABLED>);
HOSTWARP_DEFINE(nvmlDeviceGetMultiGpuBoard, getConstant<0U>);
HOSTWARP_DEFINE(nvmlDeviceGetNumFans, getConstant<0U>);
HOSTWARP_DEFINE(nvmlDeviceGetMaxMigDeviceCount, getConstant<0U>);
HOSTWARP_DEFINE(nvmlDeviceIsMigDeviceHandle, getConstant<0U>);

#define DEFINE_PROCESSES(name)                         \
  HOSTWARP_DEFINE(name##_v3, getProcesses);            \
  HOSTWARP_DEFINE_UNDECLARED(name##_v2, getProcesses); \
  HOSTWARP_DEFINE_UNDECLARED(name, getProcesses)
DEFINE_PROCESSES(nvmlDeviceGetComputeRunningProcesses);
DEFINE_PROCESSES(nvmlDeviceGetGraphicsRunningProcesses);
DEFINE_PROCESSES(nvmlDeviceGetMPSComputeRunningProcesses);

}  // namespace hostwarp::libraries::nvml
