// Not in message.cpp, which must do without the C++ library.
#include <cstdlib>

#include "os/message.h"

namespace hostwarp::os {

bool isLogging() noexcept {
  static const bool enabled = [] {
    const char* setting = std::getenv("HOSTWARP_LOG");
    return setting && *setting && std::string_view(setting) != "0";
  }();
  return enabled;
}

}  // namespace hostwarp::os
