// Answers the runtime API calls of one grid's threads.
#pragma once

#include <map>
#include <mutex>
#include <unordered_map>

#include "core/contexts/device_printf.h"
#include "core/work/child_work.h"
#include "core/work/transfer.h"
#include "engine/grid_run.h"

namespace hostwarp::core {

class DeviceRuntime {
 public:
  DeviceRuntime(const KernelLaunch& parent, Context& context, const Ancestry& ancestry,
                DeviceReader reader);

  abi::u64 serve(abi::Service service, engine::ServiceArguments arguments,
                 const engine::ThreadPlace& place);

  // A grid is complete only when its children are.
  scheduler::Step finish() { return children_.finish(); }

 private:
  struct Configuration {
    std::shared_ptr<Function> function;
    LaunchShape shape;
  };

  struct ParameterBuffer {
    HeapBlock memory;
    Configuration configuration;  // If it was given with the request for the buffer.
  };

  // The flat indices of the calling thread.
  using Caller = std::pair<uint64_t, uint64_t>;

  abi::u64 answer(abi::Service service, engine::ServiceArguments arguments, Caller caller);
  void perform(abi::Service service, engine::ServiceArguments arguments, uint64_t block);
  Status lastError(Caller caller, bool clear);

  std::shared_ptr<Function> kernelAt(Address address) const;
  Configuration configure(Address kernel, Address grid, Address block, uint64_t sharedBytes) const;
  Address addBuffer(uint64_t bytes, Configuration configuration = {});
  ParameterBuffer takeBuffer(Address address);
  void launch(ParameterBuffer buffer, DeviceStream stream);

  TransferBox locate(const BoxLayout& layout, const Extent& extent, AccessRights access) const;
  void copy(const BoxLayout& to, const BoxLayout& from, const Extent& extent, uint64_t kind,
            DeviceStream stream);
  void fill(const BoxLayout& to, const Extent& extent, uint64_t value, DeviceStream stream);
  void updateNode(const cudaGraphKernelNodeUpdate& update) const;

  // A bad address ends the kernel by a long jump from here, so no lock may be held.
  template <class T>
  T& at(Address address) const {
    return *reinterpret_cast<T*>(const_cast<char*>(reader_(address)));
  }

  const KernelLaunch& parent_;
  Context& context_;
  GraphEnvironment* const graph_;
  const DeviceReader reader_;
  ChildWork children_;

  std::mutex mutex_;
  std::map<Caller, Status> lastErrors_;
  std::unordered_map<Address, ParameterBuffer> buffers_;
};

}  // namespace hostwarp::core
