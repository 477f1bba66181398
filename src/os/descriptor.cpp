#include "os/descriptor.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace hostwarp::os {

std::optional<std::string> readAll(const Descriptor& file, size_t limit) {
  struct stat status;
  if (fstat(file.get(), &status) != 0) return std::nullopt;
  const size_t expected = status.st_size;  // 0 for a pipe.
  std::string bytes;
  for (size_t size = 0; std::max(size, expected) <= limit;) {
    if (size == bytes.size()) bytes.resize(std::min(std::max(2 * size, expected), limit) + 1);
    const ssize_t count = TEMP_FAILURE_RETRY(read(file.get(), &bytes[size], bytes.size() - size));
    if (count < 0) return std::nullopt;
    size += count;
    if (count == 0) {
      bytes.resize(size);
      return bytes;
    }
  }
  errno = EFBIG;
  return std::nullopt;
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
