#include "core/work/host_call.h"

#include <atomic>
#include <utility>

#include "core/contexts/context.h"

namespace hostwarp::core {
namespace {

[[gnu::tls_model("initial-exec")]] thread_local bool insideHostCall = false;
constinit std::atomic<int> runningHostCalls = 0;

class HostCallTask final : public scheduler::Task {
 public:
  HostCallTask(HostCall call, Context& context) : call_(call), context_(context) {}

  scheduler::Step next() noexcept override {
    if (!std::exchange(hasThread_, true)) return scheduler::OnHostThread{};
    context_.printf().flush();
    const Status fault = context_.fault();
    noteHostFunctionRuns();
    insideHostCall = true;
    ++runningHostCalls;
    if (call_.callback) {
      call_.callback(call_.stream, static_cast<CUresult>(fault.code()), call_.data);
    } else if (fault.ok()) {
      call_.function(call_.data);
    }
    --runningHostCalls;
    insideHostCall = false;
    return scheduler::Done{};
  }

 private:
  const HostCall call_;
  Context& context_;
  bool hasThread_ = false;
};

}  // namespace

std::unique_ptr<scheduler::Task> taskFor(HostCall call, Context& context) {
  return std::make_unique<HostCallTask>(call, context);
}

bool isInsideHostCall() { return insideHostCall; }
bool isAnyHostCallRunning() { return runningHostCalls > 0; }

}  // namespace hostwarp::core
