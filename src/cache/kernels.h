// The kernels that this process has loaded.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "abi/kernel.h"
#include "cache/tuner.h"
#include "compiler/driver/protocol.h"
#include "image/program.h"

namespace hostwarp::cache {

// Waits for the compiler if need be, and throws CompileError. Safe to call from any thread. The
// kernel stays loaded while it is shared, and for a while after. A repeat call costs a lookup.
std::shared_ptr<Tuner> loadKernel(const SharedProgram& program, std::string_view name,
                                  const abi::Variant& variant, const Tuner::Start& start);

// The text of the compiler's reply, from the cache if possible. Throws CompileError.
std::string query(compiler::Request::Task task, const image::Program& program,
                  std::string_view kernel = {});

// A hint that kernels will soon be loaded: call it once, on the first CUDA call. If this
// executable is new to the cache, the compiler starts up while the program prepares its data.
void expectKernels() noexcept;

}  // namespace hostwarp::cache
