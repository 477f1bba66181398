#include "libraries/call.h"

#include <atomic>
#include <exception>
#include <new>

#include "libraries/runtime.h"

namespace hostwarp::libraries {
namespace {

// Keeps what the work throws for the thread that waits.
class AwaitedWork final : public abi::LibraryWork {
 public:
  explicit AwaitedWork(const detail::Work& work) : work_(work) {}

  void run(abi::LibraryRun& served) const noexcept override {
    try {
      Run run(served);
      work_.perform(run);
      hasEnded_ = true;
    } catch (const std::exception&) {
      thrown_ = std::current_exception();
    }
  }

  void finish(int cudaError) const {
    requireSuccess(cudaError);
    if (thrown_) std::rethrow_exception(thrown_);
    require(hasEnded_, kStatuses.outOfMemory);
  }

 private:
  const detail::Work& work_;
  mutable std::exception_ptr thrown_;
  mutable bool hasEnded_ = false;
};

}  // namespace

void* Run::accessBytes(const void* pointer, const DataShape& shape, abi::MemoryUse use) {
  if (shape.rows <= 0 || shape.columns <= 0 || shape.matrices <= 0) return nullptr;
  void* bytes = run_.locate(pointer, shape, use);
  require(bytes != nullptr, kStatuses.executionFailed);
  return bytes;
}

void Run::forEach(int64_t count, void (*tile)(const void*, int64_t), const void* state) {
  if (count <= 0) return;
  struct Tiles {
    void (*tile)(const void*, int64_t);
    const void* state;
    std::atomic<bool> hasFailed = false;
    std::exception_ptr thrown;
  } tiles{tile, state};
  const auto runSome = [](void* erased, uint64_t first, uint64_t last) noexcept {
    Tiles& tiles = *static_cast<Tiles*>(erased);
    try {
      for (; first < last && !tiles.hasFailed.load(std::memory_order_relaxed); ++first)
        tiles.tile(tiles.state, static_cast<int64_t>(first));
    } catch (const std::exception&) {
      if (!tiles.hasFailed.exchange(true)) tiles.thrown = std::current_exception();
    }
  };
  run_.runTiles(count, runSome, &tiles);
  if (tiles.thrown) std::rethrow_exception(tiles.thrown);
}

void Run::fault(const std::string& cause) {
  run_.fault(CUDA_ERROR_ILLEGAL_ADDRESS, cause.c_str());
  fail(kStatuses.executionFailed);
}

void Run::requireAligned(const void* pointer, size_t bytes) {
  if (reinterpret_cast<uintptr_t>(pointer) % bytes == 0) return;
  const std::string cause = "needs an address that is a multiple of " + std::to_string(bytes);
  run_.fault(CUDA_ERROR_MISALIGNED_ADDRESS, cause.c_str());
  fail(kStatuses.executionFailed);
}

// Only the first fault counts, so this adds nothing to one that has been raised.
void detail::Work::run(abi::LibraryRun& served) const noexcept {
  try {
    Run run(served);
    perform(run);
  } catch (const std::bad_alloc&) {
    served.fault(CUDA_ERROR_OUT_OF_MEMORY, "needs more working memory than there is");
  } catch (const std::exception& exception) {
    served.fault(CUDA_ERROR_LAUNCH_FAILED, (std::string("failed: ") + exception.what()).c_str());
  }
}

void detail::submit(cudaStream_t stream, std::shared_ptr<const Work> work) {
  requireSuccess(runtime().submit(stream, std::move(work), /*waits=*/false));
}

void detail::runAndWait(cudaStream_t stream, const std::shared_ptr<const Work>& work) {
  const AwaitedWork awaited(*work);
  awaited.finish(runtime().submit(stream, {work, &awaited}, /*waits=*/true));
}

void detail::runOnHost(const std::shared_ptr<const Work>& work) {
  const AwaitedWork awaited(*work);
  awaited.finish(runtime().runOnHost(awaited));
}

}  // namespace hostwarp::libraries
