#include "libraries/nccl/transport.h"

#include <fcntl.h>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <cstring>
#include <deque>
#include <mutex>
#include <set>

#include "libraries/nccl/errors.h"
#include "os/descriptor.h"

namespace hostwarp::libraries::nccl {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;
using asio::ip::tcp;
using beast::error_code;
using namespace std::chrono_literals;

constexpr const char* kSecretField = "Hostwarp-Secret";
constexpr auto kTimeToShowSecret = 30s;

std::string halfOf(const Secret& secret, size_t half) {
  return fmt::format("{:016x}{:016x}", secret.words[2 * half], secret.words[2 * half + 1]);
}

// Compares in constant time, so that timing reveals nothing of the secret.
bool shows(const http::fields& fields, const std::string& expected) {
  const beast::string_view shown = fields[kSecretField];
  if (shown.size() != expected.size()) return false;
  int difference = 0;
  for (size_t i = 0; i < shown.size(); ++i) difference |= shown[i] ^ expected[i];
  return difference == 0;
}

tcp::endpoint endpointOf(const SocketAddress& address) {
  tcp::endpoint endpoint;
  std::memcpy(endpoint.data(), &address, address.size());
  return endpoint;
}

void closeOnExec(int descriptor) { fcntl(descriptor, F_SETFD, FD_CLOEXEC); }

class WebSocket;

// What the links of an endpoint share. Its members are for the thread that receives.
struct Hub {
  asio::io_context context;
  std::set<std::shared_ptr<WebSocket>> links;
  std::deque<Endpoint::Received> arrivals;
  bool hasLostLink = false;
};

class WebSocket final : public Link, public std::enable_shared_from_this<WebSocket> {
 public:
  WebSocket(Hub& hub, tcp::socket socket)
      : hub_(hub), stream_(std::move(socket)), deadline_(hub.context) {
    closeOnExec(stream_.next_layer().native_handle());
    error_code ignored;
    static_cast<void>(stream_.next_layer().set_option(tcp::no_delay(true), ignored));
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.write_buffer_bytes(64 << 10);
    stream_.read_message_max(0);
  }

  void call(const SocketAddress& address, const Secret& secret) {
    stream_.set_option(
        websocket::stream_base::decorator([secret](websocket::request_type& request) {
          request.set(kSecretField, halfOf(secret, 0));
        }));
    const auto shakeHands = [this, secret] {
      stream_.async_handshake(response_, "rank", "/", then(State::Refused, [this, secret] {
                                shows(response_, halfOf(secret, 1)) ? open() : end(State::Refused);
                              }));
    };
    stream_.next_layer().async_connect(endpointOf(address), then(State::Unreachable, shakeHands));
  }

  void answer(const Secret& secret) {
    deadline_.expires_after(kTimeToShowSecret);
    deadline_.async_wait([self = shared_from_this()](error_code cancelled) {
      if (!cancelled && !self->isOpen_) self->end(State::Refused);
    });
    stream_.set_option(
        websocket::stream_base::decorator([secret](websocket::response_type& response) {
          response.set(kSecretField, halfOf(secret, 1));
        }));
    const auto admit = [this, secret] {
      if (!shows(request_, halfOf(secret, 0))) return end(State::Refused);
      stream_.async_accept(request_, then(State::Refused, [this] { open(); }));
    };
    http::async_read(stream_.next_layer(), buffer_, request_, then(State::Refused, admit));
  }

  void send(std::string message) override {
    if (state_ != State::Usable) return;
    asio::post(hub_.context, [self = shared_from_this(), message = std::move(message)]() mutable {
      self->outgoing_.push_back(std::move(message));
      if (self->isOpen_ && self->outgoing_.size() == 1) self->writeNext();
    });
  }

  void end(State why) {
    if (state_ != State::Usable) return;
    state_ = why;
    error_code ignored;
    // Children of this process may hold the socket too.
    static_cast<void>(stream_.next_layer().shutdown(tcp::socket::shutdown_both, ignored));
    static_cast<void>(stream_.next_layer().close(ignored));
    deadline_.cancel();
    hub_.hasLostLink = true;
    hub_.links.erase(shared_from_this());
  }

 private:
  // One type for all steps, so that Beast's templates are compiled once.
  struct Step {
    std::shared_ptr<WebSocket> link;
    State ifFailed;
    std::function<void()> next;

    void operator()(error_code error, size_t /*bytes*/ = 0) const {
      error ? link->end(ifFailed) : next();
    }
  };
  Step then(State ifFailed, std::function<void()> next) {
    return {shared_from_this(), ifFailed, std::move(next)};
  }

  void open() {
    isOpen_ = true;
    deadline_.cancel();
    buffer_.clear();
    readNext();
    writeNext();
  }

  void readNext() {
    stream_.async_read(
        buffer_, then(State::Broken, [this] {
          const auto owner = std::make_shared<beast::flat_buffer>(std::move(buffer_));
          const std::string_view bytes(static_cast<char*>(owner->data().data()), owner->size());
          hub_.arrivals.push_back({{bytes, owner}, shared_from_this()});
          readNext();
        }));
  }

  void writeNext() {
    if (outgoing_.empty()) return;
    stream_.async_write(asio::buffer(outgoing_.front()), then(State::Broken, [this] {
                          outgoing_.pop_front();
                          writeNext();
                        }));
  }

  Hub& hub_;
  websocket::stream<tcp::socket, /*deflateSupported=*/false> stream_;
  asio::steady_timer deadline_;
  http::request<http::empty_body> request_;
  websocket::response_type response_;
  beast::flat_buffer buffer_;
  std::deque<std::string> outgoing_;
  bool isOpen_ = false;
};

}  // namespace

class Endpoint::State {
 public:
  SocketAddress listen(const Secret& secret) {
    SocketAddress address = SocketAddress::toListenOn();
    const tcp::endpoint endpoint = endpointOf(address);
    acceptor_.open(endpoint.protocol());
    closeOnExec(acceptor_.native_handle());
    acceptor_.bind(endpoint);
    acceptor_.listen();
    address.setPort(acceptor_.local_endpoint().port());
    acceptNext(secret);
    return address;
  }

  std::shared_ptr<Link> dial(const SocketAddress& address, const Secret& secret) {
    const auto link = add(tcp::socket(hub_.context, endpointOf(address).protocol()));
    link->call(address, secret);
    return link;
  }

  std::optional<Received> receive() {
    const std::lock_guard lock(mutex_);
    const auto end = std::chrono::steady_clock::now() + kPatience;
    while (hub_.arrivals.empty())
      if (std::exchange(hub_.hasLostLink, false) || hub_.context.run_one_until(end) == 0) return {};
    Received first = std::move(hub_.arrivals.front());
    hub_.arrivals.pop_front();
    return first;
  }

  void close() {
    hub_.context.stop();
    const std::lock_guard lock(mutex_);
    while (!hub_.links.empty()) std::shared_ptr(*hub_.links.begin())->end(Link::State::Broken);
    if (acceptor_.is_open()) shutdown(acceptor_.native_handle(), SHUT_RDWR);
    error_code ignored;
    static_cast<void>(acceptor_.close(ignored));
  }

 private:
  std::shared_ptr<WebSocket> add(tcp::socket socket) {
    return *hub_.links.insert(std::make_shared<WebSocket>(hub_, std::move(socket))).first;
  }

  void acceptNext(const Secret& secret) {
    acceptor_.async_accept(accepted_, [this, secret](error_code error) {
      if (!error) {
        add(std::move(accepted_))->answer(secret);
        return acceptNext(secret);
      }
      // Descriptors have run out, for now.
      pause_.expires_after(kPatience);
      pause_.async_wait([this, secret](error_code) { acceptNext(secret); });
    });
  }

  std::mutex mutex_;
  Hub hub_;
  asio::executor_work_guard<asio::io_context::executor_type> keepsWaiting_{
      hub_.context.get_executor()};
  tcp::acceptor acceptor_{hub_.context};
  tcp::socket accepted_{hub_.context};
  asio::steady_timer pause_{hub_.context};
};

Endpoint::Endpoint() : state_((os::StandardNumbersTaken(), std::make_unique<State>())) {}
Endpoint::~Endpoint() { close(); }  // NOLINT(bugprone-exception-escape): only if a mutex fails.

SocketAddress Endpoint::listen(const Secret& secret) {
  const os::StandardNumbersTaken taken;
  return state_->listen(secret);
}

std::shared_ptr<Link> Endpoint::dial(const SocketAddress& address, const Secret& secret) {
  const os::StandardNumbersTaken taken;
  return state_->dial(address, secret);
}

std::optional<Endpoint::Received> Endpoint::receive() { return state_->receive(); }
void Endpoint::close() { state_->close(); }

}  // namespace hostwarp::libraries::nccl
