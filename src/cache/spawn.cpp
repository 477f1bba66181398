#include "cache/spawn.h"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <memory>

#include "os/limits.h"
#include "os/message.h"
#include "os/open_descriptors.h"

// glibc's internal name for clone. Sanitizers intercept the public name, and treat it as a fork.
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
    if (!os::hasStandardError())
      posix_spawn_file_actions_adddup2(&actions_, STDOUT_FILENO, STDERR_FILENO);
    for (const int descriptor : os::descriptorsAbove(STDERR_FILENO))
      posix_spawn_file_actions_addclose(&actions_, descriptor);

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

  // An intermediate process (the go-between) starts the helper and exits, which orphans the helper.
  // The go-between has no exit signal, so the program does not notice it. It shares our memory, as
  // with vfork, so the cost does not grow with the program and no fork handler runs. Returns an
  // errno value.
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
    // Die by SIGKILL, since under Valgrind the go-between is a copy of the program. On a normal
    // exit it would flush the program's buffered output again, and search for leaks until the
    // helper had timed out. Valgrind treats kill() as a normal exit too, hence sigqueue().
    return sigqueue(getpid(), SIGKILL, {});
  }

  char* arguments_[2];
  std::vector<char*> environment_;
  posix_spawn_file_actions_t actions_;
  posix_spawnattr_t attributes_;
  int error_ = 0;
};

}  // namespace

os::HeldDescriptor spawnDetached(const std::string& path,
                                 const std::vector<std::string>& environment) {
  const std::string action = "cannot start " + path;
  auto [ours, theirs] = os::socketPair(action);
  if (const int error = Spawn(path, environment, theirs.get()).throughGoBetween())
    throw os::failure(action, error);
  return os::HeldDescriptor(std::move(ours));
}

}  // namespace hostwarp::cache
