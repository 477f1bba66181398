// The libraries that lie beside this one.
#pragma once

#include <link.h>

#include <climits>

namespace hostwarp::redirect {

const link_map* objectAt(const void* address);
const link_map& ownObject();
const char* pathOf(const link_map& object);

// Where our library with that soname is.
void findOurs(const char* soname, char (&path)[PATH_MAX]);
// Loads the library that is to replace code of `object`. Null if the object is that library.
void* loadReplacement(const link_map& object, const char* soname);

}  // namespace hostwarp::redirect
