#include "tools/smi/fields.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <ctime>

namespace hostwarp::smi {
namespace {

using Device = nvmlDevice_t;

void require(nvmlReturn_t result) {
  if (result != NVML_SUCCESS) throw QueryFailure(Exit::Other, nvmlErrorString(result));
}

template <class Value>
Value get(nvmlReturn_t (*query)(Device, Value*), Device device) {
  Value value{};
  require(query(device, &value));
  return value;
}

template <auto kQuery>
std::string text(Device device) {
  char buffer[NVML_DEVICE_NAME_V2_BUFFER_SIZE];
  require(kQuery(device, buffer, sizeof buffer));
  return buffer;
}

template <auto kPart>
std::string mebibytes(Device device) {
  nvmlMemory_v2_t memory{.version = nvmlMemory_v2};
  require(nvmlDeviceGetMemoryInfo_v2(device, &memory));
  return std::to_string(memory.*kPart >> 20);
}

template <auto kPart, int kDigits>
std::string pciNumber(Device device) {
  return fmt::format("0x{:0{}X}", get(nvmlDeviceGetPciInfo, device).*kPart, kDigits);
}

template <auto kQuery>
std::string state(Device device) {
  return get(kQuery, device) == NVML_FEATURE_ENABLED ? "Enabled" : "Disabled";
}

std::string timestamp(Device) {
  using namespace std::chrono;
  const auto now = system_clock::now();
  const std::time_t seconds = system_clock::to_time_t(now);
  char date[32];
  std::strftime(date, sizeof date, "%Y/%m/%d %H:%M:%S", std::localtime(&seconds));
  return fmt::format("{}.{:03}", date,
                     duration_cast<milliseconds>(now.time_since_epoch()).count() % 1000);
}

std::string count(Device) {
  unsigned devices = 0;
  require(nvmlDeviceGetCount(&devices));
  return std::to_string(devices);
}

std::string capability(Device device) {
  int major = 0, minor = 0;
  require(nvmlDeviceGetCudaComputeCapability(device, &major, &minor));
  return fmt::format("{}.{}", major, minor);
}

struct FieldRow {
  std::string_view name, alias, unit;
  std::string (*value)(Device) = nullptr;
};

constexpr FieldRow kRows[] = {
    {"timestamp", "", "", timestamp},
    {"driver_version", "", "", [](Device) { return driverVersion(); }},
    {"count", "", "", count},
    {"index", "", "", [](Device d) { return std::to_string(get(nvmlDeviceGetIndex, d)); }},
    {"name", "gpu_name", "", text<nvmlDeviceGetName>},
    {"uuid", "gpu_uuid", "", text<nvmlDeviceGetUUID>},
    {"compute_cap", "", "", capability},
    {"compute_mode", "", "", [](Device) { return std::string("Default"); }},
    {"display_active", "", "", state<nvmlDeviceGetDisplayActive>},
    {"persistence_mode", "", "", state<nvmlDeviceGetPersistenceMode>},
    {"pci.bus_id", "gpu_bus_id", "",
     [](Device d) { return std::string(get(nvmlDeviceGetPciInfo, d).busId); }},
    {"pci.domain", "", "", pciNumber<&nvmlPciInfo_t::domain, 4>},
    {"pci.bus", "", "", pciNumber<&nvmlPciInfo_t::bus, 2>},
    {"pci.device", "", "", pciNumber<&nvmlPciInfo_t::device, 2>},
    {"pci.device_id", "", "", pciNumber<&nvmlPciInfo_t::pciDeviceId, 8>},
    {"pci.sub_device_id", "", "", pciNumber<&nvmlPciInfo_t::pciSubSystemId, 8>},
    {"memory.total", "", "MiB", mebibytes<&nvmlMemory_v2_t::total>},
    {"memory.reserved", "", "MiB", mebibytes<&nvmlMemory_v2_t::reserved>},
    {"memory.used", "", "MiB", mebibytes<&nvmlMemory_v2_t::used>},
    {"memory.free", "", "MiB", mebibytes<&nvmlMemory_v2_t::free>},
    {"serial", "gpu_serial"},
    {"clocks.current.graphics", "clocks.gr", "MHz"},
    {"clocks.current.sm", "clocks.sm", "MHz"},
    {"clocks.current.memory", "clocks.mem", "MHz"},
    {"clocks.current.video", "clocks.video", "MHz"},
    {"clocks.max.graphics", "clocks.max.gr", "MHz"},
    {"clocks.max.memory", "clocks.max.mem", "MHz"},
};

// What the device lacks, with its unit. A name that ends in * stands for all that start so.
// clang-format off
constexpr std::pair<std::string_view, std::string_view> kAbsent[] = {
    {"accounting.mode", ""}, {"accounting.buffer_size", ""}, {"addressing_mode", ""},
    {"c2c.mode", ""}, {"clocks.max.sm", "MHz"}, {"clocks.applications.*", "MHz"},
    {"clocks.default_applications.*", "MHz"}, {"clocks_event_reasons*", ""},
    {"clocks_throttle_reasons.*", ""}, {"display_attached", ""}, {"display_mode", ""},
    {"driver_model.*", ""}, {"ecc.errors.*", ""}, {"ecc.mode.*", ""}, {"encoder.stats.*", ""},
    {"enforced.power.limit", "W"}, {"fabric.*", ""}, {"fan.speed", "%"}, {"gom.*", ""},
    {"gpu_operation_mode.*", ""}, {"gpu_recovery_action", ""}, {"gsp.mode.*", ""},
    {"inforom.*", ""}, {"mig.mode.*", ""}, {"module.power.*", "W"}, {"pcie.link.*", ""},
    {"platform.*", ""}, {"power.management", ""}, {"power.draw", "W"}, {"power.draw.*", "W"},
    {"power.limit", "W"}, {"power.default_limit", "W"}, {"power.min_limit", "W"},
    {"power.max_limit", "W"}, {"protected_memory.*", "MiB"}, {"pstate", ""},
    {"remapped_rows.*", ""}, {"retired_pages.*", ""}, {"temperature.gpu", ""},
    {"temperature.gpu.tlimit", ""}, {"temperature.memory", ""}, {"utilization.gpu", "%"},
    {"utilization.memory", "%"}, {"utilization.encoder", "%"}, {"utilization.decoder", "%"},
    {"utilization.jpeg", "%"}, {"utilization.ofa", "%"}, {"vbios_version", ""}};
// clang-format on

}  // namespace

std::optional<Field> findField(std::string_view name) {
  for (const FieldRow& row : kRows) {
    if (name == row.name || (name == row.alias && !name.empty()))
      return Field{std::string(row.name), std::string(row.unit), row.value};
  }
  for (const auto& [pattern, unit] : kAbsent) {
    const bool isFamily = pattern.ends_with('*');
    if (isFamily ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern)
      return Field{std::string(name), std::string(unit)};
  }
  return std::nullopt;
}

std::string valueOf(std::string_view field, nvmlDevice_t device) {
  return std::ranges::find(kRows, field, &FieldRow::name)->value(device);
}

std::string namesOfFields() {
  std::string names;
  for (const FieldRow& row : kRows) names += fmt::format("\"{}\"\n", row.name);
  for (const auto& [pattern, unit] : kAbsent) names += fmt::format("\"{}\"\n", pattern);
  return names;
}

std::string driverVersion() {
  char version[NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE];
  require(nvmlSystemGetDriverVersion(version, sizeof version));
  return version;
}

std::string cudaVersion() {
  int version = 0;
  require(nvmlSystemGetCudaDriverVersion(&version));
  return fmt::format("{}.{}", NVML_CUDA_DRIVER_VERSION_MAJOR(version),
                     NVML_CUDA_DRIVER_VERSION_MINOR(version));
}

}  // namespace hostwarp::smi
