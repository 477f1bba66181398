// The device code inside an executable, shared library or object file, found without running it.
#pragma once

#include <vector>

#include "image/source.h"

namespace hostwarp::os {
class ElfFile;
}

namespace hostwarp::image {

// The modules that the file would register, in that order. They point into the file.
std::vector<Source> findModules(const os::ElfFile& file);

// Whether the bytes are a host object file or a static library, and the -rdc units in one.
bool isObjectOrLibrary(std::string_view bytes);
Source findRelocatableUnits(std::string_view bytes);

}  // namespace hostwarp::image
