// Our end of the compiler process. Each thread that asks at the same time gets one of its own.
#pragma once

#include <string_view>

#include "compiler/driver/protocol.h"
#include "image/program.h"

namespace hostwarp::cache {

// HOSTWARP_CPU, or empty for this machine's.
std::string_view targetCpu();

// A crash of the compiler is an error in the reply. Throws std::system_error if it cannot start.
compiler::Reply askCompiler(compiler::Request::Task task, const image::Program& program,
                            std::string_view kernel, const abi::Variant& variant);

// Lets a compiler start up in the background, for a later request.
void startCompiler();

}  // namespace hostwarp::cache
