#include "tools/smi/reports.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <sstream>

namespace hostwarp::smi {
namespace {

std::string now() {
  const std::time_t seconds = std::time(nullptr);
  char text[32];
  std::strftime(text, sizeof text, "%a %b %e %H:%M:%S %Y", std::localtime(&seconds));
  return text;
}

std::optional<Field> findProcessField(std::string_view name) {
  if (name == "name" || name == "process_name") return Field{"process_name"};
  if (name == "used_memory" || name == "used_gpu_memory") return Field{"used_gpu_memory", "MiB"};
  for (const char* plain : {"timestamp", "pid", "gpu_name", "gpu_bus_id", "gpu_serial", "gpu_uuid"})
    if (name == plain) return Field{plain};
  return std::nullopt;
}

template <class Describe>
void printLine(const std::vector<Field>& fields, Describe describe) {
  std::string line;
  for (const Field& field : fields) line += (line.empty() ? "" : ", ") + describe(field);
  fmt::print("{}\n", line);
}

// Prints the header too.
std::vector<Field> startQuery(const std::string& names, const CsvFormat& format,
                              std::optional<Field> (*find)(std::string_view)) {
  std::vector<Field> fields;
  for (const std::string& name : split(names)) {
    const std::optional<Field> field = find(name);
    if (!field)
      throw QueryFailure(Exit::BadArgument,
                         "Field \"" + name + "\" is not a valid field to query.\n");
    fields.push_back(*field);
  }
  if (!format.hasHeader) return fields;
  printLine(fields, [](const Field& field) {
    return field.unit.empty() ? field.name : fmt::format("{} [{}]", field.name, field.unit);
  });
  return fields;
}

}  // namespace

std::vector<std::string> split(const std::string& list) {
  std::vector<std::string> parts;
  std::istringstream stream(list);
  for (std::string part; std::getline(stream >> std::ws, part, ',');)
    parts.push_back(part.substr(0, part.find_last_not_of(' ') + 1));
  return parts;
}

CsvFormat::CsvFormat(const std::string& list) {
  for (const std::string& word : split(list)) {
    if (word != "csv" && word != "noheader" && word != "nounits")
      throw QueryFailure(Exit::BadArgument, "Format modifier is not recognized.");
    hasHeader &= word != "noheader";
    hasUnits &= word != "nounits";
  }
}

void printVersions() {
  const std::string driver = driverVersion();
  fmt::print(
      "NVIDIA-SMI version  : {0}\nNVML version        : {1}\nDRIVER version      : {0}\n"
      "CUDA Version        : {2}\n",
      driver, driver.substr(0, driver.rfind('.')), cudaVersion());
}

void printList(const Devices& devices) {
  for (nvmlDevice_t device : devices)
    fmt::print("GPU {}: {} (UUID: {})\n", valueOf("index", device), valueOf("name", device),
               valueOf("uuid", device));
}

void printTable(const Devices& devices) {
  const auto rule = [](char edge, char fill, char joint) {
    fmt::print("{0}{2}{1}{3}{1}{4}{0}\n", edge, joint, std::string(41, fill), std::string(24, fill),
               std::string(22, fill));
  };
  const auto row = [](std::string_view left, std::string_view middle, std::string_view right) {
    fmt::print("| {:<39} | {:>22} | {:>20} |\n", left, middle, right);
  };
  fmt::print("{}\n", now());
  rule('+', '-', '-');
  fmt::print("| NVIDIA-SMI {0:<22} Driver Version: {0:<14} CUDA Version: {1:<8} |\n",
             driverVersion(), cudaVersion());
  rule('+', '-', '+');
  row("GPU  Name                 Persistence-M", "Bus-Id          Disp.A", "Volatile Uncorr. ECC");
  row("Fan  Temp   Perf          Pwr:Usage/Cap", "Memory-Usage", "GPU-Util  Compute M.");
  row("", "", "MIG M.");
  rule('|', '=', '+');
  for (nvmlDevice_t device : devices) {
    const auto value = [&](const char* field) { return valueOf(field, device); };
    row(fmt::format("{:>3}  {:<29}  Off", value("index"), value("name")),
        value("pci.bus_id") + " Off", "N/A");
    row("N/A   N/A   N/A             N/A  /  N/A",
        fmt::format("{}MiB / {:>6}MiB", value("memory.used"), value("memory.total")),
        "N/A      " + value("compute_mode"));
    row("", "", "N/A");
    rule('+', '-', '+');
  }
}

void printDetails(const Devices& devices) {
  const auto line = [](std::string_view label, const std::string& value) {
    fmt::print("{:<55}: {}\n", label, value);
  };
  fmt::print("\n==============NVSMI LOG==============\n\n");
  line("Timestamp", now());
  line("Driver Version", driverVersion());
  line("CUDA Version", cudaVersion());
  fmt::print("\n");
  line("Attached GPUs", valueOf("count", devices.front()));
  for (nvmlDevice_t device : devices) {
    fmt::print("GPU {}\n", valueOf("pci.bus_id", device));
    line("    Product Name", valueOf("name", device));
    line("    GPU UUID", valueOf("uuid", device));
    line("    Minor Number", valueOf("index", device));
    line("    Compute Mode", valueOf("compute_mode", device));
    fmt::print("    FB Memory Usage\n");
    line("        Total", valueOf("memory.total", device) + " MiB");
    line("        Reserved", valueOf("memory.reserved", device) + " MiB");
    line("        Used", valueOf("memory.used", device) + " MiB");
    line("        Free", valueOf("memory.free", device) + " MiB");
    fmt::print("\n");
  }
}

void printQuery(const Devices& devices, const std::string& names, const CsvFormat& format) {
  const std::vector<Field> fields = startQuery(names, format, findField);
  for (nvmlDevice_t device : devices) {
    printLine(fields, [&](const Field& field) {
      if (!field.value) return std::string("[N/A]");
      return field.value(device) + (format.hasUnits && !field.unit.empty() ? " " + field.unit : "");
    });
  }
}

void printProcessQuery(const std::string& fields, const CsvFormat& format) {
  startQuery(fields, format, findProcessField);
}

}  // namespace hostwarp::smi
