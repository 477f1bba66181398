// A kernel with its launch shape and its arguments.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "core/modules/function.h"
#include "scheduler/queue.h"

namespace hostwarp::core {

class Context;

// A copy of the arguments, laid out as the kernel reads them.
class Arguments {
 public:
  // From a pointer to each argument.
  Arguments(const image::Kernel& kernel, void* const* pointers);
  Arguments(const image::Kernel& kernel, std::span<const std::byte> packed);

  const std::byte* data() const { return reinterpret_cast<const std::byte*>(words_.data()); }

 private:
  struct alignas(16) Word {
    std::byte bytes[16];
  };

  explicit Arguments(const image::Kernel& kernel);
  void write(size_t offset, const void* bytes, size_t size);

  std::vector<Word> words_;
};

struct KernelLaunch {
  std::shared_ptr<Function> function;
  LaunchShape shape;  // As Function::check gives it.
  Arguments arguments;
};

// Compiles the kernel if need be.
std::unique_ptr<scheduler::Task> taskFor(KernelLaunch launch, Context& context);

}  // namespace hostwarp::core
