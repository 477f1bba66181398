#include "api/foreign_caller.h"

#include <dlfcn.h>
#include <execinfo.h>

#include <array>
#include <span>

#include "api/redirect/foreign_runtime.h"

namespace hostwarp::api {
namespace {

// The file of the first frame outside this library. The shims only jump, so leave no frame.
std::string callingFile() {
  std::array<void*, 16> frames;
  const size_t count = backtrace(frames.data(), frames.size());
  Dl_info own{};
  dladdr(reinterpret_cast<const void*>(&explainForeignCaller), &own);
  bool hasBeenInside = false;  // A sanitizer puts a frame of its own first.
  for (const void* frame : std::span(frames).first(count)) {
    Dl_info object{};
    if (dladdr(frame, &object) == 0) continue;
    if (object.dli_fbase == own.dli_fbase)
      hasBeenInside = true;
    else if (hasBeenInside)
      return object.dli_fname;
  }
  return "the program";
}

}  // namespace

std::string explainForeignCaller() {
  const std::string path = callingFile();
  const os::ElfFile file(path.c_str());
  const redirect::ForeignRuntime runtime = redirect::findForeignRuntime(file);
  if (runtime.problem) return path + " " + runtime.problem;
  if (runtime.replacement)
    return path + " is starting NVIDIA's own runtime, which cannot run here; use `hostwarp run`";
  return path +
         " needs the private tables of NVIDIA's driver, as its static runtime and closed libraries "
         "such as NPP do. Use `hostwarp run`; if the file is stripped, link it with "
         "-cudart=shared";
}

}  // namespace hostwarp::api
