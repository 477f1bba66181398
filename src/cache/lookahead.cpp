#include "cache/lookahead.h"

#include <algorithm>
#include <deque>
#include <future>
#include <mutex>
#include <set>
#include <vector>

#include "cache/background.h"
#include "os/machine.h"

namespace hostwarp::cache {
namespace {

using compiler::Reply;
using image::Hash;

// A program with more kernels is probably a library, which launches few of them.
constexpr size_t kMostKernels = 24;
// For smaller kernels, starting another compiler takes as long as compiling does.
constexpr size_t kLeastBytesOfKernel = 3000;

class Guesses {
 public:
  // Marks the kernel's compile as begun. Returns false if it already was.
  bool begin(const image::Program& program, std::string_view kernel) {
    const std::lock_guard lock(mutex_);
    return begun_.insert(image::hashOf(kernel, program.hash())).second;
  }

  bool haveAllBegun(const image::Program& program, const std::vector<std::string_view>& kernels) {
    const std::lock_guard lock(mutex_);
    return std::ranges::all_of(kernels, [&](std::string_view kernel) {
      return begun_.contains(image::hashOf(kernel, program.hash()));
    });
  }

  std::promise<Reply> promise(const Hash& key) {
    std::promise<Reply> promise;
    const std::lock_guard lock(mutex_);
    if (unclaimed_.size() == kMostKernels) unclaimed_.pop_front();
    unclaimed_.push_back({key, promise.get_future()});
    return promise;
  }

  std::future<Reply> take(const Hash& key) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(unclaimed_, key, &Guess::key);
    if (found == unclaimed_.end()) return {};
    std::future<Reply> reply = std::move(found->reply);
    unclaimed_.erase(found);
    return reply;
  }

 private:
  struct Guess {
    Hash key;
    std::future<Reply> reply;
  };

  std::mutex mutex_;
  std::set<Hash> begun_;
  std::deque<Guess> unclaimed_;
};

Guesses& guesses() {
  static auto& guesses = *new Guesses;  // Exit does not wait for the threads that use it.
  return guesses;
}

// The kernels after `awaited` come first, since kernels are mostly written in the order they run.
std::vector<std::string_view> kernelsWorthGuessing(const image::Program& program,
                                                   std::string_view awaited) {
  std::vector<std::string_view> names = program.kernelNames();
  size_t bytes = 0;
  for (const auto& unit : program.units()) bytes += unit->bytes().size();
  if (names.size() > kMostKernels || bytes < names.size() * kLeastBytesOfKernel) return {};
  std::ranges::rotate(names, std::ranges::find(names, awaited));
  std::erase(names, awaited);
  return names;
}

// Libraries launch their kernels with exactly the threads of the launch bounds.
abi::Dim3 likelyBlock(const image::LaunchBounds& bounds, const abi::Dim3& awaited) {
  if (bounds.requiredBlock) return *bounds.requiredBlock;
  const bool isBounded = bounds.maxThreads < abi::kMaxBlockThreads;
  return isBounded && bounds.maxThreads != awaited.volume() ? abi::Dim3{bounds.maxThreads}
                                                            : awaited;
}

void compileAhead(const image::Program& program, std::string_view kernel, abi::Variant variant,
                  const compiler::Recipe& recipe) try {
  variant.block = likelyBlock(program.kernel(kernel)->bounds, variant.block);
  const Subject subject(program, kernel, variant);
  if (isStored(subject, recipe)) return;
  guesses()
      .promise(subject.keyOf(recipe))
      .set_value(askCompiler(compiler::Request::Task::Compile, program, kernel, variant, recipe,
                             Urgency::Background));
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): its launch will report it.
}

}  // namespace

Lookahead::Lookahead(const SharedProgram& program, const Subject& awaited,
                     const compiler::Recipe& recipe)
    : key_(awaited.keyOf(recipe)) {
  const std::vector<std::string_view> kernels = kernelsWorthGuessing(*program, awaited.kernel);
  if (kernels.empty() || awaited.variant.strides != abi::Strides() || recipe.width) return;
  guesses().begin(*program, awaited.kernel);
  if (guesses().haveAllBegun(*program, kernels)) return;
  for (size_t threads = std::min<size_t>(os::idleCpus(), kernels.size()); threads > 0; --threads) {
    runInBackground([program, kernels, variant = awaited.variant, recipe, isOver = isOver_] {
      for (const std::string_view kernel : kernels) {
        if (!*isOver && guesses().begin(*program, kernel))
          compileAhead(*program, kernel, variant, recipe);
      }
    });
  }
}

std::optional<Reply> Lookahead::claim() const try {
  std::future<Reply> future = guesses().take(key_);
  return future.valid() ? std::optional(future.get()) : std::nullopt;
} catch (const std::future_error&) {
  return std::nullopt;  // No compiler could be started for that guess.
}

}  // namespace hostwarp::cache
