#include "api/redirect/own_files.h"

#include <dlfcn.h>
#include <sys/stat.h>

#include <cstdio>
#include <cstring>

#include "api/redirect/patch.h"
#include "os/installation.h"

namespace hostwarp::redirect {
namespace {

bool isSameFile(const char* path, const char* other) {
  struct stat first, second;
  return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

}  // namespace

const link_map* objectAt(const void* address) {
  Dl_info symbol;
  link_map* object = nullptr;
  dladdr1(address, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  return object;
}

const link_map& ownObject() { return *objectAt(reinterpret_cast<const void*>(&isSameFile)); }

const char* pathOf(const link_map& object) {
  return isProgram(object) ? os::programPath() : object.l_name;
}

void findOurs(const char* soname, char (&path)[PATH_MAX]) {
  const char* ownPath = ownObject().l_name;
  snprintf(path, sizeof path, "%.*s/%s", int(strrchr(ownPath, '/') - ownPath), ownPath, soname);
}

void* loadReplacement(const link_map& object, const char* soname) {
  char path[PATH_MAX];
  findOurs(soname, path);
  if (isSameFile(path, pathOf(object))) return nullptr;
  void* library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  if (!library) fail(object, dlerror());
  return library;
}

}  // namespace hostwarp::redirect
