// Tasks, and the data between them. Nobody orders the tasks: each runs when its inputs exist.
#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <vector>

#include "operations.h"
#include "synchronized_queue.h"

struct Task;

// Written by one task, then committed, and only read from then on. So workers need no locks on it.
struct Data {
  std::array<int, kSliceLength> values{};
  bool committed = false;
  std::vector<Task*> waiting;
};

// The same computation, for each kind of worker.
struct Operation {
  int (*elementAt)(const Arguments&, int);
  const char* kernel;
};

enum class WorkerKind { Cpu, Cuda };

struct Task {
  Operation operation;
  WorkerKind worker;
  std::vector<Data*> inputs;
  Data* output;
  Arguments arguments{};  // The worker fills in the inputs' addresses.
  size_t unmetInputs = 0;
};

using TaskQueue = SynchronizedQueue<Task*>;

// Any thread may call any method. Tasks and data live as long as the manager.
class TaskManager {
 public:
  Data* newData();
  // Queues the task as soon as all of its inputs are committed.
  void spawn(Task task);
  // Queues the tasks that waited for nothing else.
  void commit(Data& data);

  // For workers.
  TaskQueue& queueOf(WorkerKind kind) { return kind == WorkerKind::Cpu ? cpuQueue_ : cudaQueue_; }
  void finish(Task& task);

  // Waits for every task, then closes the queues, which ends the workers.
  void shutDown();

 private:
  TaskQueue cpuQueue_, cudaQueue_;
  std::mutex mutex_;  // Guards what follows, and the bookkeeping in each Data and Task.
  std::condition_variable allFinished_;
  std::deque<Data> data_;
  std::deque<Task> tasks_;
  size_t unfinished_ = 0;
};
