// A function with a stack of its own, which can stop part of the way and go on in another thread.
#pragma once

#include <boost/context/fiber.hpp>

namespace hostwarp::core {

class Fibre {
 public:
  // It has os::kStackRoom. Throws if there is no memory for that. The body must not throw.
  Fibre(void (*body)(void*), void* argument);

  // Runs the body until it ends or calls suspend().
  void resume();
  void suspend();
  bool hasEnded() const { return !body_; }

 private:
  struct Stack {
    const void* bottom = nullptr;
    size_t size = 0;
  };
  class Stacks;

  Stack own_, resumers_;
  boost::context::fiber body_, resumer_;
};

}  // namespace hostwarp::core
