// Where Hostwarp's own files are. The tree can be moved, so nothing is fixed when it is built.
#pragma once

#include <string>

namespace hostwarp::os {

// A path below the build tree or install prefix whose bin/ or lib/ holds the calling code.
std::string installedPath(const char* relative);

}  // namespace hostwarp::os
