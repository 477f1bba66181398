#include "cache/tuner.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>
#include <utility>

#include "cache/background.h"
#include "os/message.h"

namespace hostwarp::cache {
namespace {

using compiler::Recipe;
using compiler::Tier;
using namespace std::chrono_literals;

// How long a kernel must have run before a compile starts, as a multiple of the expected compile
// time. Optimised code is surely several times as fast, but rivals only may be faster. A brief
// compile starts early, and one worker waits for it, so that a benchmark's first repetition is
// enough to warm it up.
constexpr double kEarnsBriefCompile = 0.2;
constexpr double kEarnsLongCompile = 0.5;
constexpr double kEarnsRivals = 3;
constexpr Tuner::Duration kBriefCompile = 400ms;

// Long enough to time, and short enough to switch builds soon.
constexpr Tuner::Duration kSliceTime = 250us;

// Compile time grows about as this power of the width.
constexpr double kCostOfWidth = 0.4;

std::span<const Recipe> rivalsOf(const Build& build) {
  return {build.prospects.rivals, build.prospects.rivalCount};
}

// A launch looks up the addresses of its symbols once, for all builds.
bool haveSameSymbols(const abi::LoadedKernel& one, const abi::LoadedKernel& other) {
  return std::ranges::equal(std::span(one.symbolNames, one.symbolCount),
                            std::span(other.symbolNames, other.symbolCount),
                            [](std::string_view a, std::string_view b) { return a == b; });
}

}  // namespace

Tuner::Tuner(const SharedProgram& program, Subject subject, const Start& start)
    : subject_(std::move(subject)), tiering_(start.tiering) {
  if (tiering_ == Tiering::Mixed) {
    loadEveryBuild(program);
    return;
  }
  if (tiering_ != Tiering::Measured) {
    const Tier tier = tiering_ == Tiering::Quick ? Tier::Quick : Tier::Optimized;
    best_ = &keep(loadBuild(program, subject_, {tier}));
    isSettled_ = true;
    return;
  }
  bestRecipe_ = {start.isInDemand ? Tier::Affordable : Tier::Quick};
  const std::vector<Recipe> recalled = recall();
  if (!recalled.empty()) {
    bestRecipe_ = recalled.front();
    beaten_.assign(recalled.begin() + 1, recalled.end());
  }
  if (recalled.empty() && start.standIn) {
    best_ = &keep(*start.standIn);
  } else {
    best_ = &keep(loadBuild(program, subject_, bestRecipe_));
    isOwnOptimized_ = best().prospects.isOptimized;
    if (recalled.empty() && start.isInDemand) remember(bestRecipe_);
  }
  planNextStep();
}

void Tuner::loadEveryBuild(const SharedProgram& program) {
  const Build& optimized = keep(loadBuild(program, subject_, {Tier::Optimized}));
  keep(loadBuild(program, subject_, {Tier::Quick}));
  for (const Recipe& rival : rivalsOf(optimized)) keep(loadBuild(program, subject_, rival));
  best_ = &optimized;
  turns_ = subject_.key.low;  // Varies the first build, so that one-block grids cover all builds.
}

const Build& Tuner::keep(Build build) { return builds_.emplace_back(std::move(build)); }

// Running.

Tuner::Slice Tuner::planSlice(uint64_t mostBlocks) {
  if (tiering_ == Tiering::Mixed) return {&builds_[turns_++ % builds_.size()], 1};
  const uint64_t blocks = std::min(mostBlocks, blocksInSlice_.load(std::memory_order_relaxed));
  if (!rival_.load(std::memory_order_relaxed)) return {&best(), blocks};
  const Lock lock(mutex_);
  const Build* rival = rival_;
  return {rival && trial_.nextSide() == Trial::Side::Rival ? rival : &best(), blocks, rival};
}

// Both sides of a trial get slices of one length, so only the champion's time sets it.
void Tuner::noteSlice(const Slice& slice, Duration time) {
  constexpr uint64_t kFastestGrowth = 4;
  const uint64_t usual = blocksInSlice_.load(std::memory_order_relaxed);
  if (slice.build != &best() || (slice.blocks < usual && time < kSliceTime)) return;
  const uint64_t fitting = slice.blocks * kSliceTime.count() / std::max(time, 1ns).count();
  blocksInSlice_.store(std::clamp<uint64_t>(fitting, 1, slice.blocks * kFastestGrowth),
                       std::memory_order_relaxed);
}

bool Tuner::noteRunningTime(Duration time, const SharedProgram& program) {
  if (timeToEarn_.load(std::memory_order_relaxed) <= 0 ||
      timeToEarn_.fetch_sub(time.count(), std::memory_order_relaxed) > time.count())
    return false;
  const Lock lock(mutex_);
  return timeToEarn_ <= 0 && order(program);
}

void Tuner::demandOptimized(const SharedProgram& program) {
  if (isSettled() || best().prospects.isOptimized) return;
  Lock lock(mutex_);
  if (isOwnOptimized_ || wantedCompileTime_ > kBriefCompile || !order(program)) return;
  lock.unlock();
  awaitCompile();
}

// The wait is bounded: loading needs the dynamic loader's lock, whose holder may be waiting for us.
void Tuner::awaitCompile() {
  Lock lock(mutex_);
  hasCompiled_.wait_for(lock, 2 * kBriefCompile, [&] { return !isCompiling_; });
}

// Compiling.

void Tuner::planNextStep() {
  const Build& build = best();
  wanted_.clear();
  double cost = 0, share = kEarnsRivals;
  if (!isOwnOptimized_) {
    wanted_.push_back({Tier::Optimized});
    cost = build.prospects.optimizingCosts;
    share = build.compileTime * cost > kBriefCompile ? kEarnsLongCompile : kEarnsBriefCompile;
  } else {
    for (const Recipe& rival : rivalsOf(build)) {
      if (std::ranges::count(beaten_, rival)) continue;
      wanted_.push_back(rival);
      cost += std::pow(1.0 * rival.width / build.prospects.plan.width, kCostOfWidth);
      if (rival.width == 1) break;  // Width 1 compiles quickly, so try it before the others.
    }
  }
  wantedCompileTime_ = std::chrono::duration_cast<Duration>(build.compileTime * cost);
  timeToEarn_ = std::chrono::ceil<Duration>(wantedCompileTime_ * share).count();
  isSettled_ = wanted_.empty();
  if (isSettled_) log("is settled", build);
}

// Starts compiling wanted_ in the background. Returns whether that is brief enough to wait for.
bool Tuner::order(const SharedProgram& program) {
  if (wanted_.empty()) return false;
  timeToEarn_ = 0;
  isCompiling_ =
      runInBackground([self = shared_from_this(), program, recipes = std::exchange(wanted_, {})] {
        std::vector<Build> builds;
        try {
          for (const Recipe& recipe : recipes)
            builds.push_back(loadBuild(program, self->subject_, recipe, Urgency::Background));
        } catch (const std::exception&) {
          builds.clear();  // The current build is still correct, so fail silently.
        }
        const Lock lock(self->mutex_);
        self->receive(std::move(builds));
      });
  if (!isCompiling_) isSettled_ = true;
  if (isOwnOptimized_) return false;
  remember({Tier::Affordable});  // For the next run, in case this one ends first.
  return isCompiling_ && wantedCompileTime_ <= kBriefCompile;
}

void Tuner::receive(std::vector<Build> builds) {
  isCompiling_ = false;
  hasCompiled_.notify_all();
  const auto fits = [&](const Build& build) {
    return haveSameSymbols(*build.kernel, *best().kernel);
  };
  if (builds.empty() || !std::ranges::all_of(builds, fits)) {
    isSettled_ = true;
  } else if (std::exchange(isOwnOptimized_, true)) {
    for (Build& build : builds) rivals_.push_back(&keep(std::move(build)));
    rival_ = rivals_.front();
  } else {
    best_ = &keep(std::move(builds.front()));
    bestRecipe_ = {Tier::Optimized};
    log("is optimised", best());
    remember(bestRecipe_);
    planNextStep();
  }
}

// Trials.

void Tuner::noteTrial(const Slice& slice, Duration time) {
  const Lock lock(mutex_);
  if (slice.onTrial != rival_) return;
  trial_.add(slice.build == slice.onTrial ? Trial::Side::Rival : Trial::Side::Champion,
             slice.blocks, time);
  if (const std::optional<Trial::Side> winner = trial_.winner()) endTrial(*winner);
}

void Tuner::dismiss(const Build& rival) {
  const Lock lock(mutex_);
  if (&rival == rival_) endTrial(Trial::Side::Champion);
}

void Tuner::endTrial(Trial::Side winner) {
  const Build* rival = rivals_.front();
  const bool wins = winner == Trial::Side::Rival;
  log(wins ? "is faster" : "is no faster", *rival);
  beaten_.push_back((wins ? best() : *rival).prospects.plan);
  if (wins) {
    best_ = rival;
    bestRecipe_ = rival->prospects.plan;
  }
  remember(bestRecipe_);
  trial_ = {};
  rivals_.pop_front();
  rival_ = rivals_.empty() ? nullptr : rivals_.front();
  if (rivals_.empty()) planNextStep();
}

// The cache keeps the best recipe, and then those that were beaten.

void Tuner::remember(const Recipe& best) const {
  std::string bytes(image::bytesOf(best));
  for (const Recipe& recipe : beaten_) bytes += image::bytesOf(recipe);
  store().write(subject_.key, bytes);
}

std::vector<Recipe> Tuner::recall() const {
  const std::string bytes = store().read(subject_.key).value_or("");
  std::vector<Recipe> recipes(bytes.size() / sizeof(Recipe));
  if (!recipes.empty()) std::memcpy(recipes.data(), bytes.data(), recipes.size() * sizeof(Recipe));
  return recipes;
}

void Tuner::log(std::string_view event, const Build& build) const {
  if (!os::isLogging()) return;
  const Recipe& plan = build.prospects.plan;
  std::string reversals;
  for (uint32_t index = 0; index < std::size(compiler::kTechniqueNames); ++index) {
    if (plan.reverses(compiler::Technique{index}))
      reversals.append(", against the guess on ").append(compiler::kTechniqueNames[index]);
  }
  os::say({"kernel ", image::demangled(subject_.kernel), " ", event, " at width ",
           std::to_string(plan.width), ", in rows of ", std::to_string(plan.row), reversals});
}

}  // namespace hostwarp::cache
