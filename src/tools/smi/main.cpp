// nvidia-smi, for the scripts that look for a GPU.
#include <fmt/core.h>
#include <getopt.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <map>
#include <thread>

#include "tools/smi/reports.h"

namespace hostwarp::smi {
namespace {

constexpr const char* kUsage =
    R"(Hostwarp's nvidia-smi. With no option it prints a table of the emulated devices.

  -L, --list-gpus              one line for each device
  -q, --query [-d MEMORY]      names and memory in detail
  --query-gpu=FIELD,...        those fields; --help-query-gpu lists them
  --query-compute-apps=FIELD,...
  --format=csv[,noheader][,nounits]
  -i, --id=DEVICE,...          only these, by index, UUID or PCI bus id
  -l, --loop=SECONDS           repeat; -lms and --loop-ms take milliseconds
  --version
)";

// By each option's letter, which for some is only a key.
using Options = std::map<int, std::string>;

[[noreturn]] void refuse(const std::string& option) {
  throw QueryFailure(Exit::Other, "ERROR: Hostwarp's nvidia-smi does not support " + option +
                                      ". Run 'nvidia-smi -h'.");
}

Options parse(int count, char** arguments) {
  constexpr option kOptions[] = {{"list-gpus", no_argument, nullptr, 'L'},
                                 {"query", no_argument, nullptr, 'q'},
                                 {"display", required_argument, nullptr, 'd'},
                                 {"query-gpu", required_argument, nullptr, 'G'},
                                 {"query-compute-apps", required_argument, nullptr, 'A'},
                                 {"format", required_argument, nullptr, 'F'},
                                 {"id", required_argument, nullptr, 'i'},
                                 {"loop", required_argument, nullptr, 'l'},
                                 {"loop-ms", required_argument, nullptr, 'M'},
                                 {"lms", required_argument, nullptr, 'M'},
                                 {"version", no_argument, nullptr, 'V'},
                                 {"help", no_argument, nullptr, 'h'},
                                 {"help-query-gpu", no_argument, nullptr, 'H'},
                                 {}};
  Options options;
  opterr = 0;
  for (int key;
       (key = getopt_long_only(count, arguments, "+Lqd:i:l:h", kOptions, nullptr)) != -1;) {
    if (key == '?') refuse(arguments[optind - 1]);
    options[key] = optarg ? optarg : "";
  }
  if (optind < count) refuse(arguments[optind]);
  if (options.contains('d') && options['d'] != "MEMORY" && options['d'] != "memory")
    refuse("-d " + options['d']);
  return options;
}

std::optional<unsigned> numberIn(const std::string& text) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && *end == '\0' ? std::optional(number) : std::nullopt;
}

nvmlDevice_t deviceNamed(const std::string& name) {
  nvmlDevice_t device = nullptr;
  if (const std::optional<unsigned> index = numberIn(name))
    nvmlDeviceGetHandleByIndex(*index, &device);
  else if (nvmlDeviceGetHandleByUUID(name.c_str(), &device) != NVML_SUCCESS)
    nvmlDeviceGetHandleByPciBusId(name.c_str(), &device);
  return device;
}

Devices chosenDevices(const Options& options) {
  Devices devices;
  if (options.contains('i')) {
    for (const std::string& name : split(options.at('i'))) devices.push_back(deviceNamed(name));
  } else {
    while (nvmlDevice_t next = deviceNamed(std::to_string(devices.size()))) devices.push_back(next);
  }
  if (devices.empty() || std::ranges::count(devices, nullptr) > 0)
    throw QueryFailure(Exit::NotFound, "No devices were found");
  return devices;
}

// 0 if there is to be no loop.
std::chrono::milliseconds periodOf(const Options& options) {
  const bool isInSeconds = options.contains('l');
  if (!isInSeconds && !options.contains('M')) return {};
  const unsigned period = numberIn(options.at(isInSeconds ? 'l' : 'M')).value_or(0);
  if (period == 0)
    throw QueryFailure(Exit::BadArgument, "The loop's period must be a positive number.");
  return std::chrono::milliseconds(uint64_t{period} * (isInSeconds ? 1000 : 1));
}

void report(const Options& options, const Devices& devices, const CsvFormat& format) {
  if (options.contains('G')) return printQuery(devices, options.at('G'), format);
  if (options.contains('A')) return printProcessQuery(options.at('A'), format);
  if (options.contains('L')) return printList(devices);
  if (options.contains('q')) return printDetails(devices);
  printTable(devices);
}

void run(Options options) {
  if (options.contains('h')) return fmt::print("{}", kUsage);
  if (options.contains('H')) return fmt::print("{}", namesOfFields());
  if (const nvmlReturn_t result = nvmlInit())
    throw QueryFailure(Exit::NoDriver,
                       std::string("Failed to initialize NVML: ") + nvmlErrorString(result));
  if (options.contains('V')) return printVersions();
  CsvFormat format(options['F']);
  const std::chrono::milliseconds period = periodOf(options);
  const Devices devices = chosenDevices(options);
  report(options, devices, format);
  for (format.hasHeader = false; period.count() > 0 && std::fflush(stdout) == 0;) {
    std::this_thread::sleep_for(period);
    report(options, devices, format);
  }
}

}  // namespace
}  // namespace hostwarp::smi

// NVIDIA's prints its errors on standard output too.
int main(int count, char** arguments) try {
  hostwarp::smi::run(hostwarp::smi::parse(count, arguments));
  return 0;
} catch (const std::exception& exception) {
  using hostwarp::smi::Exit;
  std::puts(exception.what());
  const auto* failure = dynamic_cast<const hostwarp::smi::QueryFailure*>(&exception);
  return static_cast<int>(failure ? failure->status() : Exit::Other);
}
