// Declares a type for each name that the shims export. Every definition looks its own up here, so
// that a misspelt one fails the build instead of leaving the real function unsupported.
#pragma once

namespace hostwarp::api::exported {

#define EXPORT(name, version, twin, since) struct entry_##name##version;
#include "api/exports/driver.def"
#undef EXPORT

#define EXPORT(name, twin, first, last) \
  struct entry_##name;                  \
  struct entry_##name##_cuda12;
#include "api/exports/runtime.def"
#undef EXPORT

}  // namespace hostwarp::api::exported
