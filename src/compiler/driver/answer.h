// The compiler's work for one request.
#pragma once

#include "compiler/driver/protocol.h"
#include "image/program.h"

namespace hostwarp::compiler {

// Runs the program's front end, the back end and the linker.
Reply answer(const Request& request, const image::Program& program);

}  // namespace hostwarp::compiler
