// What a graph's node does. Actions are checked values, like the operations of a stream.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <variant>

#include "core/work/operation.h"

namespace hostwarp::core {

class DeviceNode;
class Event;
class GraphStorage;

// The launch attributes that a kernel node keeps when it is given new parameters.
class KernelAttributes {
 public:
  static bool includes(CUlaunchAttributeID which);

  CUlaunchAttributeValue get(CUlaunchAttributeID which) const;
  void set(CUlaunchAttributeID which, CUlaunchAttributeValue value);
  // Fails if the kernel cannot be launched with these attributes.
  void applyTo(KernelLaunch& launch) const;

 private:
  std::map<CUlaunchAttributeID, CUlaunchAttributeValue> values_;
};

// The value that a conditional node tests. Kernels set it by a plain store to its handle.
struct Condition {
  Condition(Context& context, std::optional<uint32_t> atLaunch);

  CUgraphConditionalHandle handle() const { return cell->begin; }
  uint32_t& value() const { return *reinterpret_cast<uint32_t*>(window().bytesAt(cell->begin)); }

  const HeapBlock cell;
  const std::optional<uint32_t> atLaunch;
  bool hasNode = false;
};

namespace actions {

struct Nothing {};

struct RunKernel {
  KernelLaunch launch;
  KernelAttributes attributes;
  std::shared_ptr<DeviceNode> deviceNode;
};

// A library call, which the program sees as a kernel node.
struct CallLibrary {
  LibraryCall call;
  KernelAttributes attributes;
};

struct CopyAction {
  Copy copy;
  std::optional<CUDA_MEMCPY3D> description;  // As the program gave it, unless it was captured.
};

struct WaitForEvent {
  std::shared_ptr<Event> event;
};

struct RecordEvent {
  std::shared_ptr<Event> event;
};

struct Allocate {
  std::shared_ptr<GraphStorage> storage;
  uint64_t bytes;
};

struct Free {
  std::shared_ptr<GraphStorage> storage;
};

// These two run their node's bodies.
struct RunChild {};
struct Branch {
  CUgraphConditionalNodeType type;
  std::shared_ptr<Condition> condition;
};

}  // namespace actions

// In the order of CUgraphNodeType, less the semaphores; and then a library's call.
using Action =
    std::variant<actions::RunKernel, actions::CopyAction, Fill, HostCall, actions::RunChild,
                 actions::Nothing, actions::WaitForEvent, actions::RecordEvent, actions::Allocate,
                 actions::Free, WordOperations, actions::Branch, actions::CallLibrary>;

CUgraphNodeType typeOf(const Action& action);

// The result of setting an action's parameters from another action of the same type.
Action withParameters(const Action& action, Action parameters);

template <class... Visitors>
struct Overloaded : Visitors... {
  using Visitors::operator()...;
};
template <class... Visitors>
Overloaded(Visitors...) -> Overloaded<Visitors...>;

}  // namespace hostwarp::core
