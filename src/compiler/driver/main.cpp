// The compiler process. It keeps LLVM, and LLVM's crashes, out of the user's program, and answers
// one request after another until that program ends or has been quiet for a while.
#include <malloc.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/thread.h>

#include "compiler/driver/answer.h"
#include "image/open.h"

namespace hostwarp::compiler {
namespace {

constexpr int kSocket = STDIN_FILENO;
constexpr int kIdleMilliseconds = 10'000;
// Longer, because the client takes an exit before the first reply for a crash, and a client under
// valgrind can be very slow to send its first request.
constexpr int kFirstRequestMilliseconds = 120'000;
// LLVM recurses deeply on large kernels, whatever `ulimit -s` the program runs under.
constexpr unsigned kStackBytes = 512U << 20;

bool waitFor(short event, int milliseconds) {
  pollfd socket{.fd = kSocket, .events = event};
  return TEMP_FAILURE_RETRY(poll(&socket, 1, milliseconds)) > 0;
}

// Closes the inherited stderr first: a reader of the program's output sees no EOF until we do.
[[noreturn]] void leave() {
  close(STDERR_FILENO);
  _exit(EXIT_SUCCESS);
}

void replyToFatalError(void* /*data*/, const char* reason, bool /*wantsCrashReport*/) {
  sendMessage(kSocket, Reply{.error = std::string(kInternalFailure) + reason});
  leave();
}

void serve() {
  std::unique_ptr<image::Program> program;
  while (waitFor(POLLIN, program ? kIdleMilliseconds : kFirstRequestMilliseconds)) {
    std::optional<Request> request = receiveMessage<Request>(kSocket);
    if (!request) break;
    if (request->cpu.empty() && request->programsCpu.model != cpu::model())
      request->cpu = request->programsCpu.genericName;
    try {
      if (!request->image.empty())
        program = std::make_unique<image::Program>(
            image::readUnits(image::Source(request->image), request->device),
            *abi::findProfile(request->device));
      sendMessage(kSocket, answer(*request, *program));
    } catch (const std::exception& error) {
      replyToFatalError(nullptr, error.what(), false);
    }
  }
  leave();
}

// A short compile spends much of its time growing the heap, so grow it in large steps.
void tuneHeap() {
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 16 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
}

}  // namespace
}  // namespace hostwarp::compiler

int main() {
  using namespace hostwarp::compiler;
  if (isatty(kSocket)) {
    fputs("hostwarp: this program is started by Hostwarp's libraries; see `hostwarp --help`\n",
          stderr);
    return EXIT_FAILURE;
  }
  tuneHeap();
  signal(SIGXFSZ, SIG_IGN);  // The write then fails, and we can say why.
  llvm::install_fatal_error_handler(replyToFatalError);
  llvm::thread(std::optional(kStackBytes), serve).detach();
  waitFor(POLLRDHUP, -1);  // Nobody wants the rest of a compile once the program has gone.
  leave();
}
