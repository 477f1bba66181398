#include "core/work/kernel_launch.h"

#include <fmt/core.h>

#include <cstring>

#include "check/launch.h"
#include "core/contexts/context.h"
#include "core/device_profile.h"
#include "core/memory/checking.h"
#include "core/memory/device_view.h"
#include "core/modules/module.h"
#include "core/settings.h"
#include "core/work/device_runtime.h"
#include "core/work/hang_watch.h"
#include "core/work/tuned_grid.h"
#include "engine/chance.h"
#include "engine/grid_run.h"
#include "os/limits.h"

namespace hostwarp::core {
namespace {

struct FaultMeaning {
  Status status;
  const char* cause;
};

FaultMeaning meaningOf(abi::Fault fault) {
  switch (fault) {
    case abi::Fault::IllegalAddress:
      return {CUDA_ERROR_ILLEGAL_ADDRESS, "accessed an illegal address"};
    case abi::Fault::MisalignedAddress:
      return {CUDA_ERROR_MISALIGNED_ADDRESS, "accessed a misaligned address"};
    case abi::Fault::InvalidAddressSpace:
      return {CUDA_ERROR_INVALID_ADDRESS_SPACE,
              "gave an address in shared or local memory to an instruction for global memory, such "
              "as __ldg"};
    case abi::Fault::IllegalInstruction:
      return {CUDA_ERROR_ILLEGAL_INSTRUCTION, "ran an illegal instruction"};
    case abi::Fault::InvalidFunctionPointer:
      return {CUDA_ERROR_INVALID_PC,
              "called through a pointer to no function of its own module (to call one from another "
              "file, build both with -rdc=true)"};
    case abi::Fault::Assert:
      return {CUDA_ERROR_ASSERT, "failed an assertion"};
    case abi::Fault::StackOverflow:
      return {CUDA_ERROR_ILLEGAL_ADDRESS, "overflowed its stack (raise cudaLimitStackSize)"};
    case abi::Fault::Deadlock:
      return {CUDA_ERROR_LAUNCH_FAILED, "can never proceed: its threads wait for each other"};
    case abi::Fault::OutsideSurface:
      return {CUDA_ERROR_ILLEGAL_ADDRESS, "reached outside a surface with cudaBoundaryModeTrap"};
    case abi::Fault::AnisotropicFilter:
      return {CUDA_ERROR_NOT_SUPPORTED,
              "needs anisotropic filtering, which is not supported (set maxAnisotropy to 1)"};
    case abi::Fault::OutOfMemory:
      return {CUDA_ERROR_OUT_OF_MEMORY, "needs more local memory than there is"};
    case abi::Fault::Trap:
    case abi::Fault::None:
      break;
  }
  return {CUDA_ERROR_LAUNCH_FAILED, "trapped"};
}

// Gives each shuffled launch its own random sequence.
constinit std::atomic<uint64_t> shuffledLaunches = 0;

class KernelTask final : public scheduler::Task, engine::LaunchHost {
 public:
  KernelTask(KernelLaunch&& launch, Context& context, const Ancestry& ancestry)
      : launch_(std::move(launch)),
        context_(context),
        ancestry_(ancestry),
        registered_(allocations().registeredPages()),
        choice_(launch_.function->choose(launch_.shape, registered_ != nullptr,
                                         launch_.arguments.data())),
        workspace_(launch_.shape.cooperative ? allocateWorkspace() : nullptr),
        checked_(checker() ? makeChecked() : nullptr),
        grid_(*choice_.build.kernel, describe(), *this) {
    if (choice_.code.variant.shuffled) grid_.shuffle({*settings().shuffleSeed, shuffledLaunches++});
  }

  scheduler::Step next() noexcept override {
    if (stage_ == Stage::Waiting) {
      if (!context_.fault().ok()) return scheduler::Done{};
      stage_ = Stage::Blocks;
      if (checked_) checked_->start(grid_.launch(), launch_.mayStartEarly);
      if (grid_.mayPark()) context_.device().faults().cancelOnFault(grid_);
      startWatching(running_.emplace(RunningKernel{*launch_.function, context_, tuned_.start()}));
      return &tuned_.blocks();
    }
    if (std::exchange(stage_, Stage::Children) == Stage::Blocks) {
      if (grid_.mayPark()) context_.device().faults().forget(grid_);
      stopWatching(*running_);
      if (checked_) checked_->end();
      tuned_.end();
    }
    return runtime_ ? runtime_->finish() : scheduler::Done{};
  }

 private:
  enum class Stage { Waiting, Blocks, Children };

  DeviceRuntime& runtime() {
    std::call_once(hasRuntime_, [&] {
      runtime_ = std::make_unique<DeviceRuntime>(launch_, context_, ancestry_,
                                                 [this](Address address) { return read(address); });
    });
    return *runtime_;
  }

  // Cooperative groups keep the grid's barrier here.
  HeapBlock allocateWorkspace() const {
    HeapBlock block = context_.deviceMemory().allocate(kAllocationAlignment);
    std::memset(window().bytesAt(block->begin), 0, block->size);
    return block;
  }

  std::unique_ptr<check::CheckedLaunch> makeChecked() const {
    const Function& function = *launch_.function;
    return std::make_unique<check::CheckedLaunch>(*checker(), *choice_.build.kernel,
                                                  function.readableName(),
                                                  function.description().parameterBytes);
  }

  std::unique_ptr<engine::Observer> makeObserver() override {
    return checked_ ? checked_->makeObserver() : nullptr;
  }

  uint64_t residentBlocks() const override {
    return launch_.function->rules().residentBlocks(launch_.shape, context_.multiprocessors());
  }

  void startDependent() override {
    auto* dependent = dynamic_cast<KernelTask*>(ancestry_.chain ? ancestry_.chain->earlySuccessor()
                                                                : nextInQueue());
    if (dependent && dependent->launch_.mayStartEarly && !checked_) dependent->grid_.runEarly();
  }

  abi::Launch describe() const {
    const LaunchShape& shape = launch_.shape;
    abi::Launch launch{.grid = shape.grid,
                       .block = shape.block,
                       .cluster = shape.cluster.value_or(abi::Dim3{}),
                       .hostOffset = window().hostOffset(context_.device().ordinal()),
                       .parameters = launch_.arguments.data(),
                       .symbols = choice_.code.symbols.data(),
                       .counters = choice_.code.counters.get()};
    if (checked_) launch.bounds = checked_->bounds();
    if (registered_) {
      launch.registered = registered_->data();
      launch.registeredCount = registered_->size();
    }
    const Range constants = launch_.function->module().constants();
    const Address workspace = workspace_ ? workspace_->begin : 0;
    launch[abi::Fact::DynamicSharedBytes] = shape.dynamicSharedBytes;
    launch[abi::Fact::GridId] = newId();
    launch[abi::Fact::IsExplicitCluster] = shape.cluster.has_value();
    launch[abi::Fact::Multiprocessors] = context_.multiprocessors();
    launch[abi::Fact::WarpSlots] = profile().residentThreads / abi::kWarpSize;
    launch[abi::Fact::EnvReg1] = workspace >> 32;
    launch[abi::Fact::EnvReg2] = static_cast<uint32_t>(workspace);
    launch[abi::Fact::ConstantBase] = constants.begin;
    launch[abi::Fact::ConstantBytes] = constants.size;
    launch[abi::Fact::StackBytes] = context_.limits().get(CU_LIMIT_STACK_SIZE);
    if (ancestry_.graph)
      launch[abi::Fact::CurrentGraph] =
          reinterpret_cast<uintptr_t>(ancestry_.graph->currentGraph());
    return launch;
  }

  const char* read(Address address) const {
    return reinterpret_cast<const char*>(
        address + engine::hostOffsetOf(&grid_.launch(), address, abi::Use::Read));
  }

  abi::u64 serve(abi::Service service, engine::ServiceArguments arguments,
                 const engine::ThreadPlace& place) override {
    switch (service) {
      case abi::Service::Printf:
        return context_.printf().print(arguments[0], arguments[1],
                                       [this](Address address) { return read(address); });
      case abi::Service::AssertFail:
        printAssertion(arguments, place);
        break;
      case abi::Service::Malloc:
        return context_.mallocHeap().allocate(arguments[0], arguments[1]);
      case abi::Service::Free:
        if (!context_.mallocHeap().free(arguments[0])) {
          grid_.cancel();
          raise(CUDA_ERROR_LAUNCH_FAILED, place.block,
                fmt::format("freed {:#x}, which is not a live block from malloc", arguments[0]));
        }
        break;
      default:
        return runtime().serve(service, arguments, place);
    }
    return 0;
  }

  void printAssertion(engine::ServiceArguments arguments, const engine::ThreadPlace& place) const {
    const std::string line =
        fmt::format("{}:{}: {}: block: {}, thread: {} Assertion `{}` failed.\n", read(arguments[1]),
                    static_cast<uint32_t>(arguments[2]), arguments[3] ? read(arguments[3]) : "",
                    bracketed(place.block), bracketed(place.thread), read(arguments[0]));
    std::fputs(line.c_str(), stderr);
  }

  void onFault(const engine::FaultReport& report) override {
    const FaultMeaning meaning = meaningOf(report.fault);
    std::string cause = meaning.cause;
    if (report.cause) cause += fmt::format(": {}", report.cause);
    if (report.fault == abi::Fault::IllegalAddress && report.address != 0)
      cause += describeIllegal(report.address, context_.device().ordinal());
    if (report.fault == abi::Fault::OutOfMemory && os::addressLimit() != os::kUnlimited)
      cause = "needs 4 GiB of addresses for each running block: " + os::explain(ENOMEM);
    raise(meaning.status, report.block, cause);
  }

  void raise(Status status, const abi::Dim3& block, const std::string& cause) {
    if (!context_.device().faults().raise(status)) return;
    report(fmt::format("kernel {}, in block {}, {}", launch_.function->readableName(),
                       bracketed(block), cause));
  }

  const KernelLaunch launch_;
  Context& context_;
  const Ancestry ancestry_;
  const std::shared_ptr<const Allocations::HostRanges> registered_;
  const Function::Choice choice_;
  const HeapBlock workspace_;
  const std::unique_ptr<check::CheckedLaunch> checked_;
  engine::GridRun grid_;
  TunedGrid tuned_{grid_, *launch_.function, choice_};
  std::optional<RunningKernel> running_;
  Stage stage_ = Stage::Waiting;
  std::once_flag hasRuntime_;
  std::unique_ptr<DeviceRuntime> runtime_;  // Made on first use, since few kernels need it.
};

}  // namespace

std::string bracketed(const abi::Dim3& index) {
  return fmt::format("[{},{},{}]", index.x, index.y, index.z);
}

std::unique_ptr<scheduler::Task> taskFor(KernelLaunch launch, Context& context,
                                         const Ancestry& ancestry) {
  if (launch.function->description().launchesGraphs && !ancestry.graph) {
    fail(CUDA_ERROR_NOT_SUPPORTED, fmt::format("kernel {} launches graphs, so it must be in one",
                                               launch.function->readableName()));
  }
  const scheduler::Scheduler::Preparation compiling(sharedScheduler());
  launch.shape = launch.shape.asRun(launch.function->description().bounds);
  return std::make_unique<KernelTask>(std::move(launch), context, ancestry);
}

}  // namespace hostwarp::core
