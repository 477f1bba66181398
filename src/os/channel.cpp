#include "os/channel.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <random>
#include <sstream>

#include "os/limits.h"

namespace hostwarp::os {
namespace {

// A name and a secret for each enclosing run, all separated by spaces. Any user can see the names
// of sockets, so a sender's first line is the secret.
constexpr const char* kVariable = "HOSTWARP_RUNS";

std::string enclosingRuns() {
  const char* runs = getenv(kVariable);
  return runs ? runs : "";
}

std::string randomDigits() {
  std::random_device device;
  std::string digits;
  for (int word = 0; word < 4; ++word) digits += std::to_string(device());
  return digits;
}

// Two addresses: an abstract name needs no file system, and a path works across network namespaces.
std::array<sockaddr_un, 2> addressesOf(const std::string& name) {
  sockaddr_un abstract{.sun_family = AF_UNIX}, path = abstract;
  name.copy(abstract.sun_path + 1, sizeof abstract.sun_path - 1);
  name.copy(path.sun_path, sizeof path.sun_path - 1);
  return {abstract, path};
}

const sockaddr* generic(const sockaddr_un& address) {
  return reinterpret_cast<const sockaddr*>(&address);
}

Descriptor newSocket(int flags) {
  const StandardNumbersTaken taken;
  return Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0));
}

Descriptor acceptFrom(const Descriptor& listener) {
  const StandardNumbersTaken taken;
  return Descriptor(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
}

}  // namespace

ChannelInbox::ChannelInbox(Receive receive)
    : receive_(std::move(receive)),
      name_("/tmp/hostwarp-run-" + randomDigits()),
      secret_(randomDigits()) {
  for (const sockaddr_un& address : addressesOf(name_)) {
    Descriptor listener = newSocket(SOCK_NONBLOCK);
    if (listener && bind(listener.get(), generic(address), sizeof address) == 0 &&
        listen(listener.get(), SOMAXCONN) == 0)
      listeners_.push_back(std::move(listener));
  }
  if (listeners_.empty()) throw failure("cannot listen to the program");
  setenv(kVariable, (enclosingRuns() + name_ + " " + secret_ + " ").c_str(), 1);
}

ChannelInbox::~ChannelInbox() { unlink(name_.c_str()); }

bool ChannelInbox::isInEnvironment() { return !enclosingRuns().empty(); }

void ChannelInbox::wait(const Descriptor& other, std::chrono::milliseconds time) const {
  std::vector<pollfd> watched = {{other.get(), POLLIN}};
  for (const Descriptor& listener : listeners_) watched.push_back({listener.get(), POLLIN});
  for (const Sender& sender : senders_) watched.push_back({sender.socket.get(), POLLIN});
  poll(watched.data(), watched.size(), time.count());
}

void ChannelInbox::drain() {
  std::erase_if(senders_, [&](Sender& sender) { return !readFrom(sender); });
  for (const Descriptor& listener : listeners_) {
    while (Descriptor socket = acceptFrom(listener))
      if (!readFrom(senders_.emplace_back(std::move(socket)))) senders_.pop_back();
  }
}

bool ChannelInbox::readFrom(Sender& sender) {
  std::string& unread = sender.unread;
  while (true) {
    char buffer[1 << 14];
    const ssize_t count = read(sender.socket.get(), buffer, sizeof buffer);
    if (count <= 0) return count < 0 && errno == EAGAIN;
    unread.append(buffer, count);
    for (size_t end; (end = unread.find('\n')) != std::string::npos; unread.erase(0, end + 1)) {
      const std::string_view line(unread.data(), end);
      if (sender.knowsSecret) {
        const size_t space = line.find(' ');
        receive_(line.substr(0, space), line.substr(space + 1));
      } else if (sender.knowsSecret = line == secret_; !sender.knowsSecret) {
        return false;
      }
    }
    if (!sender.knowsSecret && unread.size() > secret_.size()) return false;
  }
}

std::vector<pid_t> ChannelInbox::senders() const {
  std::vector<pid_t> running;
  for (const Sender& sender : senders_) {
    ucred peer{};
    socklen_t size = sizeof peer;
    getsockopt(sender.socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size);
    // Check the process itself, since its forked child may keep the connection open after it has
    // ended.
    if (sender.knowsSecret && (kill(peer.pid, 0) == 0 || errno != ESRCH))
      running.push_back(peer.pid);
  }
  return running;
}

Outbox::Outbox() {
  std::istringstream runs(enclosingRuns());
  for (std::string name, secret; runs >> name >> secret;)
    readers_.emplace_back(Reader{name, secret}).connect();
}

bool Outbox::Reader::connect() {
  for (const sockaddr_un& address : addressesOf(name)) {
    socket = HeldDescriptor(newSocket(0));
    if (TEMP_FAILURE_RETRY(::connect(socket.get(), generic(address), sizeof address)) == 0)
      return sendAll(socket.get(), secret + "\n");
  }
  return false;
}

bool Outbox::send(std::string_view topic, std::string_view text) {
  const std::string line = std::string(topic).append(" ").append(text).append("\n");
  bool hasReachedAll = true;
  for (Reader& reader : readers_) {
    const auto sendLine = [&] { return sendAll(reader.socket.get(), line); };
    hasReachedAll &= sendLine() || (reader.connect() && sendLine());
  }
  return hasReachedAll;
}

}  // namespace hostwarp::os
