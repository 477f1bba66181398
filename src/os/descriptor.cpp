#include "os/descriptor.h"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace hostwarp::os {

std::optional<std::string> readAll(const Descriptor& file, size_t limit) {
  constexpr size_t kFirstRead = 16 << 10;
  std::string bytes;
  size_t size = 0;
  while (size <= limit) {
    if (size == bytes.size()) bytes.resize(std::min(std::max(2 * size, kFirstRead), limit + 1));
    const ssize_t count = TEMP_FAILURE_RETRY(read(file.get(), &bytes[size], bytes.size() - size));
    if (count < 0) return std::nullopt;
    if (count == 0) break;
    size += count;
  }
  bytes.resize(size);
  return bytes;
}

bool writeAll(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(file.get(), bytes.data(), bytes.size()));
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

Descriptor memoryFile(std::string_view contents) {
  Descriptor file(memfd_create("hostwarp-kernel", MFD_CLOEXEC));
  if (!file || !writeAll(file, contents))
    throw std::system_error(errno, std::generic_category(), "cannot make a file in memory");
  return file;
}

}  // namespace hostwarp::os
