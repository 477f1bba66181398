#include "core/modules/library.h"

#include <fmt/core.h>

#include "core/contexts/context.h"
#include "core/device_profile.h"
#include "coverage/folder.h"
#include "image/device_choice.h"
#include "image/open.h"

namespace hostwarp::core {

const image::KernelDescription& LibraryKernel::description() const {
  const image::KernelDescription* kernel = library_.program().kernel(name_);
  if (!kernel) {
    fail(cudaErrorInvalidDeviceFunction,
         fmt::format("kernel {} is missing from the device code that the program carries", name_));
  }
  return *kernel;
}

std::shared_ptr<Function> LibraryKernel::functionIn(Context& context) {
  const uint64_t contextId = context.home().id();
  const std::lock_guard lock(mutex_);
  for (const auto& [id, known] : functions_) {
    if (id != contextId) continue;
    if (std::shared_ptr<Function> function = known.lock()) return function;
  }
  std::shared_ptr<Function> function = library_.moduleIn(context)->loadFunction(description().name);
  function->kernel = handle();
  for (const Setting& setting : settings_)
    if (setting.device == context.device().ordinal())
      function->setAttribute(setting.which, setting.value);
  std::erase_if(functions_, [](const auto& entry) { return entry.second.expired(); });
  functions_.emplace_back(contextId, function);
  return function;
}

LaunchRules LibraryKernel::rulesOn(int device) const {
  LaunchRules rules(library_.program(), description(), constantBytesOf(library_.program()));
  const std::lock_guard lock(mutex_);
  for (const Setting& setting : settings_)
    if (setting.device == device) rules.setAttribute(setting.which, setting.value);
  return rules;
}

void LibraryKernel::setAttribute(int device, CUfunction_attribute which, int value) {
  rulesOn(device).setAttribute(which, value);  // Refuses a bad value before anything changes.
  const std::lock_guard lock(mutex_);
  std::erase_if(settings_,
                [&](const Setting& old) { return old.device == device && old.which == which; });
  settings_.push_back({device, which, value});
  for (const auto& entry : functions_) {
    const std::shared_ptr<Function> function = entry.second.lock();
    if (function && function->module().context().device().ordinal() == device)
      function->setAttribute(which, value);
  }
}

Library::Library(std::shared_ptr<const image::Program> program) : program_(std::move(program)) {
  if (coverage::isWanted()) coverage::saveProgram(*program_);
}

Library::Library(const void* image) : image_(image) {
  if (!coverage::isWanted()) return;
  try {
    const image::Source source = image::Source::at(image);
    image::DeviceChoice choice;  // A separate choice, so as not to fix the process's profile yet.
    choice.consider(source);
    coverage::saveProgram(*image::open(source, choice.best()));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): using it will report this.
  }
}

const std::shared_ptr<const image::Program>& Library::open() {
  if (program_) return program_;
  require(image_ != nullptr, CUDA_ERROR_INVALID_HANDLE);
  const image::Source source = image::Source::at(image_);
  return program_ = image::open(source, profileFor(source));
}

const image::Program& Library::program() {
  const std::lock_guard lock(mutex_);
  return *open();
}

std::shared_ptr<Module> Library::moduleIn(Context& context) try {
  const std::lock_guard lock(mutex_);
  for (const std::weak_ptr<Module>& known : modules_) {
    std::shared_ptr<Module> module = known.lock();
    if (module && &module->context() == &context.home()) return module;
  }
  std::shared_ptr<Module> module = Module::load(context, open(), managed_);
  module->belongsToLibrary = true;
  managed_ = module->managedVariables();
  std::erase_if(modules_, [](const std::weak_ptr<Module>& known) { return known.expired(); });
  modules_.push_back(module);
  return module;
} catch (const image::ImageError& error) {
  // On a GPU this cannot fail, so programs may ignore the error and use unwritten results. A fault
  // makes it sticky.
  if (error.problem() == image::ImageProblem::PtxForOtherDevice)
    context.device().faults().raise(CUDA_ERROR_NO_BINARY_FOR_GPU);
  throw;
}

std::shared_ptr<LibraryKernel> Library::kernel(std::string_view name) {
  const std::lock_guard lock(mutex_);
  const auto [entry, isNew] = kernels_.try_emplace(std::string(name), *this, std::string(name));
  std::shared_ptr<LibraryKernel> kernel(shared_from_this(), &entry->second);
  if (isNew) LibraryKernel::publish(kernel);
  return kernel;
}

void Library::unload() {
  const std::shared_ptr<Library> self = withdraw(handle());
  const std::lock_guard lock(mutex_);
  image_ = nullptr;
  for (const auto& entry : kernels_) LibraryKernel::withdraw(entry.second.handle());
  for (const std::weak_ptr<Module>& known : modules_)
    if (const std::shared_ptr<Module> module = known.lock()) module->unload();
}

}  // namespace hostwarp::core
