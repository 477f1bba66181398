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

}  // namespace hostwarp::image
