// Loading modules and libraries, and finding what is in them.
#include "api/current.h"
#include "api/entry.h"
#include "api/jit_log.h"
#include "api/jit_options.h"
#include "core/contexts/context.h"
#include "core/device_profile.h"
#include "core/modules/library.h"
#include "image/open.h"

namespace hostwarp::api {
namespace {

using core::Library;
using core::LibraryKernel;
using core::Module;

using Program = std::shared_ptr<const image::Program>;

Program openSource(const image::Source& source, const image::AssemblerOptions& options) {
  const abi::DeviceProfile& device = core::profileFor(source);
  const abi::Architecture wanted{options.machineTarget};
  if (wanted.capability != 0 && !wanted.machineCodeRunsOn(device.capability)) {
    fail(CUDA_ERROR_INVALID_SOURCE, "CU_JIT_TARGET is sm_" + wanted.text() +
                                        ", but the device has compute capability " +
                                        abi::dotted(device.capability));
  }
  return image::open(source, device, options);
}

Program openImage(const void* image, unsigned count, CUjit_option* options, void** values) {
  const image::AssemblerOptions given = readJitOptions(count, options, values);
  return JitLog(count, options, values).record([&] {
    return openSource(image::Source::at(image), given);
  });
}

Program openFile(const char* path, unsigned count, CUjit_option* options, void** values) {
  const image::AssemblerOptions given = readJitOptions(count, options, values);
  return JitLog(count, options, values).record([&] {
    return openSource(image::Source(image::readFile(path)), given);
  });
}

void describeVariable(const Module& module, const char* name, CUdeviceptr* address, size_t* size) {
  require(name && (address || size));
  const std::optional<core::Range> range = module.variable(name);
  require(range.has_value(), CUDA_ERROR_NOT_FOUND);
  setIfGiven(address, range->begin);
  setIfGiven(size, range->size);
}

template <class Handle, class Find>
void enumerate(const image::Program& program, Handle* handles, unsigned capacity, Find find) {
  require(handles != nullptr);
  const std::vector<std::string_view> names = program.kernelNames();
  for (size_t i = 0; i < names.size() && i < capacity; ++i) handles[i] = find(names[i])->handle();
}

}  // namespace

HOSTWARP_API(cuModuleLoadDataEx, CUmodule* module, const void* image, unsigned optionCount,
             CUjit_option* options, void** optionValues) {
  core::Context& owner = context();
  require(module && image);
  *module = Module::load(owner, openImage(image, optionCount, options, optionValues))->handle();
}

HOSTWARP_API(cuModuleLoadData, CUmodule* module, const void* image) {
  body::cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}
HOSTWARP_ALIAS(cuModuleLoadFatBinary, cuModuleLoadData);

HOSTWARP_API(cuModuleLoad, CUmodule* module, const char* path) {
  core::Context& owner = context();
  require(module && path);
  *module = Module::load(owner, openFile(path, 0, nullptr, nullptr))->handle();
}

HOSTWARP_API(cuModuleUnload, CUmodule handle) {
  const std::shared_ptr<Module> module = Module::get(handle);
  require(!module->belongsToLibrary, CUDA_ERROR_NOT_PERMITTED);
  module->unload();
}

HOSTWARP_API(cuModuleGetLoadingMode, CUmoduleLoadingMode* mode) {
  out(mode) = core::settings().eagerLoading ? CU_MODULE_EAGER_LOADING : CU_MODULE_LAZY_LOADING;
}

HOSTWARP_API(cuModuleGetFunction, CUfunction* handle, CUmodule module, const char* name) {
  require(handle && name);
  const std::shared_ptr<core::Function> function = Module::get(module)->loadFunction(name);
  require(function != nullptr, CUDA_ERROR_NOT_FOUND);
  *handle = function->handle();
}

HOSTWARP_API(cuModuleGetFunctionCount, unsigned* count, CUmodule module) {
  out(count) = Module::get(module)->program().kernelNames().size();
}

HOSTWARP_API(cuModuleEnumerateFunctions, CUfunction* functions, unsigned capacity,
             CUmodule handle) {
  const std::shared_ptr<Module> module = Module::get(handle);
  enumerate(module->program(), functions, capacity,
            [&](std::string_view name) { return module->function(name); });
}

HOSTWARP_API(cuModuleGetGlobal, CUdeviceptr* address, size_t* size, CUmodule module,
             const char* name) {
  describeVariable(*Module::get(module), name, address, size);
}

// Libraries. Their own options are hints about keeping the image, which we always copy.

HOSTWARP_API(cuLibraryLoadData, CUlibrary* library, const void* image, CUjit_option* options,
             void** optionValues, unsigned optionCount, CUlibraryOption*, void**, unsigned) {
  require(library && image);
  *library = Library::publish(
      std::make_shared<Library>(openImage(image, optionCount, options, optionValues)));
}
HOSTWARP_ALIAS(cudaLibraryLoadData, cuLibraryLoadData);

HOSTWARP_API(cuLibraryLoadFromFile, CUlibrary* library, const char* path, CUjit_option* options,
             void** optionValues, unsigned optionCount, CUlibraryOption*, void**, unsigned) {
  require(library && path);
  *library = Library::publish(
      std::make_shared<Library>(openFile(path, optionCount, options, optionValues)));
}
HOSTWARP_ALIAS(cudaLibraryLoadFromFile, cuLibraryLoadFromFile);

HOSTWARP_API(cuLibraryUnload, CUlibrary library) { Library::get(library)->unload(); }
HOSTWARP_ALIAS(cudaLibraryUnload, cuLibraryUnload);

HOSTWARP_API(cuLibraryGetKernel, CUkernel* kernel, CUlibrary handle, const char* name) {
  require(kernel && name);
  const std::shared_ptr<Library> library = Library::get(handle);
  require(library->program().kernel(name) != nullptr, CUDA_ERROR_NOT_FOUND);
  *kernel = library->kernel(name)->handle();
}
HOSTWARP_ALIAS(cudaLibraryGetKernel, cuLibraryGetKernel);

HOSTWARP_API(cuLibraryGetKernelCount, unsigned* count, CUlibrary library) {
  out(count) = Library::get(library)->program().kernelNames().size();
}
HOSTWARP_ALIAS(cudaLibraryGetKernelCount, cuLibraryGetKernelCount);

HOSTWARP_API(cuLibraryEnumerateKernels, CUkernel* kernels, unsigned capacity, CUlibrary handle) {
  const std::shared_ptr<Library> library = Library::get(handle);
  enumerate(library->program(), kernels, capacity,
            [&](std::string_view name) { return library->kernel(name); });
}
HOSTWARP_ALIAS(cudaLibraryEnumerateKernels, cuLibraryEnumerateKernels);

HOSTWARP_API(cuLibraryGetModule, CUmodule* module, CUlibrary library) {
  out(module) = Library::get(library)->moduleIn(context())->handle();
}

HOSTWARP_API(cuLibraryGetGlobal, CUdeviceptr* address, size_t* size, CUlibrary library,
             const char* name) {
  describeVariable(*Library::get(library)->moduleIn(context()), name, address, size);
}
HOSTWARP_ALIAS(cudaLibraryGetGlobal, cuLibraryGetGlobal);

HOSTWARP_API(cuLibraryGetManaged, CUdeviceptr* address, size_t* size, CUlibrary library,
             const char* name) {
  const std::shared_ptr<Module> module = Library::get(library)->moduleIn(context());
  require(!name || module->managedVariables()->find(name), CUDA_ERROR_NOT_FOUND);
  describeVariable(*module, name, address, size);
}
HOSTWARP_ALIAS(cudaLibraryGetManaged, cuLibraryGetManaged);

HOSTWARP_API(cuKernelGetLibrary, CUlibrary* library, CUkernel kernel) {
  // The runtime's own libraries get a handle only when it is asked for.
  out(library) = Library::publish(LibraryKernel::get(kernel)->library().shared_from_this());
}

HOSTWARP_API(cuKernelGetFunction, CUfunction* function, CUkernel kernel) {
  out(function) = LibraryKernel::get(kernel)->functionIn(context())->handle();
}

}  // namespace hostwarp::api
