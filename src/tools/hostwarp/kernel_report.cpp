#include "tools/hostwarp/kernel_report.h"

#include "cache/compiler_client.h"
#include "image/device_choice.h"
#include "image/host_binary.h"
#include "image/open.h"

namespace hostwarp::tool {

CodeFile::CodeFile(std::string path) : path_(std::move(path)), elf_(path_.c_str()) {
  if (isModule()) {
    bytes_ = image::readFile(path_);
    modules_.emplace_back(bytes_);
  } else {
    modules_ = image::findModules(elf_);
  }
}

const abi::DeviceProfile& chooseDevice(const std::deque<CodeFile>& files) {
  image::DeviceChoice choice;
  for (const CodeFile& file : files)
    for (size_t index = file.modules().size(); index-- > 0;) choice.consider(file.modules()[index]);
  return choice.best();
}

bool reportKernels(const image::Source& module, const abi::DeviceProfile& device,
                   const std::function<bool(const KernelReport&)>& report) try {
  const auto program = image::open(module, device);
  const std::vector<std::string_view> names = program->kernelNames();
  for (const std::string_view& name : names) {
    const bool goesOn =
        report({image::demangled(std::string(name)),
                cache::askCompiler(compiler::Request::Task::Summarize, *program, name, {})});
    if (!goesOn) return &name == &names.back();
  }
  return true;
} catch (const image::ImageError& error) {
  report({.verdict = {.error = error.what()}});
  return true;
}

}  // namespace hostwarp::tool
