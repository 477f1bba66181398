#include "engine/shuffled_services.h"

#include <utility>

#include "engine/fault_guard.h"

namespace hostwarp::engine {

using abi::Completion;
using abi::Service;
using abi::u32;
using abi::u64;

u64 ShuffledServices::serve(Service service, ServiceArguments arguments, u32 thread) {
  const auto completion = static_cast<Completion>(arguments[0]);
  switch (service) {
    case Service::AcquireFence:
      view_.acquire();
      break;
    case Service::ReleaseFence:
      view_.release();
      break;
    case Service::CopyIssue:
      issueCopy(arguments, thread);
      break;
    case Service::CopyCommit:
      copies_.commit(thread, completion);
      break;
    case Service::CopyWait:
      copies_.wait(thread, completion, arguments[1]);
      if (completion == Completion::BulkGroup) noteForeignWrite();
      break;
    case Service::CopyAttach:
      copies_.attach(thread, arguments[0]);
      break;
    case Service::CopyTest:
      if (arguments[1]) copies_.endPhase(arguments[0]);
      break;
    case Service::LaunchDependents:
      if (!std::exchange(hasTriggered_, true)) run_.noteTrigger(/*hasEnded=*/false);
      break;
    case Service::HasPrerequisiteEnded:
      view_.acquire();
      return !run_.isEarly();
    default:
      return access(service, arguments, thread);
  }
  return 0;
}

void ShuffledServices::endCluster() {
  copies_.endAll();
  view_.restart();
  if (!std::exchange(hasTriggered_, false)) run_.noteTrigger(/*hasEnded=*/true);
}

std::byte* ShuffledServices::bytesAt(u64 address, abi::Use use) const {
  return reinterpret_cast<std::byte*>(address + hostOffsetOf(&launch_, address, use));
}

// A generic address may lead to the cluster's own shared or local memory, which is never stale.
u64 ShuffledServices::access(Service service, ServiceArguments arguments, u32 thread) {
  const u64 address = arguments[0];
  const std::span bytes(bytesAt(address, abi::Use::Read), arguments[1]);
  if (workspace_.contains(bytes.data())) return address;
  if (service == Service::BeforeStore) view_.beforeStore(bytes);
  if (service == Service::BeforeUpdate) view_.beforeUpdate(bytes);
  if (service != Service::BeforeLoad) return address;
  const std::byte* source = view_.load(bytes, arguments[2] != 0, thread % abi::kWarpSize);
  return source == bytes.data() ? address : reinterpret_cast<u64>(source) - launch_.hostOffset;
}

void ShuffledServices::issueCopy(ServiceArguments arguments, u32 thread) {
  const u64 target = arguments[0], source = arguments[1];
  const auto bytes = static_cast<u32>(arguments[2]);
  const bool givesZeros = arguments[5] != 0;
  if ((target | source) % bytes != 0) raiseFault(abi::Fault::MisalignedAddress);
  copies_.issue(thread,
                {bytesAt(target, abi::Use::Write),
                 givesZeros ? nullptr : bytesAt(source, abi::Use::Read), bytes},
                static_cast<Completion>(arguments[3]), arguments[4]);
}

}  // namespace hostwarp::engine
