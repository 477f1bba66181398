#include "image/module_text.h"

#include <charconv>
#include <cstdint>

namespace hostwarp::image {
namespace {

constexpr std::string_view kHeading = "// Not PTX, but a Hostwarp module in hexadecimal:";
constexpr std::string_view kDigits = "0123456789abcdef";
constexpr size_t kBytesInLine = 48;

}  // namespace

std::string containerAsText(std::string_view container) {
  std::string text(kHeading);
  for (size_t index = 0; index < container.size(); ++index) {
    if (index % kBytesInLine == 0) text += '\n';
    const uint8_t byte = container[index];
    text += {kDigits[byte / 16], kDigits[byte % 16]};
  }
  return text + '\n';
}

bool isModuleText(std::string_view text) { return text.find(kHeading) != std::string_view::npos; }

std::string containerInText(std::string_view text) {
  std::string container;
  for (size_t next = text.find(kHeading) + kHeading.size();
       (next = text.find_first_not_of(" \t\r\n", next)) < text.size() - 1; next += 2) {
    const char* digits = &text[next];
    uint8_t byte = 0;
    if (std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) break;
    container += char(byte);
  }
  return container;
}

}  // namespace hostwarp::image
