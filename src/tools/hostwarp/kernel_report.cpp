#include "tools/hostwarp/kernel_report.h"

#include "cache/compiler_client.h"
#include "image/host_binary.h"
#include "image/open.h"
#include "os/elf_file.h"

namespace hostwarp::tool {
namespace {

using Report = std::function<void(const KernelReport&)>;

void reportProgram(const image::Program& program, const Report& report) {
  for (const std::string_view name : program.kernelNames())
    report({image::demangled(std::string(name)),
            cache::askCompiler(compiler::Request::Task::Summarize, program, name, {})});
}

}  // namespace

void reportKernels(const std::string& path, const Report& report) {
  const os::ElfFile file(path.c_str());
  if (!file.header() || file.header()->e_machine == EM_CUDA)
    return reportProgram(*image::openFile(path), report);

  for (const auto& images : image::findModules(file)) {
    try {
      reportProgram(image::Program(image::readParts(image::partsOfLinked(images))), report);
    } catch (const image::Error& error) {
      report({.verdict = {.error = error.what()}});
    }
  }
}

}  // namespace hostwarp::tool
