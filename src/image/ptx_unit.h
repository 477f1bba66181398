// PTX as a unit of a program.
#pragma once

#include "image/unit.h"

namespace hostwarp::ptx {
struct ParsedModule;
}

namespace hostwarp::image {

// Reads only the start of the text.
abi::Architecture targetOfPtx(std::string_view text);

// The index of a unit whose format is PTX. It lives as long as the unit.
const ptx::ParsedModule& ptxModuleOf(const Unit& unit);

}  // namespace hostwarp::image
