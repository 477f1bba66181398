// Our end of the compiler process. Each thread that asks at the same time gets one of its own.
#pragma once

#include <string_view>

#include "compiler/driver/protocol.h"
#include "image/program.h"

namespace hostwarp::cache {

// HOSTWARP_CPU, or empty for this machine's. The first call reads all settings that compilers get,
// so it must be on one of the program's threads: no other can know that they are not being changed.
std::string_view targetCpu();

enum class Urgency { Awaited, Background };

// A crash of the compiler is an error in the reply. Throws std::system_error if it cannot start.
compiler::Reply askCompiler(compiler::Request::Task task, const image::Program& program,
                            std::string_view kernel, const abi::Variant& variant,
                            const compiler::Recipe& recipe = {},
                            Urgency urgency = Urgency::Awaited);

// Lets a compiler start up in the background, for a later request.
void startCompiler();

}  // namespace hostwarp::cache
