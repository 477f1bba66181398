#include "tools/hostwarp/supervisor.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <optional>

#include "os/limits.h"
#include "os/message.h"
#include "tools/hostwarp/processes.h"
#include "tools/hostwarp/signal_witness.h"

namespace hostwarp::tool {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// A program may leave work in the background, whose findings count, or a server that never ends.
constexpr std::chrono::seconds kWaitForAnyDescendant = 2s, kWaitForCheckedDescendant = 10s;
// Long enough for a process to say what its kernels are doing.
constexpr std::chrono::seconds kWaitBeforeKilling = 4s;
constexpr std::chrono::milliseconds kLongestSleep = 1h;

void raiseWithDefaultAction(int signal) {
  sigset_t only, previous;
  sigemptyset(&only);
  sigaddset(&only, signal);
  std::signal(signal, SIG_DFL);
  raise(signal);
  sigprocmask(SIG_UNBLOCK, &only, &previous);
  sigprocmask(SIG_SETMASK, &previous, nullptr);
}

// The other end of a pipe must see it when the program closes this one. Our own descriptors are
// those that close on exec.
void closeProgramsDescriptors() {
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", error)) {
    const int number = std::stoi(entry.path().filename());
    if (number != STDERR_FILENO && fcntl(number, F_GETFD) == 0) close(number);
  }
}

class Supervisor {
 public:
  explicit Supervisor(const Supervision& supervision)
      : inbox_(supervision.inbox), timeLimit_(supervision.timeLimit) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &programsMask_);
    // If it were ignored, the program's status would be lost.
    programsChildAction_ = std::signal(SIGCHLD, SIG_DFL);
    const os::StandardNumbersTaken taken;
    signals_ = os::Descriptor(signalfd(-1, &all, SFD_CLOEXEC | SFD_NONBLOCK));
    if (!signals_) throw os::failure("cannot watch for signals");
    prctl(PR_SET_CHILD_SUBREAPER, 1);  // Orphans become our children, so we know if any is left.
  }

  int run(const std::function<int()>& become) {
    const SignalWitness witness;
    start(become);
    closeProgramsDescriptors();
    const Clock::time_point started = Clock::now();
    while (true) {
      const std::chrono::duration<double> left =
          timeLimit_ ? *timeLimit_ - (Clock::now() - started) : kLongestSleep;
      if (left <= 0s) return endOverdueRun(witness);
      serve(left < kLongestSleep ? std::chrono::ceil<std::chrono::milliseconds>(left)
                                 : kLongestSleep);
      while (const std::optional<signalfd_siginfo> signal = nextSignal()) passOn(*signal, witness);
      int status = 0;
      for (pid_t child; (child = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0;) {
        if (child != program_) continue;
        if (!WIFSTOPPED(status)) return status;
        witness.watch(program_);
        raiseWithDefaultAction(WSTOPSIG(status));
        witness.watch(0);
      }
    }
  }

  void awaitDescendants() {
    const Clock::time_point start = Clock::now();
    while (hasChildren() && !isAskedToEnd()) {
      inbox_->drain();
      const auto limit =
          inbox_->senders().empty() ? kWaitForAnyDescendant : kWaitForCheckedDescendant;
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(start + limit - Clock::now());
      if (left <= 0ms) break;
      inbox_->wait(signals_, left);
    }
    inbox_->drain();
    for (const pid_t process : inbox_->senders())
      os::say({"process ", std::to_string(process),
               " has outlived the program, and what it finds from now on does not count; have the "
               "program wait for it"});
  }

 private:
  // Waits until something happens, or the time is up.
  void serve(std::chrono::milliseconds time) const {
    if (inbox_) {
      inbox_->wait(signals_, time);
      return inbox_->drain();
    }
    pollfd watched{.fd = signals_.get(), .events = POLLIN};
    poll(&watched, 1, static_cast<int>(time.count()));
  }

  int endOverdueRun(const SignalWitness& witness) const {
    os::say(fmt::format("the run has not ended after {} s (--timeout)", timeLimit_->count()));
    const auto remaining = [&] {
      std::vector<pid_t> processes = livingDescendants();
      std::erase(processes, witness.pid());
      std::erase(processes, program_);
      siginfo_t ended{};
      waitid(P_PID, program_, &ended, WEXITED | WNOHANG | WNOWAIT);
      if (ended.si_pid == 0) processes.insert(processes.begin(), program_);
      return processes;
    };
    for (const pid_t process : remaining()) {
      kill(process, SIGTERM);
      kill(process, SIGCONT);
    }
    const Clock::time_point deadline = Clock::now() + kWaitBeforeKilling;
    while (!remaining().empty() && Clock::now() < deadline && !isAskedToEnd()) serve(50ms);
    for (const pid_t process : remaining()) kill(process, SIGKILL);
    waitpid(program_, nullptr, 0);
    return W_EXITCODE(kTimedOut, 0);
  }

  void start(const std::function<int()>& become) {
    const pid_t parent = getpid();
    program_ = fork();
    if (program_ < 0) throw os::failure("cannot start a process");
    if (program_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) raise(SIGKILL);
    std::signal(SIGCHLD, programsChildAction_);
    sigprocmask(SIG_SETMASK, &programsMask_, nullptr);
    _exit(become());
  }

  std::optional<signalfd_siginfo> nextSignal() const {
    signalfd_siginfo signal;
    if (read(signals_.get(), &signal, sizeof signal) != sizeof signal) return std::nullopt;
    return signal;
  }

  void passOn(const signalfd_siginfo& info, const SignalWitness& witness) const {
    const int signal = info.ssi_signo;
    const pid_t sender = info.ssi_pid;
    // Our own writes may raise SIGPIPE.
    if (signal == SIGCHLD || sender == getpid() || sender == witness.pid()) return;
    if (witness.got(signal)) {
      if (const pid_t group = getpgid(program_); group != getpgrp()) killpg(group, signal);
    } else if (info.ssi_code == SI_QUEUE) {
      sigqueue(program_, signal, {.sival_ptr = reinterpret_cast<void*>(info.ssi_ptr)});
    } else {
      kill(program_, signal);
    }
  }

  static bool hasChildren() {
    pid_t ended = 0;
    while ((ended = waitpid(-1, nullptr, WNOHANG)) > 0) {
    }
    return ended == 0;
  }

  bool isAskedToEnd() const {
    while (const std::optional<signalfd_siginfo> info = nextSignal()) {
      const int signal = info->ssi_signo;
      if (signal == SIGHUP || signal == SIGINT || signal == SIGQUIT || signal == SIGTERM)
        return true;
    }
    return false;
  }

  os::ChannelInbox* const inbox_;
  const std::optional<std::chrono::duration<double>> timeLimit_;
  sigset_t programsMask_;
  sighandler_t programsChildAction_;
  os::Descriptor signals_;
  pid_t program_ = 0;
};

}  // namespace

int supervise(const std::function<int()>& become, const Supervision& supervision) {
  Supervisor supervisor(supervision);
  const int status = supervisor.run(become);
  if (!supervision.inbox) return status;
  if (status == 0) supervisor.awaitDescendants();  // Otherwise the run fails whatever they find.
  supervision.inbox->drain();
  return status;
}

void endLike(int status) {
  if (WIFEXITED(status)) exit(WEXITSTATUS(status));
  prctl(PR_SET_DUMPABLE, 0);  // Our core would overwrite the program's.
  raiseWithDefaultAction(WTERMSIG(status));
  exit(128 + WTERMSIG(status));  // The first process of a container cannot kill itself.
}

}  // namespace hostwarp::tool
