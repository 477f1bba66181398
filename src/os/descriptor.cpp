#include "os/descriptor.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "os/limits.h"

namespace hostwarp::os {
namespace {

constinit std::mutex standardNumbersMutex;

std::optional<std::pair<dev_t, ino_t>> identityOf(const Descriptor& descriptor) {
  struct stat status;
  if (fstat(descriptor.get(), &status) != 0) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

// Moves the descriptor to a high number, since programs rely on getting the lowest free one.
Descriptor outOfTheWay(Descriptor descriptor) {
  constexpr int kFloor = 48;  // Below 64: growing the table stalls a process that has threads.
  Descriptor moved(fcntl(descriptor.get(), F_DUPFD_CLOEXEC, kFloor));
  return moved ? std::move(moved) : std::move(descriptor);
}

template <class WriteSome>
bool writeInPieces(std::string_view bytes, WriteSome writeSome) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(writeSome(bytes.data(), bytes.size()));
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

}  // namespace

// I/O on an O_PATH placeholder fails with EBADF, just as on a closed descriptor.
StandardNumbersTaken::StandardNumbersTaken() : lock_(standardNumbersMutex) {
  for (Descriptor& placeholder : placeholders_) {
    Descriptor lowest(open("/", O_PATH | O_CLOEXEC));
    if (lowest.get() > STDERR_FILENO) return;
    placeholder = std::move(lowest);
  }
}

HeldDescriptor::HeldDescriptor(Descriptor descriptor)
    : descriptor_(outOfTheWay(std::move(descriptor))), identity_(identityOf(descriptor_)) {}

HeldDescriptor& HeldDescriptor::operator=(HeldDescriptor other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(identity_, other.identity_);
  return *this;
}

HeldDescriptor::~HeldDescriptor() {
  if (get() < 0) descriptor_.release();
}

int HeldDescriptor::get() const {
  return identity_ && identityOf(descriptor_) == identity_ ? descriptor_.get() : -1;
}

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
  const off_t position = lseek(file.get(), 0, SEEK_CUR);  // -1 for a pipe.
  if (position >= 0 && position + bytes.size() > fileSizeLimit()) {
    errno = EFBIG;
    return false;
  }
  return writeInPieces(
      bytes, [&](const char* start, size_t size) { return write(file.get(), start, size); });
}

bool sendAll(int socket, std::string_view bytes) {
  return writeInPieces(bytes, [&](const char* start, size_t size) {
    return send(socket, start, size, MSG_NOSIGNAL);
  });
}

std::pair<Descriptor, Descriptor> socketPair(const std::string& action) {
  const StandardNumbersTaken taken;
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) throw failure(action);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor memoryFile(std::string_view contents) {
  const StandardNumbersTaken taken;
  Descriptor file(memfd_create("hostwarp-kernel", MFD_CLOEXEC));
  if (!file || !writeAll(file, contents)) throw failure("cannot make a file in memory");
  return file;
}

}  // namespace hostwarp::os
