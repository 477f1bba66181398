// A program that belongs to no context, and gets a module in each context that uses it. The device
// code that the runtime API registers is such a library.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/modules/module.h"

namespace hostwarp::core {

class Library;

// A shared_ptr to a LibraryKernel also keeps its library alive.
class LibraryKernel : public Published<LibraryKernel, CUkernel> {
 public:
  LibraryKernel(Library& library, std::string name) : library_(library), name_(std::move(name)) {}

  Library& library() const { return library_; }
  const std::string& name() const { return name_; }
  const image::KernelDescription& description() const;

  std::shared_ptr<Function> functionIn(Context& context);

  // Attributes set here hold in all contexts on the device.
  LaunchRules rulesOn(int device) const;
  void setAttribute(int device, CUfunction_attribute which, int value);

  std::atomic<const void*> hostStub = nullptr;  // Set if a program has registered it.

 private:
  struct Setting {
    int device;
    CUfunction_attribute which;
    int value;
  };

  Library& library_;
  const std::string name_;

  mutable std::mutex mutex_;
  std::vector<Setting> settings_;
  std::vector<std::pair<uint64_t, std::weak_ptr<Function>>> functions_;  // By context id.
};

class Library : public Published<Library, CUlibrary>, public std::enable_shared_from_this<Library> {
 public:
  explicit Library(std::shared_ptr<const image::Program> program);
  // The image is opened on first use, and must last until then.
  explicit Library(const void* image);

  void unload();

  const image::Program& program();
  std::shared_ptr<Module> moduleIn(Context& context);
  // Does not check that there is such a kernel.
  std::shared_ptr<LibraryKernel> kernel(std::string_view name);

 private:
  const std::shared_ptr<const image::Program>& open();

  std::mutex mutex_;
  const void* image_ = nullptr;
  std::shared_ptr<const image::Program> program_;
  std::shared_ptr<const Variables> managed_;
  std::vector<std::weak_ptr<Module>> modules_;
  std::map<std::string, LibraryKernel, std::less<>> kernels_;
};

}  // namespace hostwarp::core
