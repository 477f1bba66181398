#include "api/trace.h"

#include <fmt/core.h>

#include <iomanip>
#include <sstream>

#include "api/current.h"
#include "api/entry.h"
#include "core/error_texts.h"
#include "os/message.h"
#include "os/stack.h"

namespace hostwarp::api {

bool isTracing() noexcept { return os::isLogging(); }

std::string TraceValue::text() const {
  switch (kind_) {
    case Signed:
      return std::to_string(static_cast<int64_t>(bits_));
    case Unsigned:
      return std::to_string(bits_);
    case Address:
    case Text:
      if (bits_ == 0) return "null";
      if (kind_ == Address) return fmt::format("{:#x}", bits_);
      return (std::ostringstream() << std::quoted(reinterpret_cast<const char*>(bits_))).str();
    case Shape:
      return fmt::format("({}, {}, {})", shape_.x, shape_.y, shape_.z);
    case Result: {
      const core::ErrorText* error = core::describeError(static_cast<int>(bits_), isRuntimeCall());
      return error ? error->name : std::to_string(bits_);
    }
    case Opaque:
      break;
  }
  return "{...}";
}

namespace {

void printCall(std::initializer_list<TraceValue> arguments, const TraceValue& result) {
  std::istringstream parameters(caller().entry.load(std::memory_order_relaxed)->parameters);
  std::string list;
  for (const TraceValue& argument : arguments) {
    std::string declaration;
    std::getline(parameters, declaration, ',');
    const size_t beforeName = declaration.find_last_of(" *");
    const bool isNamed = beforeName != 0 && beforeName < declaration.size() - 1;
    if (!list.empty()) list += ", ";
    if (isNamed) list += declaration.substr(beforeName + 1) + '=';
    list += argument.text();
  }
  core::report(fmt::format("{}({}) = {}", caller().name(), list, result.text()));
}

}  // namespace

void traceCall(std::initializer_list<TraceValue> arguments, const TraceValue& result) {
  os::withStackRoom([&] { printCall(arguments, result); });
}

}  // namespace hostwarp::api
