// The replacement libraries that have been loaded.
#pragma once

#include <string_view>

#include "api/library_runtime.h"

namespace hostwarp::api {

// The one that exports this name, or null.
const LibraryEntries* libraryOf(std::string_view function);

}  // namespace hostwarp::api
