// All of libcuda (HOSTWARP_SHIM_API is 0) or of one libcudart (12 or 13). See export.h.
#include "api/exports/stubs.h"

#if HOSTWARP_SHIM_API == 0
#define EXPORT(name, version, twin, since) DEFINE_EXPORTS(#name #version, #twin, 0, 0, 0)
#include "api/exports/driver.def"
#else
#define EXPORT(name, twin, first, last) DEFINE_EXPORTS(#name, #twin, HOSTWARP_SHIM_API, first, last)
#include "api/exports/runtime.def"
#endif
