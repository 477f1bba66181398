// A kernel in one context's module, with the forms that it has been compiled in.
#pragma once

#include <atomic>
#include <chrono>
#include <forward_list>
#include <list>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "core/handles.h"
#include "core/modules/launch_rules.h"

namespace hostwarp::core {

class Module;

// A pointer that shares a function also keeps its module alive.
class Function : public Published<Function, CUfunction> {
 public:
  struct Code {
    abi::Variant variant;
    const abi::Kernel& kernel;
    std::shared_ptr<const void> owner;  // Keeps it loaded.
    std::vector<abi::u64> symbols;
    std::shared_ptr<abi::u64> counters;  // With coverage.
  };

  // What the launches with one set of strides have cost in the code for any strides.
  class Demand {
   public:
    using Clock = std::chrono::steady_clock;

    explicit Demand(const abi::Variant& variant) : variant_(variant) {}
    void add(Clock::duration time) { ticks_ += time.count(); }

   private:
    friend Function;

    abi::Variant variant_;
    uint64_t threads_ = 0;
    std::atomic<Clock::rep> ticks_ = 0;
  };

  // Both last as long as the function.
  struct Choice {
    const Code& code;
    Demand* demand = nullptr;  // If set, it is to hear how long the launch took.
  };

  Function(Module& module, const image::Kernel& description, const LaunchRules& rules)
      : module_(module), description_(description), rules_(rules) {}

  Module& module() const { return module_; }
  const image::Kernel& description() const { return description_; }
  std::string readableName() const { return image::demangled(description_.name); }

  LaunchRules rules() const;
  void setAttribute(CUfunction_attribute which, int value);
  void preferCache(CUfunc_cache preference);

  std::atomic<CUkernel> kernel = nullptr;  // Set if it is a library's.
  std::atomic<bool> isLoaded = false;      // See Module::loadFunction.

  // Both compile on first need. Small strides that are in demand are compiled in.
  void prepare(const LaunchShape& shape, bool registeredMemory);
  Choice choose(const LaunchShape& shape, bool registeredMemory, const std::byte* arguments);

 private:
  abi::Variant variantFor(const LaunchShape& shape, bool registeredMemory);
  Demand* demandFor(const abi::Variant& variant);
  const Code& codeForArguments(const abi::Variant& variant, std::span<const std::byte> arguments,
                               std::unique_lock<std::mutex>& lock);
  const Code* findCode(const abi::Variant& variant) const;
  const Code& codeOf(const abi::Variant& variant, std::unique_lock<std::mutex>& lock);
  abi::Dim3 blockToCompileFor(const abi::Dim3& block);
  Code compile(const abi::Variant& variant) const;

  Module& module_;
  const image::Kernel& description_;

  mutable std::mutex mutex_;
  LaunchRules rules_;
  std::vector<abi::Dim3> exactBlocks_;
  std::list<Demand> demands_;
  std::forward_list<Code> codes_;
};

}  // namespace hostwarp::core
