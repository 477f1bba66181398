// A small task runtime in the style of Gears, with two CPU workers and one CUDA worker. It doubles
// an array slice by slice, and sorts the same array with tasks that depend on one another.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <random>

#include "workers.h"

namespace {

constexpr int kSlices = 8, kLength = kSlices * kSliceLength;
constexpr Operation kTwice = {twiceAt, "twice"}, kBitonicStep = {bitonicStepAt, "bitonicStep"};

using Array = std::array<Data*, kSlices>;

WorkerKind alternating(int turn) { return turn % 2 == 0 ? WorkerKind::Cuda : WorkerKind::Cpu; }

Array newArray(TaskManager& manager) {
  Array array;
  std::ranges::generate(array, [&] { return manager.newData(); });
  return array;
}

Array spawnTwice(TaskManager& manager, const Array& input) {
  const Array output = newArray(manager);
  for (int slice = 0; slice < kSlices; ++slice)
    manager.spawn({kTwice, alternating(slice), {input[slice]}, output[slice]});
  return output;
}

// Each step makes a new version of every slice, from its last version and its partner's. A slice
// changes workers at every step.
Array spawnSort(TaskManager& manager, Array array) {
  int step = 0;
  for (int run = 2; run <= kLength; run *= 2) {
    for (int distance = run / 2; distance > 0; distance /= 2, ++step) {
      const Array next = newArray(manager);
      for (int slice = 0; slice < kSlices; ++slice)
        manager.spawn(
            {.operation = kBitonicStep,
             .worker = alternating(step + slice),
             .inputs = {array[slice], array[slice ^ (distance / kSliceLength)]},
             .output = next[slice],
             .arguments = {.first = slice * kSliceLength, .run = run, .distance = distance}});
      array = next;
    }
  }
  return array;
}

bool verify(const char* what, const Array& array, const std::vector<int>& expected) {
  int correct = 0;
  for (int i = 0; i < kLength; ++i)
    correct += array[i / kSliceLength]->values[i % kSliceLength] == expected[i];
  std::printf("%d of %d %s\n", correct, kLength, what);
  return correct == kLength;
}

}  // namespace

int main() {
  TaskManager manager;
  const auto startWorker = [&](auto run) {
    return std::async(std::launch::async, run, std::ref(manager));
  };
  std::future<int> cpuWorkers[] = {startWorker(runCpuWorker), startWorker(runCpuWorker)};
  std::future<int> cudaWorker = startWorker(runCudaWorker);

  // Both jobs are spawned before their input exists, so nothing runs yet.
  const Array input = newArray(manager);
  const Array doubled = spawnTwice(manager, input), sorted = spawnSort(manager, input);

  std::vector<int> values;
  std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): every run is to be the same.
  for (Data* slice : input) {
    for (int& value : slice->values) value = values.emplace_back(random() % 1'000'000);
    manager.commit(*slice);
  }
  manager.shutDown();
  std::printf("the CPU workers ran %d tasks, and the CUDA worker %d\n",
              cpuWorkers[0].get() + cpuWorkers[1].get(), cudaWorker.get());

  std::vector<int> twice = values;
  for (int& value : twice) value *= 2;
  std::ranges::sort(values);
  const bool doubledRight = verify("doubled", doubled, twice);
  const bool sortedRight = verify("in sorted order", sorted, values);
  return doubledRight && sortedRight ? EXIT_SUCCESS : EXIT_FAILURE;
}
