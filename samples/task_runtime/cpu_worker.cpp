#include "workers.h"

int runCpuWorker(TaskManager& manager) {
  for (int finished = 0;; ++finished) {
    const std::vector<Task*> taken = manager.queueOf(WorkerKind::Cpu).take(1);
    if (taken.empty()) return finished;

    Task& task = *taken.front();
    for (size_t i = 0; i < task.inputs.size(); ++i)
      task.arguments.inputs[i] = task.inputs[i]->values.data();
    for (int i = 0; i < kSliceLength; ++i)
      task.output->values[i] = task.operation.elementAt(task.arguments, i);
    manager.finish(task);
  }
}
