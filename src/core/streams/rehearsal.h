// A thread's rehearsal of code whose kernels we cannot run. That code checks its arguments and
// allocates its results as it would on a GPU, but the work that it queues is dropped. Whoever
// rehearses it then computes the results in another way.
#pragma once

namespace hostwarp::core {

class Stream;

class Rehearsal {
 public:
  // src/python/hostwarp/runtime.py has the same values.
  enum class Outcome {
    NoWork,
    DroppedWork,
    CutShort,  // The code needed a result on the host, or a function that we lack.
  };

  static void begin();
  static Outcome end();
  static bool isOn();

  // These fail as the work would, if the stream cannot take it.
  static void dropWork(const Stream& stream);
  [[noreturn]] static void refuseResult(const Stream& stream);

  static void cutShort();
};

}  // namespace hostwarp::core
