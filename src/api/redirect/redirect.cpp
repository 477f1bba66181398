// The library that `hostwarp run` preloads. It sees each object of the process before that object's
// constructors run. Wherever NVIDIA's runtime or driver gets in, in spite of the library path
// (linked statically, or found by RPATH or an absolute path), each of its entry points becomes a
// jump to ours. NVIDIA's compilers are made to keep PTX, and its closed libraries to call ours
// or to say that they cannot run.
#include <dlfcn.h>
#include <link.h>

#include <cerrno>
#include <cstring>

#include "api/redirect/closed_libraries.h"
#include "api/redirect/foreign_runtime.h"
#include "api/redirect/keep_ptx.h"
#include "api/redirect/own_files.h"
#include "api/redirect/patch.h"
#include "api/redirect/pytorch_hooks.h"
#include "os/message.h"

namespace hostwarp::redirect {
namespace {

bool hearsOfEveryObject = false;

void replaceRuntime(const link_map& object, const os::ElfFile& file) {
  const ForeignRuntime runtime = findForeignRuntime(file);
  // Warn only for the program: a library may never be used, and if it is, cuGetExportTable
  // explains.
  if (runtime.problem && isProgram(object)) os::say({nameOf(object), " ", runtime.problem});
  if (!runtime.replacement) return;

  void* library = loadReplacement(object, runtime.replacement);
  if (!library) return;
  const bool isDriver = strcmp(runtime.replacement, "libcuda.so.1") == 0;
  replaceFunctions(object, runtime.entryPoints, [&](std::string_view name) -> const void* {
    // The program's own functions may have such names too; we export none of those.
    const bool isRuntimeName = name.starts_with("cuda") || name.starts_with("__cuda");
    const bool isOurs = isDriver ? name.starts_with("cu") && !isRuntimeName : isRuntimeName;
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a symbol's name ends in a NUL.
    return isOurs ? dlsym(library, name.data()) : nullptr;
  });
  dlerror();  // Leave none of our failed look-ups for the program to find.
  if (!isDriver) replaceStaticLibraries(object, runtime);
}

void redirect(const link_map& object) {
  const os::ElfFile file(pathOf(object));
  replaceRuntime(object, file);
  keepPtxInLibraries(object, file);
  replaceClosedLibrary(object, file);
  skipPyTorchRegistrations(object, file);
}

// This runs after the constructors of the program's libraries, but before the program's own.
[[gnu::constructor]] void redirectProgram(int argumentCount, char** arguments) {
  const int savedError = errno;
  keepPtxInTools({arguments, size_t(argumentCount)});
  const link_map* object = &ownObject();
  while (object->l_prev) object = object->l_prev;
  redirect(*object);
  // A program built with -pg defines its own __gmon_start__, so ours never ran. Redirect the
  // libraries now, though their constructors have already run.
  if (!hearsOfEveryObject)
    while ((object = object->l_next)) redirect(*object);
  errno = savedError;
}

}  // namespace

// The _init of every object calls this profiling hook, if it exists, ahead of its constructors.
extern "C" [[gnu::visibility("default")]] void __gmon_start__() {
  const int savedError = errno;
  hearsOfEveryObject = true;
  const link_map* caller = objectAt(__builtin_return_address(0));
  if (caller && !isProgram(*caller)) redirect(*caller);
  errno = savedError;
}

}  // namespace hostwarp::redirect
