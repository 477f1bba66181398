// Owned file descriptors, and whole reads and writes on them. A failure leaves its cause in errno.
#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <cstddef>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace hostwarp::os {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

// While an instance exists, a new descriptor cannot get the number of a closed standard stream,
// where it would receive the program's output. Use it when making any writable descriptor.
class StandardNumbersTaken {
 public:
  StandardNumbersTaken();

 private:
  std::lock_guard<std::mutex> lock_;
  Descriptor placeholders_[3];
};

// A descriptor that we keep while the program's own code runs. The program may close it, as daemons
// do, and get its number for a file of its own, which we must then neither use nor close.
class HeldDescriptor {
 public:
  HeldDescriptor() = default;
  explicit HeldDescriptor(Descriptor descriptor);
  HeldDescriptor(HeldDescriptor&&) = default;
  HeldDescriptor& operator=(HeldDescriptor other) noexcept;
  ~HeldDescriptor();

  // -1 if it is no longer ours.
  int get() const;

 private:
  Descriptor descriptor_;
  std::optional<std::pair<dev_t, ino_t>> identity_;
};

// Reads to the end of the file. Fails with EFBIG if it has more than `limit` bytes.
std::optional<std::string> readAll(const Descriptor& file, size_t limit);
// Fails with EFBIG, and writes nothing, where `ulimit -f` would end the process.
bool writeAll(const Descriptor& file, std::string_view bytes);
// Fails, and raises no signal, if the other end has gone.
bool sendAll(int socket, std::string_view bytes);

// Connected to each other. Throws std::system_error, which names the `action` that failed.
std::pair<Descriptor, Descriptor> socketPair(const std::string& action);
// A nameless file in memory. Throws std::system_error.
Descriptor memoryFile(std::string_view contents);

}  // namespace hostwarp::os
