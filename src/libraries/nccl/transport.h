// Messages between processes, on WebSockets by Boost.Beast. In the handshake, the caller shows one
// half of the port's secret and the port answers with the other. Without that no message is read.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "libraries/nccl/identity.h"

namespace hostwarp::libraries::nccl {

// Bytes, and what keeps them.
struct Packet {
  std::string_view bytes;
  std::shared_ptr<const void> owner;
};

// Messages arrive in order. Any thread may use it, while its Endpoint lives.
class Link {
 public:
  enum class State { Usable, Unreachable, Refused, Broken };

  virtual ~Link() = default;
  // Returns at once. It may be called before the link has been made.
  virtual void send(std::string message) = 0;
  State state() const { return state_; }

 protected:
  std::atomic<State> state_ = State::Usable;
};

// It has no thread: its links make progress only while some thread is in receive().
class Endpoint {
 public:
  struct Received {
    Packet packet;
    std::shared_ptr<Link> link;
  };
  static constexpr std::chrono::milliseconds kPatience{200};

  Endpoint();
  ~Endpoint();

  // May be called only once.
  SocketAddress listen(const Secret& secret);
  // Not while another thread is in receive().
  std::shared_ptr<Link> dial(const SocketAddress& address, const Secret& secret);
  // Empty after a timeout, or a link has ended.
  std::optional<Received> receive();
  // Any thread may call it.
  void close();

 private:
  class State;
  const std::unique_ptr<State> state_;
};

}  // namespace hostwarp::libraries::nccl
