#include "api/operators/interpreter.h"

#include <cuda.h>

#include <atomic>
#include <mutex>
#include <shared_mutex>

#include "core/immortal.h"

namespace hostwarp::api {
namespace {

struct Attachment {
  Interpreter interpreter{};
  std::atomic<bool> isAttached = false;
  std::shared_mutex computing;
  std::mutex forgottenMutex;
  std::vector<Computation> forgotten;
};

Attachment& attachment() { return core::immortal<Attachment>(); }

class DeclaringWork : public abi::LibraryWork {
 public:
  explicit DeclaringWork(Operands operands) : operands_(std::move(operands)) {}

  void run(abi::LibraryRun& run) const noexcept override { operands_.locateIn(run); }

 protected:
  const Operands operands_;
};

class ComputingWork final : public DeclaringWork {
 public:
  ComputingWork(Operands operands, Computation computation)
      : DeclaringWork(std::move(operands)), computation_(computation) {}

  // This can run on any thread, with any lock held, so the interpreter collects the id later.
  ~ComputingWork() override {
    const std::lock_guard lock(attachment().forgottenMutex);
    attachment().forgotten.push_back(computation_);
  }

  void run(abi::LibraryRun& run) const noexcept override {
    if (!operands_.locateIn(run)) return;
    Attempt attempt{computation_};
    run.runOnOwnThread(&compute, &attempt);
    if (!attempt.hasRun) run.fault(CUDA_ERROR_DEINITIALIZED, "cannot run, since Python has ended");
  }

 private:
  struct Attempt {
    Computation computation;
    bool hasRun = false;
  };

  static void compute(void* erased) noexcept {
    Attempt& attempt = *static_cast<Attempt*>(erased);
    const std::shared_lock lock(attachment().computing);
    attempt.hasRun = isInterpreterAttached();
    if (attempt.hasRun) attachment().interpreter.compute(attempt.computation);
  }

  const Computation computation_;
  const scheduler::InterpreterLockNeed need_{attachment().interpreter.lock};
};

}  // namespace

void attach(const Interpreter& interpreter) {
  Interpreter& ours = attachment().interpreter = interpreter;
  // After Python has been finalised, PyGILState_Check returns true on every thread.
  static const auto isHeld = interpreter.lock.isHeld;
  ours.lock.isHeld = [] { return isInterpreterAttached() ? isHeld() : 0; };
  attachment().isAttached = true;
}

void detachInterpreter() {
  const std::lock_guard lock(attachment().computing);
  attachment().isAttached = false;
}

bool isInterpreterAttached() { return attachment().isAttached; }

std::shared_ptr<const abi::LibraryWork> operatorWork(Operands operands, Computation computation) {
  if (computation == 0) return std::make_shared<DeclaringWork>(std::move(operands));
  return std::make_shared<ComputingWork>(std::move(operands), computation);
}

Computation takeForgottenComputation() {
  const std::lock_guard lock(attachment().forgottenMutex);
  std::vector<Computation>& forgotten = attachment().forgotten;
  if (forgotten.empty()) return 0;
  const Computation last = forgotten.back();
  forgotten.pop_back();
  return last;
}

}  // namespace hostwarp::api
