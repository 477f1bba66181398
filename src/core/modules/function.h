// A kernel in one context's module, with the forms that it has been compiled in.
#pragma once

#include <atomic>
#include <forward_list>
#include <mutex>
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
    std::vector<abi::u64> symbols;
  };

  Function(Module& module, const image::Kernel& description, const LaunchRules& rules)
      : module_(module), description_(description), rules_(rules) {}

  Module& module() const { return module_; }
  const image::Kernel& description() const { return description_; }
  std::string readableName() const { return image::demangled(description_.name); }

  LaunchRules rules() const;
  void setAttribute(CUfunction_attribute which, int value);

  std::atomic<CUkernel> kernel = nullptr;  // Set if it is a library's.

  // Compiles on first need. The result lasts as long as the function.
  const Code& codeFor(const LaunchShape& shape, bool registeredMemory);
  // For one launch. Once enough threads have had the same small strides, they are compiled in.
  const Code& codeFor(const LaunchShape& shape, bool registeredMemory, const std::byte* arguments);

 private:
  struct Demand {
    abi::Variant variant;
    uint64_t threads = 0;
  };

  bool isWorthCompiling(const abi::Variant& variant, uint64_t threads);
  const Code& codeOf(const abi::Variant& variant, std::unique_lock<std::mutex>& lock);
  abi::Dim3 blockToCompileFor(const abi::Dim3& block);
  Code compile(const abi::Variant& variant) const;

  Module& module_;
  const image::Kernel& description_;

  mutable std::mutex mutex_;
  LaunchRules rules_;
  std::vector<abi::Dim3> exactBlocks_;
  std::vector<Demand> demands_;
  std::forward_list<Code> codes_;
};

}  // namespace hostwarp::core
