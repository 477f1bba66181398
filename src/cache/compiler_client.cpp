#include "cache/compiler_client.h"

#include <poll.h>
#include <sys/stat.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "cache/spawn.h"
#include "image/open.h"
#include "os/installation.h"

namespace hostwarp::cache {
namespace {

using compiler::Reply;
using compiler::Request;

// The program's preloads, library paths and sanitizer options are not meant for the compiler.
std::vector<std::string> ownSettings() {
  std::vector<std::string> settings;
  for (char** setting = environ; setting && *setting; ++setting)
    if (std::string_view(*setting).starts_with("HOSTWARP_")) settings.emplace_back(*setting);
  return settings;
}

void announceIfSlow(int socket, const std::string& kernel) {
  constexpr int kPatienceMilliseconds = 2000;
  pollfd reply{.fd = socket, .events = POLLIN};
  if (poll(&reply, 1, kPatienceMilliseconds) == 0 && isatty(STDERR_FILENO))
    fprintf(stderr, "hostwarp: compiling %.100s; later runs take it from the cache\n",
            image::demangled(kernel).c_str());
}

class Connection {
 public:
  Connection()
      : socket_(spawnDetached(os::installedPath(compiler::kCompilerPath), ownSettings())),
        inode_(inodeOfSocket()) {}

  // Between requests the program may have forked, or closed our descriptor and reused its number.
  bool reclaim() {
    if (inodeOfSocket() != inode_) socket_.release();
    return socket_ && owner_ == getpid();
  }

  std::optional<Reply> ask(Request request, const image::Program& program) {
    if (std::exchange(program_, program.hash()) != program.hash())
      request.image = image::writeImage(program);
    if (!compiler::sendMessage(socket_.get(), request)) return std::nullopt;
    announceIfSlow(socket_.get(), request.kernel);
    return compiler::receiveMessage<Reply>(socket_.get());
  }

 private:
  ino_t inodeOfSocket() const {
    struct stat status;
    return fstat(socket_.get(), &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
  }

  os::Descriptor socket_;
  ino_t inode_;
  pid_t owner_ = getpid();
  std::optional<image::Hash> program_;  // The one that the compiler holds.
};

class IdleConnections {
 public:
  std::optional<Connection> take() {
    const std::lock_guard lock(mutex_);
    while (!connections_.empty()) {
      Connection connection = std::move(connections_.back());
      connections_.pop_back();
      if (connection.reclaim()) return connection;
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

std::optional<Reply> askAndKeep(Connection connection, const Request& request,
                                const image::Program& program) {
  std::optional<Reply> reply = connection.ask(request, program);
  if (reply) idleConnections().add(std::move(connection));
  return reply;
}

}  // namespace

std::string_view targetCpu() {
  const char* cpu = getenv("HOSTWARP_CPU");
  return cpu && std::string_view(cpu) != "native" ? cpu : "";
}

Reply askCompiler(Request::Task task, const image::Program& program, std::string_view kernel,
                  const abi::Variant& variant) {
  const Request request{.task = task,
                        .device = program.device().capability,
                        .kernel = std::string(kernel),
                        .variant = variant,
                        .cpu = std::string(targetCpu())};
  std::optional<Reply> reply;
  // A compiler that was idle may have left meanwhile, so only a fresh one's silence is a crash.
  if (auto idle = idleConnections().take()) reply = askAndKeep(std::move(*idle), request, program);
  if (!reply) reply = askAndKeep(Connection(), request, program);
  if (reply) return std::move(*reply);
  return {.error = "the compiler crashed or was killed; unless memory ran out, please report this"};
}

void startCompiler() { idleConnections().add(Connection()); }

}  // namespace hostwarp::cache
