// All of one replacement library under one soname. See api/exports/export.h.
#include "api/exports/stubs.h"

#define EXPORT(name, first, last) DEFINE_EXPORTS(#name, "", HOSTWARP_SHIM_API, first, last)
#include HOSTWARP_SHIM_TABLE
