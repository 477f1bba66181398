// Native code for kernels, from the cache on disk or from the compiler process.
#pragma once

#include <chrono>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "abi/kernel.h"
#include "cache/compiler_client.h"
#include "cache/store.h"
#include "compiler/plan/recipe.h"
#include "image/program.h"

namespace hostwarp::cache {

// what() says why the kernel cannot run, without its name.
class CompileError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

const Store& store();

using SharedProgram = std::shared_ptr<const image::Program>;

// One kernel of a program, in one variant.
struct Subject {
  Subject(const image::Program& program, std::string_view kernel, const abi::Variant& variant);

  image::Hash keyOf(const compiler::Recipe& recipe) const;

  std::string kernel;
  abi::Variant variant;
  image::Hash key;
};

struct Build {
  std::shared_ptr<const abi::LoadedKernel> kernel;  // Keeps the shared object loaded.
  compiler::Prospects prospects;
  std::chrono::nanoseconds compileTime{};  // As measured, perhaps in an earlier run.
};

bool isStored(const Subject& subject, const compiler::Recipe& recipe);

// Waits for the compiler if need be, and throws CompileError. Workers must not call it: see Slots
// in kernels.cpp.
Build loadBuild(const SharedProgram& program, const Subject& subject,
                const compiler::Recipe& recipe, Urgency urgency = Urgency::Awaited);

}  // namespace hostwarp::cache
