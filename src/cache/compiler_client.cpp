#include "cache/compiler_client.h"

#include <poll.h>

#include <cstdlib>
#include <mutex>

#include "cache/spawn.h"
#include "image/open.h"
#include "os/installation.h"
#include "os/limits.h"
#include "os/message.h"

namespace hostwarp::cache {
namespace {

using compiler::Reply;
using compiler::Request;

// The program's preloads, library paths and sanitizer options are not meant for the compiler.
const std::vector<std::string>& ownSettings() {
  static const auto& settings = *[] {
    auto* found = new std::vector<std::string>;  // Exit handlers may still launch kernels.
    for (char** setting = environ; setting && *setting; ++setting)
      if (std::string_view(*setting).starts_with("HOSTWARP_")) found->emplace_back(*setting);
    return found;
  }();
  return settings;
}

class Connection {
 public:
  Connection()
      : socket_(spawnDetached(os::installedPath(compiler::kCompilerPath), ownSettings())) {}

  // The program may have forked, or closed our descriptor.
  bool isOurs() const { return socket_.get() >= 0 && owner_ == getpid(); }

  std::optional<Reply> ask(Request request, const image::Program& program, Urgency urgency) {
    if (std::exchange(program_, program.hash()) != program.hash())
      request.image = image::writeImage(program);
    if (!compiler::sendMessage(socket_.get(), request)) return std::nullopt;
    awaitReply(request.kernel, /*announces=*/urgency == Urgency::Awaited);
    return compiler::receiveMessage<Reply>(socket_.get());
  }

 private:
  // Polls with a timeout, since another thread may close the descriptor meanwhile.
  void awaitReply(const std::string& kernel, bool announces) const {
    constexpr int kStepMilliseconds = 2000;
    constexpr size_t kLongestName = 100;
    while (isOurs()) {
      pollfd reply{.fd = socket_.get(), .events = POLLIN};
      const int ready = poll(&reply, 1, kStepMilliseconds);
      if (ready > 0) return;
      if (ready == 0 && std::exchange(announces, false) && isatty(STDERR_FILENO))
        os::say({"compiling ", image::demangled(kernel).substr(0, kLongestName),
                 "; later runs take it from the cache"});
    }
  }

  os::HeldDescriptor socket_;
  pid_t owner_ = getpid();
  std::optional<image::Hash> program_;  // The program that the compiler already holds.
};

class IdleConnections {
 public:
  std::optional<Connection> take() {
    const std::lock_guard lock(mutex_);
    while (!connections_.empty()) {
      Connection connection = std::move(connections_.back());
      connections_.pop_back();
      if (connection.isOurs()) return connection;
    }
    return std::nullopt;
  }

  void add(Connection connection) {
    const std::lock_guard lock(mutex_);
    connections_.push_back(std::move(connection));
  }

 private:
  std::mutex mutex_;
  std::vector<Connection> connections_;
};

IdleConnections& idleConnections() {
  static auto& connections = *new IdleConnections;  // Exit handlers may still launch kernels.
  return connections;
}

// Under `ulimit -v` the compiler can fail in any way, so name the limit as the likely cause.
std::string withLikelyCause(const std::string& failure, const char* otherwise) {
  if (os::addressLimit() == os::kUnlimited) return failure + otherwise;
  return failure + ", perhaps since " + os::explain(ENOMEM);
}

}  // namespace

std::string_view targetCpu() {
  constexpr std::string_view kName = "HOSTWARP_CPU=";
  for (const std::string_view setting : ownSettings()) {
    if (setting.starts_with(kName) && setting.substr(kName.size()) != "native")
      return setting.substr(kName.size());
  }
  return "";
}

Reply askCompiler(Request::Task task, const image::Program& program, std::string_view kernel,
                  const abi::Variant& variant, const compiler::Recipe& recipe, Urgency urgency) {
  const Request request{.task = task,
                        .device = program.device().capability,
                        .kernel = std::string(kernel),
                        .variant = variant,
                        .recipe = recipe,
                        .cpu = std::string(targetCpu())};
  while (true) {
    std::optional<Connection> idle = idleConnections().take();
    Connection connection = idle ? std::move(*idle) : Connection();
    if (std::optional<Reply> reply = connection.ask(request, program, urgency)) {
      idleConnections().add(std::move(connection));
      if (reply->error.starts_with(compiler::kInternalFailure))
        reply->error = withLikelyCause(reply->error, "");
      return std::move(*reply);
    }
    // An idle compiler may have exited meanwhile, so only a fresh one's failure counts as a crash.
    if (!idle && connection.isOurs()) {
      return {.error = withLikelyCause("the compiler crashed or was killed",
                                       "; unless memory ran out, please report this")};
    }
  }
}

void startCompiler() { idleConnections().add(Connection()); }

}  // namespace hostwarp::cache
