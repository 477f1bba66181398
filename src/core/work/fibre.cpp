#include "core/work/fibre.h"

#include <mutex>
#include <vector>

#include "core/immortal.h"
#include "os/sanitizer_fibres.h"
#include "os/stack.h"

namespace hostwarp::core {

using boost::context::fiber;
using boost::context::stack_context;

// Stacks are pooled, since mapping one takes longer than a small library call does.
class Fibre::Stacks {
 public:
  explicit Stacks(Stack& taken) : taken_(&taken) {}

  stack_context allocate() const {
    const stack_context stack = take();
    *taken_ = {static_cast<char*>(stack.sp) - stack.size, stack.size};
    return stack;
  }

  static void deallocate(stack_context& stack) {
    Spare& spare = immortal<Spare>();
    const std::lock_guard lock(spare.mutex);
    spare.stacks.push_back(stack);
  }

 private:
  struct Spare {
    std::mutex mutex;
    std::vector<stack_context> stacks;
  };

  static stack_context take() {
    Spare& spare = immortal<Spare>();
    const std::lock_guard lock(spare.mutex);
    if (spare.stacks.empty()) {
      constexpr size_t kBytes = os::kGuardBytes + os::kStackRoom;
      return {.size = os::kStackRoom, .sp = os::mapStack(kBytes) + kBytes};
    }
    const stack_context stack = spare.stacks.back();
    spare.stacks.pop_back();
    return stack;
  }

  Stack* taken_;
};

Fibre::Fibre(void (*body)(void*), void* argument)
    : body_(std::allocator_arg, Stacks(own_), [=, this](fiber&& resumer) {
        os::finishStackSwitch(nullptr, &resumers_.bottom, &resumers_.size);
        resumer_ = std::move(resumer);
        body(argument);
        os::startStackSwitch(nullptr, resumers_.bottom, resumers_.size);
        return std::move(resumer_);
      }) {}

void Fibre::resume() {
  void* sanitizerState = nullptr;
  os::startStackSwitch(&sanitizerState, own_.bottom, own_.size);
  body_ = std::move(body_).resume();
  os::finishStackSwitch(sanitizerState, nullptr, nullptr);
}

void Fibre::suspend() {
  void* sanitizerState = nullptr;
  os::startStackSwitch(&sanitizerState, resumers_.bottom, resumers_.size);
  resumer_ = std::move(resumer_).resume();
  os::finishStackSwitch(sanitizerState, &resumers_.bottom, &resumers_.size);
}

}  // namespace hostwarp::core
