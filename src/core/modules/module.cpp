#include "core/modules/module.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/contexts/context.h"
#include "core/contexts/device_limits.h"
#include "core/memory/managed_advice.h"
#include "coverage/folder.h"

namespace hostwarp::core {

uint64_t constantBytesOf(const image::Program& program) {
  uint64_t bytes = 0;
  for (const image::Variable& variable : program.variables())
    if (variable.space == image::Space::Constant) bytes += variable.size;
  return bytes;
}

Variables::Variables(const image::Program& program, Which which, Context& context) {
  const bool managed = which == Which::Managed;
  std::vector<std::pair<const image::Variable*, uint64_t>> offsets;
  uint64_t size = 0, alignment = kAllocationAlignment;
  const auto layOut = [&](image::Space space) {
    for (const image::Variable& variable : program.variables()) {
      if (variable.space != space || variable.managed != managed) continue;
      require(variable.size <= settings().totalMemory, CUDA_ERROR_OUT_OF_MEMORY);
      alignment = std::max<uint64_t>(alignment, variable.alignment);
      size = roundUp(size, variable.alignment);
      offsets.emplace_back(&variable, size);
      size += std::max<uint64_t>(variable.size, 1);
    }
    return size;
  };
  constants_.size = layOut(image::Space::Constant);
  if (layOut(image::Space::Global) == 0) return;

  // Managed variables outlive contexts: the host keeps their addresses.
  const HeapBlock block = managed ? Heap::onHost()->allocate(size, alignment)
                                  : context.deviceMemory().allocate(size, alignment);
  constants_.begin = block->begin;
  for (const auto& [variable, offset] : offsets) {
    auto allocation = std::make_shared<Allocation>(
        managed ? MemoryKind::Managed : MemoryKind::Device,
        Range{block->begin + offset, variable->size}, context.device().ordinal());
    allocation->block = block;
    allocation->isVariable = true;
    allocation->variableName = variable->name;
    if (managed) allocation->advice = std::make_shared<ManagedAdvice>();
    if (!managed) allocation->context = context.weak_from_this();
    allocations().add(allocation);
    byName_.emplace(variable->name, Placed{variable, std::move(allocation)});
  }
}

std::optional<Range> Variables::find(std::string_view name) const {
  const auto found = byName_.find(name);
  if (found == byName_.end()) return std::nullopt;
  return found->second.allocation->range;
}

void Variables::initialize(const Module& module) const {
  for (const auto& [name, placed] : byName_) {
    const image::Variable& variable = *placed.description;
    std::byte* bytes = window().bytesAt(placed.allocation->range.begin);
    // A large block is fresh from the system, and so is zero without being touched.
    if (placed.allocation->block->size < kChunkBytes) std::memset(bytes, 0, variable.size);
    std::memcpy(bytes, variable.initialBytes.data(), variable.initialBytes.size());
    for (const image::Relocation& relocation : variable.relocations) {
      const std::optional<Address> target = module.addressOf(relocation.symbol);
      if (!target) {
        fail(CUDA_ERROR_INVALID_PTX, fmt::format("variable {} holds the address of {}, which is "
                                                 "not defined",
                                                 name, relocation.symbol));
      }
      const uint64_t value = (*target + relocation.addend) >> relocation.shift;
      std::memcpy(bytes + relocation.offset, &value, relocation.size);
    }
  }
}

void Variables::hide() const {
  for (const auto& entry : byName_) allocations().remove(*entry.second.allocation);
}

Module::Module(Context& context, std::shared_ptr<const image::Program> program)
    : context_(context.shared_from_this()),
      program_(std::move(program)),
      onDevice_(*program_, Variables::Which::OnDevice, context) {
  context.callOnDestroy(unloadAllOf);
}

std::shared_ptr<Module> Module::load(Context& context,
                                     std::shared_ptr<const image::Program> program,
                                     std::shared_ptr<const Variables> managed) {
  if (const uint64_t bytes = constantBytesOf(*program); bytes > abi::kMaxConstantBytes) {
    fail(CUDA_ERROR_INVALID_PTX, fmt::format("a module has {} bytes of constant memory; the limit "
                                             "is {}",
                                             bytes, abi::kMaxConstantBytes));
  }
  if (coverage::isWanted()) coverage::saveProgram(*program);
  std::shared_ptr<Module> module(new Module(context.home(), std::move(program)));
  module->managed_ = std::move(managed);
  if (!module->managed_) {
    module->managed_ =
        std::make_shared<Variables>(module->program(), Variables::Which::Managed, context);
    module->managed_->initialize(*module);
  }
  module->onDevice_.initialize(*module);
  publish(module);
  return module;
}

void Module::unload() {
  const std::shared_ptr<Module> self = withdraw(handle());
  const std::lock_guard lock(mutex_);
  isUnloaded_ = true;
  for (const auto& entry : functions_) Function::withdraw(entry.second.handle());
  onDevice_.hide();
}

void Module::unloadAllOf(Context& context) {
  for (const std::shared_ptr<Module>& module : all())
    if (module->context_.get() == &context) module->unload();
}

std::shared_ptr<Function> Module::function(std::string_view name) {
  const std::lock_guard lock(mutex_);
  require(!isUnloaded_, CUDA_ERROR_INVALID_HANDLE);
  if (const auto known = functions_.find(name); known != functions_.end())
    return {shared_from_this(), &known->second};
  const image::KernelDescription* kernel = program_->kernel(name);
  if (!kernel) return nullptr;
  const LaunchRules rules(*program_, *kernel, constants().size);
  std::shared_ptr<Function> function(
      shared_from_this(),
      &functions_.try_emplace(kernel->name, *this, *kernel, rules).first->second);
  Function::publish(function);
  return function;
}

std::shared_ptr<Function> Module::loadFunction(std::string_view name) {
  std::shared_ptr<Function> found = function(name);
  if (found && !found->isLoaded.exchange(true)) context_->order().noteKernelLoaded();
  return found;
}

std::optional<Range> Module::variable(std::string_view name) const {
  const std::optional<Range> range = onDevice_.find(name);
  return range ? range : managed_->find(name);
}

std::optional<Address> Module::addressOf(std::string_view name) const {
  if (const std::optional<Range> range = variable(name)) return range->begin;
  return program_->functionAddress(name);
}

}  // namespace hostwarp::core
