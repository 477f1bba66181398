#include "core/work/library_call.h"

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "check/library_call.h"
#include "core/contexts/context.h"
#include "core/memory/checking.h"
#include "core/memory/device_view.h"
#include "core/settings.h"
#include "core/work/fibre.h"
#include "core/work/hang_watch.h"
#include "cpu/floats.h"
#include "engine/fault_guard.h"

namespace hostwarp::core {
namespace {

// Alternates between the library's serial work and its parallel tiles. Each serial stretch runs as
// a grid of one block, and so does each wait.
class TiledTask : public scheduler::Task, scheduler::Grid, protected abi::LibraryRun {
 public:
  explicit TiledTask(const abi::LibraryWork& work) : work_(work) {}

  scheduler::Step next() noexcept override {
    if (stage_ == Stage::Ended) return scheduler::Done{};
    if (wait_ != Wait::None) {
      stage_ = Stage::Parked;
      return static_cast<Grid*>(this);
    }
    if (ownThreadCall_) {
      if (std::exchange(stage_, Stage::OwnThread) == Stage::Work) return scheduler::OnHostThread{};
      std::exchange(ownThreadCall_, nullptr)(ownThreadState_);
    }
    stage_ = stage_ == Stage::Work ? Stage::Tiles : Stage::Work;
    return static_cast<Grid*>(this);
  }

 protected:
  bool park(bool hasProgressed) noexcept override {
    wait_ = hasProgressed ? Wait::AfterProgress : Wait::Idle;
    fibre_->suspend();  // NOLINT(bugprone-unchecked-optional-access): we are on it.
    return true;
  }

 private:
  enum class Stage { Waiting, Work, Tiles, OwnThread, Parked, Ended };
  enum class Wait { None, Idle, AfterProgress };

  class ParkedWork final : public scheduler::ParkedBlock {
   public:
    explicit ParkedWork(TiledTask& task) : task_(task) {}
    bool resume() override { return task_.resumeParked(); }
    bool isIdle() const override { return task_.wait_ == Wait::Idle; }

   private:
    TiledTask& task_;
  };

  uint64_t size() const override { return stage_ == Stage::Tiles ? tileCount_ : 1; }
  bool mayPark() const override { return stage_ == Stage::Parked; }

  Progress run(uint64_t first, uint64_t last) override {
    engine::unblockFaultSignals();  // An export may be moving the pages.
    if (stage_ == Stage::Parked) return {last, std::make_unique<ParkedWork>(*this)};
    const cpu::DefaultFloats floats;
    if (stage_ == Stage::Tiles) {
      tiles_(tileState_, first, last);
    } else if (!resumeWork()) {
      stage_ = Stage::Ended;
    }
    return {last, nullptr};
  }

  // Returns whether the work has left its wait.
  bool resumeParked() {
    const cpu::DefaultFloats floats;
    wait_ = Wait::None;
    stage_ = Stage::Work;
    if (!resumeWork()) stage_ = Stage::Ended;
    return wait_ == Wait::None;
  }

  // Returns whether the work has been suspended, rather than ended.
  bool resumeWork() try {
    if (!fibre_) fibre_.emplace([](void* task) { static_cast<TiledTask*>(task)->runWork(); }, this);
    fibre_->resume();
    return !fibre_->hasEnded();
  } catch (const std::exception&) {
    fault(CUDA_ERROR_OUT_OF_MEMORY, "has no memory for its stack");
    return false;
  }

  void runWork() { work_.run(*this); }

  void runTiles(uint64_t count, Tiles tiles, void* state) noexcept override {
    if (stage_ == Stage::Tiles) return tiles(state, 0, count);
    tileCount_ = count;
    tiles_ = tiles;
    tileState_ = state;
    fibre_->suspend();  // NOLINT(bugprone-unchecked-optional-access): we are on it.
  }

  void runOnOwnThread(void (*call)(void*) noexcept, void* state) noexcept override {
    ownThreadCall_ = call;
    ownThreadState_ = state;
    fibre_->suspend();  // NOLINT(bugprone-unchecked-optional-access): we are on it.
  }

  unsigned workers() const noexcept override { return settings().workers; }

  const abi::LibraryWork& work_;
  std::optional<Fibre> fibre_;
  Stage stage_ = Stage::Waiting;
  Wait wait_ = Wait::None;
  uint64_t tileCount_ = 0;
  Tiles tiles_ = nullptr;
  void* tileState_ = nullptr;
  void (*ownThreadCall_)(void*) noexcept = nullptr;
  void* ownThreadState_ = nullptr;
};

class HostTask final : public TiledTask {
 public:
  using TiledTask::TiledTask;

 private:
  void* locate(const void*, const abi::Footprint&, abi::MemoryUse) noexcept override {
    return nullptr;
  }
  // The caller sees that the work did not finish.
  void fault(int, const char*) noexcept override {}
  bool isChecked() const noexcept override { return false; }
  void explainWait(const char*) noexcept override {}
  std::shared_ptr<const void> past() const noexcept override { return nullptr; }
  void follow(const void*) noexcept override {}
};

class DeviceTask final : public TiledTask {
 public:
  DeviceTask(LibraryCall call, Context& context)
      : TiledTask(*call.work), call_(std::move(call)), context_(context) {}

  scheduler::Step next() noexcept override {
    if (!std::exchange(hasStarted_, true)) {
      if (!context_.fault().ok()) return scheduler::Done{};
      if (call_.caller)
        checked_ =
            std::make_unique<check::CheckedLibraryCall>(*checker(), call_.name, *call_.caller);
    }
    scheduler::Step step = TiledTask::next();
    if (std::holds_alternative<scheduler::Done>(step)) checked_ = nullptr;
    return step;
  }

 private:
  void* locate(const void* pointer, const abi::Footprint& footprint,
               abi::MemoryUse use) noexcept override {
    const auto address = reinterpret_cast<Address>(pointer);
    const auto [begin, bytes] = footprint.spanAt(address);
    const bool writes = use == abi::MemoryUse::Write || use == abi::MemoryUse::Update;
    if (checked_) checked_->use(address, footprint, use);
    const Reach reach = reachOf(call_.device, {begin, bytes},
                                writes ? AccessRights::ReadWrite : AccessRights::Read);
    if (!reach.firstIllegal) return reinterpret_cast<void*>(address + reach.hostOffset);
    fault(CUDA_ERROR_ILLEGAL_ADDRESS,
          ("accessed an illegal address" + describeIllegal(*reach.firstIllegal, call_.device))
              .c_str());
    return nullptr;
  }

  void fault(int cudaError, const char* cause) noexcept override {
    if (!context_.device().faults().raise(static_cast<CUresult>(cudaError))) return;
    report(fmt::format("{} {}", call_.name, cause));
    if (checked_ && cudaError == CUDA_ERROR_ILLEGAL_ADDRESS) checked_->onIllegalAddress(cause);
  }

  bool isChecked() const noexcept override { return checked_ != nullptr; }

  bool park(bool hasProgressed) noexcept override {
    return TiledTask::park(hasProgressed) && context_.fault().ok();
  }

  void explainWait(const char* cause) noexcept override {
    waiting_.reset();
    if (cause) waiting_.emplace(fmt::format("{} {}", call_.name, cause));
  }

  std::shared_ptr<const void> past() const noexcept override {
    return checked_ ? std::make_shared<check::Clock>(checked_->past()) : nullptr;
  }

  void follow(const void* past) noexcept override {
    if (checked_) checked_->follow(*static_cast<const check::Clock*>(past));
  }

  const LibraryCall call_;
  Context& context_;
  bool hasStarted_ = false;
  std::unique_ptr<check::CheckedLibraryCall> checked_;
  std::optional<WaitingCall> waiting_;
};

}  // namespace

LibraryCall::LibraryCall(const char* name, std::shared_ptr<const abi::LibraryWork> work, int device)
    : name(work->name() ? work->name() : name),
      work(std::move(work)),
      device(device),
      caller(checker() ? &check::CallStack::here().kept() : nullptr) {}

std::unique_ptr<scheduler::Task> taskFor(LibraryCall call, Context& context) {
  return std::make_unique<DeviceTask>(std::move(call), context);
}

void runOnHost(const abi::LibraryWork& work) {
  scheduler::Queue(sharedScheduler()).submit(std::make_unique<HostTask>(work)).wait();
}

}  // namespace hostwarp::core
