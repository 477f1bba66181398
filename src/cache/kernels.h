// Native code for kernels: from memory, from the cache on disk, or from the compiler process.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "abi/kernel.h"
#include "compiler/driver/protocol.h"
#include "image/program.h"

namespace hostwarp::cache {

// what() says why the kernel cannot run, without its name.
class CompileError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

// Waits for the compiler if need be, and throws CompileError. Safe to call from any thread. The
// kernel stays loaded while it is shared, and for a while after. A repeat call costs a lookup.
std::shared_ptr<const abi::Kernel> loadKernel(const image::Program& program, std::string_view name,
                                              const abi::Variant& variant);

// The text of the compiler's reply, from the cache if possible. Throws CompileError.
std::string query(compiler::Request::Task task, const image::Program& program,
                  std::string_view kernel = {});

// A hint that kernels will soon be loaded: call it once, on the first CUDA call. If this
// executable is new to the cache, the compiler starts up while the program prepares its data.
void expectKernels() noexcept;

}  // namespace hostwarp::cache
