// What nvidia-smi can be asked about a device, by the names of --query-gpu.
#pragma once

#include <nvml.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace hostwarp::smi {

// Scripts know these exit statuses.
enum class Exit { BadArgument = 2, NotFound = 6, NoDriver = 9, Other = 255 };

class QueryFailure : public std::runtime_error {
 public:
  QueryFailure(Exit status, const std::string& message) : runtime_error(message), status_(status) {}
  Exit status() const { return status_; }

 private:
  Exit status_;
};

struct Field {
  std::string name, unit;
  std::string (*value)(nvmlDevice_t) = nullptr;  // Null if the emulated device has no such thing.
};

std::optional<Field> findField(std::string_view name);
std::string valueOf(std::string_view field, nvmlDevice_t device);
// One on each line.
std::string namesOfFields();

std::string driverVersion();
std::string cudaVersion();

}  // namespace hostwarp::smi
