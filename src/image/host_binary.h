// The device code inside an executable, shared library or object file, found without running it.
#pragma once

#include <vector>

#include "image/formats.h"

namespace hostwarp::os {
class ElfFile;
}

namespace hostwarp::image {

// For each module that the file would register, its images. They point into the file.
std::vector<std::vector<std::string_view>> findModules(const os::ElfFile& file);

// Whether the bytes are a host object file or a static library, and the -rdc units in one.
bool isObjectOrLibrary(std::string_view bytes);
Units readRelocatableUnits(std::string_view bytes);

}  // namespace hostwarp::image
