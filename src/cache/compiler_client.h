// The client of the compiler process. Each concurrent request gets its own process.
#pragma once

#include <string_view>

#include "compiler/driver/protocol.h"
#include "image/program.h"

namespace hostwarp::cache {

// HOSTWARP_CPU, or empty for this machine's CPU. The first call copies the compiler's environment,
// so it must be on a program thread: on a background thread it could race with setenv().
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
