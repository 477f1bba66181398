// From a compiled kernel to something that dlopen takes.
#pragma once

#include <string>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace hostwarp::compiler {

// Fails if the object imports anything whose result could depend on the host. Takes over
// standard output.
llvm::Expected<std::string> linkSharedObject(llvm::StringRef object);

}  // namespace hostwarp::compiler
