// How the processes of a run send their findings to `hostwarp run`. They find its socket through
// the environment and connect by name, so closed descriptors and parentage do not matter. A message
// that has been sent arrives even if its sender then crashes.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "os/descriptor.h"

namespace hostwarp::os {

// The end in `hostwarp run`.
class ChannelInbox {
 public:
  using Receive = std::function<void(std::string_view topic, std::string_view text)>;

  // Adds itself to the environment, beside the inboxes of enclosing runs. Throws std::system_error.
  explicit ChannelInbox(Receive receive);
  ~ChannelInbox();
  ChannelInbox(const ChannelInbox&) = delete;

  static bool isInEnvironment();

  // Waits until a sender or `other` is readable, or `time` has passed. A negative time means for
  // ever.
  void wait(const Descriptor& other, std::chrono::milliseconds time) const;
  // Receives all that has been sent so far.
  void drain();

  // The running processes that are connected to this inbox.
  std::vector<pid_t> senders() const;

 private:
  struct Sender {
    Descriptor socket;
    std::string unread;
    bool knowsSecret = false;
  };

  // Returns whether more may come.
  bool readFrom(Sender& sender);

  const Receive receive_;
  const std::string name_, secret_;
  std::vector<Descriptor> listeners_;
  std::list<Sender> senders_;
};

// The end in the program. Not thread-safe.
class Outbox {
 public:
  // Connects at once, in case the program later runs out of descriptors or enters a sandbox.
  Outbox();

  bool hasReaders() const { return !readers_.empty(); }
  // The topic is one word, and the text one line. Returns whether every reader has got them.
  bool send(std::string_view topic, std::string_view text);

 private:
  struct Reader {
    std::string name, secret;
    HeldDescriptor socket;

    bool connect();
  };

  std::vector<Reader> readers_;
};

}  // namespace hostwarp::os
