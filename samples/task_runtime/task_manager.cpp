#include "task_manager.h"

#include <utility>

Data* TaskManager::newData() {
  const std::lock_guard lock(mutex_);
  return &data_.emplace_back();
}

void TaskManager::spawn(Task task) {
  const std::lock_guard lock(mutex_);
  Task& kept = tasks_.emplace_back(std::move(task));
  ++unfinished_;
  for (Data* input : kept.inputs) {
    if (input->committed) continue;
    input->waiting.push_back(&kept);
    ++kept.unmetInputs;
  }
  if (kept.unmetInputs == 0) queueOf(kept.worker).put(&kept);
}

void TaskManager::commit(Data& data) {
  const std::lock_guard lock(mutex_);
  data.committed = true;
  for (Task* task : std::exchange(data.waiting, {}))
    if (--task->unmetInputs == 0) queueOf(task->worker).put(task);
}

void TaskManager::finish(Task& task) {
  commit(*task.output);
  const std::lock_guard lock(mutex_);
  if (--unfinished_ == 0) allFinished_.notify_all();
}

void TaskManager::shutDown() {
  std::unique_lock lock(mutex_);
  allFinished_.wait(lock, [this] { return unfinished_ == 0; });
  cpuQueue_.close();
  cudaQueue_.close();
}
