// Who a rank is, where it runs and where it listens. These are sent as bytes, between copies of
// this library.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <compare>
#include <cstdint>
#include <string>

namespace hostwarp::libraries::nccl {

struct Secret {
  std::array<uint64_t, 4> words;

  static Secret random();
  auto operator<=>(const Secret&) const = default;
};

union SocketAddress {
  sockaddr_in6 version6;
  sockaddr_in version4;
  sockaddr any;

  // With port 0: loopback, or the interface that NCCL_SOCKET_IFNAME names.
  static SocketAddress toListenOn();

  socklen_t size() const { return any.sa_family == AF_INET ? sizeof version4 : sizeof version6; }
  void setPort(int port) { version4.sin_port = htons(port); }  // Both versions keep it there.
  std::string text() const;
  // Why a rank may be unable to reach it.
  std::string hint() const;
};

struct Process {
  uint64_t machine;  // Containers with networks of their own count as machines.
  uint64_t pidSpace;
  pid_t pid;

  static Process current();
  // Whether its pid means the same to us.
  bool isNear(const Process& other) const {
    return machine == other.machine && pidSpace == other.pidSpace;
  }
  // Only for a process that isNear.
  bool hasEnded() const;
};

// All that the other ranks need to know of a rank. Whoever has it may talk to that rank.
struct Card {
  Secret key;
  SocketAddress address;  // Zeroed if all ranks are in its process.
  Process process;
  std::array<char, 16> device;  // Its UUID.
  uint64_t seal;                // The address of its Loans::Seal.
};

// Whether one of NCCL's variables is set to that.
bool isSetTo(const char* variable, std::string_view value);

}  // namespace hostwarp::libraries::nccl
