#include "tools/hostwarp/signal_witness.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <string>

#include "os/limits.h"
#include "os/open_descriptors.h"
#include "tools/hostwarp/processes.h"

namespace hostwarp::tool {
namespace {

constexpr int kStepMilliseconds = 100;

struct WitnessRequest {
  int signal = 0;  // To answer for, if any.
  pid_t watched = 0;
};

bool becomesReadable(int socket, int milliseconds) {
  pollfd watched{.fd = socket, .events = POLLIN};
  return poll(&watched, 1, milliseconds) != 0;
}

bool goesOn(pid_t process) {
  const char state = statusOf(process).state;
  return state && state != 'T' && state != 't';
}

bool takePending(int signal, pid_t parent) {
  sigset_t wanted;
  sigemptyset(&wanted);
  sigaddset(&wanted, signal);
  siginfo_t info;
  const timespec atOnce{};
  return sigtimedwait(&wanted, &info, &atOnce) == signal && info.si_pid != parent;
}

// What `pkill hostwarp` sends must not look like a signal for the group.
void shedName() {
  prctl(PR_SET_NAME, "signal-witness");
  std::ifstream file("/proc/self/cmdline");
  const std::string arguments(std::istreambuf_iterator<char>(file), {});
  if (arguments.starts_with(program_invocation_name))
    std::fill_n(program_invocation_name, arguments.size(), '\0');
}

[[noreturn]] void serve(int socket, pid_t parent) {
  dup2(socket, STDIN_FILENO);
  for (const int descriptor : os::descriptorsAbove(STDIN_FILENO)) close(descriptor);
  shedName();
  WitnessRequest request;
  while (recv(STDIN_FILENO, &request, sizeof request, MSG_WAITALL) == sizeof request) {
    if (request.signal) os::sendAll(STDIN_FILENO, takePending(request.signal, parent) ? "y" : "n");
    while (request.watched && !becomesReadable(STDIN_FILENO, kStepMilliseconds))
      if (goesOn(request.watched)) kill(parent, SIGCONT);
  }
  _exit(EXIT_SUCCESS);
}

void sendRequest(const os::Descriptor& socket, const WitnessRequest& request) {
  os::sendAll(socket.get(), {reinterpret_cast<const char*>(&request), sizeof request});
}

}  // namespace

SignalWitness::SignalWitness() {
  const std::string action = "cannot start a process";
  auto [ours, theirs] = os::socketPair(action);
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) throw os::failure(action);
  if (pid_ == 0) serve(theirs.get(), parent);
  socket_ = std::move(ours);
}

SignalWitness::~SignalWitness() {
  // If it has hung up, it has ended, and its number may be another's by now.
  if (!becomesReadable(socket_.get(), 0)) kill(pid_, SIGKILL);
}

bool SignalWitness::got(int signal) const {
  sendRequest(socket_, {.signal = signal});
  // It may have been stopped with the group, while only this process was continued.
  while (!becomesReadable(socket_.get(), kStepMilliseconds)) kill(pid_, SIGCONT);
  char answer = 'n';
  recv(socket_.get(), &answer, 1, 0);
  return answer == 'y';
}

void SignalWitness::watch(pid_t child) const { sendRequest(socket_, {.watched = child}); }

}  // namespace hostwarp::tool
