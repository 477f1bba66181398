// A kernel with its launch shape and its arguments.
#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <span>
#include <vector>

#include "core/modules/arguments.h"
#include "core/modules/function.h"
#include "scheduler/queue.h"

namespace hostwarp::core {

class Context;

struct KernelLaunch {
  std::shared_ptr<Function> function;
  LaunchShape shape;  // As LaunchRules::check gives it.
  Arguments arguments;
  bool mayStartEarly = false;  // Before the kernel that it follows has ended.
};

// The launch of a graph, as the kernels in it see it.
class GraphEnvironment {
 public:
  virtual ~GraphEnvironment() = default;

  // Null unless kernels may launch this graph.
  virtual CUgraphExec currentGraph() const = 0;
  virtual void launch(CUgraphExec graph, uint64_t stream) = 0;
};

// Work that runs in order, after a grid and all its other children.
using Tails = std::list<std::unique_ptr<scheduler::Task>>;

// Tasks that run one after another outside a queue, as those of a graph do.
class TaskChain {
 public:
  virtual ~TaskChain() = default;

  // The task after the running task, if that is a kernel that may start early.
  virtual scheduler::Task* earlySuccessor() = 0;
};

// What launched a grid, if the host did not. It outlives the grid.
struct Ancestry {
  GraphEnvironment* graph = nullptr;
  Tails* tails = nullptr;  // For a tail launch: the list that it is in.
  uint64_t depth = 0;      // The nesting depth: how many grids wait for it.
  TaskChain* chain = nullptr;
};

// As in [1,0,0].
std::string bracketed(const abi::Dim3& index);

// Compiles the kernel if need be.
std::unique_ptr<scheduler::Task> taskFor(KernelLaunch launch, Context& context,
                                         const Ancestry& ancestry = {});

}  // namespace hostwarp::core
