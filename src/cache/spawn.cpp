#include "cache/spawn.h"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <memory>
#include <system_error>

// glibc's own name for clone. Sanitizers wrap the public one, and take it for a fork.
extern "C" int __clone(int (*function)(void*), void* stack, int flags, void* argument, ...);

namespace hostwarp::cache {
namespace {

class Spawn {
 public:
  Spawn(const std::string& path, const std::vector<std::string>& environment, int input)
      : arguments_{const_cast<char*>(path.c_str()), nullptr} {
    for (const std::string& setting : environment)
      environment_.push_back(const_cast<char*>(setting.c_str()));
    environment_.push_back(nullptr);

    posix_spawn_file_actions_init(&actions_);
    posix_spawn_file_actions_adddup2(&actions_, input, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions_, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (fcntl(STDERR_FILENO, F_GETFD) != 0)  // Closed, or about to be.
      posix_spawn_file_actions_adddup2(&actions_, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions_, STDERR_FILENO + 1);

    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes_);
    posix_spawnattr_setsigmask(&attributes_, &none);
    posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  }
  Spawn(const Spawn&) = delete;
  Spawn& operator=(const Spawn&) = delete;
  ~Spawn() {
    posix_spawnattr_destroy(&attributes_);
    posix_spawn_file_actions_destroy(&actions_);
  }

  // A go-between starts the helper and ends, which orphans it. The go-between itself has no exit
  // signal, and so is invisible. It borrows this thread's memory while this thread is suspended,
  // so the cost does not grow with the program and no fork handler runs. Returns an errno value.
  int throughGoBetween() {
    constexpr size_t kStackBytes = 256 << 10;
    const auto stack = std::make_unique_for_overwrite<char[]>(kStackBytes);
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    const pid_t goBetween = __clone(start, stack.get() + kStackBytes, CLONE_VM | CLONE_VFORK, this);
    if (goBetween < 0)
      error_ = errno;
    else
      waitpid(goBetween, nullptr, __WCLONE);
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    return error_;
  }

 private:
  static int start(void* argument) {
    auto& self = *static_cast<Spawn*>(argument);
    pid_t helper = 0;
    self.error_ = posix_spawn(&helper, self.arguments_[0], &self.actions_, &self.attributes_,
                              self.arguments_, self.environment_.data());
    return 0;
  }

  char* arguments_[2];
  std::vector<char*> environment_;
  posix_spawn_file_actions_t actions_;
  posix_spawnattr_t attributes_;
  int error_ = 0;
};

// Programs count on the lowest free descriptor, and may have closed their standard ones.
os::Descriptor outOfTheWay(os::Descriptor descriptor) {
  constexpr int kFloor = 48;  // Below 64: growing the table stalls a process that has threads.
  os::Descriptor moved(fcntl(descriptor.get(), F_DUPFD_CLOEXEC, kFloor));
  return moved ? std::move(moved) : std::move(descriptor);
}

}  // namespace

os::Descriptor spawnDetached(const std::string& path, const std::vector<std::string>& environment) {
  const auto failure = [&](int error) {
    return std::system_error(error, std::generic_category(), "cannot start " + path);
  };
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) throw failure(errno);
  os::Descriptor ours = outOfTheWay(os::Descriptor(ends[0]));
  const os::Descriptor theirs = outOfTheWay(os::Descriptor(ends[1]));
  if (const int error = Spawn(path, environment, theirs.get()).throughGoBetween())
    throw failure(error);
  return ours;
}

}  // namespace hostwarp::cache
