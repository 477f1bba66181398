// A kernel in one context's module, with the forms that it has been compiled in.
#pragma once

#include <atomic>
#include <forward_list>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "core/handles.h"
#include "core/modules/launch_rules.h"

namespace hostwarp::cache {
struct Build;
class Tuner;
}  // namespace hostwarp::cache

namespace hostwarp::core {

class Module;

// A shared_ptr to a Function also keeps its module alive.
class Function : public Published<Function, CUfunction> {
 public:
  struct Code {
    abi::Variant variant;
    std::shared_ptr<cache::Tuner> tuner;
    std::vector<abi::u64> symbols;
    std::shared_ptr<abi::u64> counters;  // With coverage.
  };

  // The code chosen for one launch. Both references last as long as the function.
  struct Choice {
    const Code& code;
    // The launch can always run in this build, but perhaps not in later ones.
    const cache::Build& build;
    bool hasSeparateArrays = false;  // Computed only if some build may need it.
  };

  Function(Module& module, const image::KernelDescription& description, const LaunchRules& rules)
      : module_(module), description_(description), rules_(rules) {}

  Module& module() const { return module_; }
  const image::KernelDescription& description() const { return description_; }
  std::string readableName() const { return image::demangled(description_.name); }

  LaunchRules rules() const;
  void setAttribute(CUfunction_attribute which, int value);
  void preferCache(CUfunc_cache preference);

  std::atomic<CUkernel> kernel = nullptr;  // Set if the function belongs to a Library.
  std::atomic<bool> isLoaded = false;      // See Module::loadFunction.

  // Both compile on first need. Each set of small strides is a variant of its own.
  void prepare(const LaunchShape& shape, bool registeredMemory);
  Choice choose(const LaunchShape& shape, bool registeredMemory, const std::byte* arguments);

 private:
  struct Need {
    std::span<const std::byte> arguments;
    bool isLarge = false;
    const cache::Build* standIn = nullptr;
  };
  using Lock = std::unique_lock<std::mutex>;

  abi::Variant variantFor(const LaunchShape& shape, bool registeredMemory);
  abi::Dim3 blockToCompileFor(const abi::Dim3& block);
  Choice chooseWithStrides(abi::Variant variant, Need need, Lock& lock);
  Choice chooseForArguments(const abi::Variant& variant, const Need& need, Lock& lock);
  const Code* findCode(const abi::Variant& variant) const;
  const Code& codeOf(const abi::Variant& variant, const Need& need, Lock& lock);
  Code compile(const abi::Variant& variant, const Need& need) const;

  Module& module_;
  const image::KernelDescription& description_;

  mutable std::mutex mutex_;
  LaunchRules rules_;
  std::vector<abi::Dim3> exactBlocks_;
  std::vector<abi::Strides> knownStrides_;
  std::forward_list<Code> codes_;
};

}  // namespace hostwarp::core
