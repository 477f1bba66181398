#include "check/launch.h"

#include "check/accesses.h"
#include "check/barriers.h"
#include "check/bounds.h"

namespace hostwarp::check {
namespace {

using abi::Event;

// Hands each event to the checker that it concerns.
class ClusterObserver final : public engine::Observer {
 public:
  explicit ClusterObserver(const Launch& launch) : cluster_(launch) {}

  void onStart(const abi::Block& block) override {
    cluster_.start(block);
    if (!cluster_.checker.hasShadow()) return;
    barriers_.start(block.rank);
    accesses_.start(block.rank);
    if (block.rank == 0) undefined_.start();
  }

  const u32* onEvent(u32 rank, u32 site, u32 warp, u32 lanes, const abi::Operands& operands,
                     u64 stride) override {
    const Incident incident = cluster_.incidentOf({rank, site, warp, lanes, operands, stride});
    switch (incident.site.event) {
      case Event::Read:
      case Event::Write:
      case Event::Update:
        accesses_.onAccess(incident);
        return undefined_.takeTaints();
      case Event::Acquire:
        accesses_.onAcquire(incident);
        break;
      case Event::Fence:
        if (incident.site.has(abi::Site::kReleases)) accesses_.onFence(incident);
        break;
      case Event::UseUndefined:
        undefined_.onUse(incident);
        break;
      case Event::WriteUndefined:
        undefined_.onWrite(incident);
        break;
      case Event::Stray:
        bounds_.onStray(incident);
        break;
      case Event::Misaligned:
        bounds_.onMisaligned(incident);
        break;
      case Event::Malloc:
        bounds_.onMalloc(incident);
        break;
      case Event::Free:
        bounds_.onFree(incident);
        break;
      case Event::CopyIssue:
      case Event::CopyCommit:
      case Event::CopyWait:
      case Event::CopyAttach:
      case Event::CopyTest:
      case Event::AwaitPrerequisite:
        break;
      default:
        barriers_.onEvent(incident);
    }
    return nullptr;
  }

  void onFault(abi::Fault fault) override {
    if (fault == abi::Fault::IllegalAddress) bounds_.onIllegalAddress();
    if (fault == abi::Fault::Deadlock && cluster_.checker.hasShadow()) barriers_.onDeadlock();
  }

 private:
  Cluster cluster_;
  Barriers barriers_{cluster_};
  UndefinedValues undefined_{cluster_};
  Accesses accesses_{cluster_, barriers_, undefined_};
  Bounds bounds_{cluster_, accesses_};
};

}  // namespace

Launch::Launch(Checker& checker, const abi::Kernel& kernel, std::string name, size_t parameterBytes)
    : checker_(checker),
      kernel_(kernel),
      name_(std::move(name)),
      bounds_(kernel.symbolCount + parameterBytes / sizeof(u64)) {}

void Launch::start(const abi::Launch& launch) {
  operation_ =
      &Operation::begin(Operation::Type::Kernel, name_, kernel_.sites, launch.grid, launch.block);
  before_ = Turn::clockOfCurrent();
  const auto* parameters = static_cast<const u64*>(launch.parameters);
  for (size_t number = 0; number < bounds_.size(); ++number) {
    const Regions::Pointer region = checker_.regions.find(
        number < kernel_.symbolCount ? launch.symbols[number]
                                     : parameters[number - kernel_.symbolCount]);
    // The kernel itself may free a block of the device heap.
    if (region && !region->isFreed && region->type != Region::Type::DeviceHeap) {
      bounds_[number] = {region->begin, region->bytes};
    }
  }
}

std::unique_ptr<engine::Observer> Launch::makeObserver() const {
  return std::make_unique<ClusterObserver>(*this);
}

}  // namespace hostwarp::check
