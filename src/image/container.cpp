#include "image/error.h"
#include "image/unit.h"

namespace hostwarp::image {

bool isContainer(const void* /*start*/) { return false; }
size_t containerSize(const void* /*start*/) { return 0; }
std::shared_ptr<const Unit> readContainerUnit(std::string /*bytes*/) {
  throw Error(Problem::InvalidImage, "this build cannot read modules from hostwarp-cc");
}

}  // namespace hostwarp::image
