// A program loaded into one context: its variables, and its kernels as they are asked for.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "core/handles.h"
#include "core/memory/allocation.h"
#include "core/modules/function.h"
#include "image/program.h"

namespace hostwarp::core {

class Context;
class Module;

// Variables that share a block of memory. Programs can use their addresses while this lives.
class Variables {
 public:
  enum class Which { OnDevice, Managed };

  Variables(const image::Program& program, Which which, Context& context);
  ~Variables() { hide(); }
  Variables(const Variables&) = delete;

  std::optional<Range> find(std::string_view name) const;
  Range constants() const { return constants_; }

  // Writes their initial values, which may hold the addresses of the module's other symbols.
  void initialize(const Module& module) const;
  void hide() const;

 private:
  struct Placed {
    const image::Variable* description;
    std::shared_ptr<Allocation> allocation;
  };

  std::map<std::string_view, Placed> byName_;
  Range constants_;
};

class Module : public Published<Module, CUmodule>, public std::enable_shared_from_this<Module> {
 public:
  // A library's modules share its managed variables, which the first module sets up.
  static std::shared_ptr<Module> load(Context& context,
                                      std::shared_ptr<const image::Program> program,
                                      std::shared_ptr<const Variables> managed = nullptr);
  // Launches that are under way keep what they need.
  void unload();
  static void unloadAllOf(Context& context);

  Context& context() const { return *context_; }
  const image::Program& program() const { return *program_; }
  const std::shared_ptr<const image::Program>& sharedProgram() const { return program_; }
  const std::shared_ptr<const Variables>& managedVariables() const { return managed_; }
  Range constants() const { return onDevice_.constants(); }

  // Null if there is no such kernel.
  std::shared_ptr<Function> function(std::string_view name);
  // As function(), for host calls. A kernel's first use also models a GPU's lazy loading.
  std::shared_ptr<Function> loadFunction(std::string_view name);
  std::optional<Range> variable(std::string_view name) const;
  // Of a variable, function or kernel.
  std::optional<Address> addressOf(std::string_view name) const;

  bool belongsToLibrary = false;  // Then only the library may unload it.

 private:
  Module(Context& context, std::shared_ptr<const image::Program> program);

  const std::shared_ptr<Context> context_;
  const std::shared_ptr<const image::Program> program_;
  const Variables onDevice_;
  std::shared_ptr<const Variables> managed_;

  std::mutex mutex_;
  bool isUnloaded_ = false;
  std::map<std::string_view, Function> functions_;
};

uint64_t constantBytesOf(const image::Program& program);

}  // namespace hostwarp::core
