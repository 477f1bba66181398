// What the kernel cache and the compiler process say to each other over a socket. Both ends come
// from one build, so this may change freely. No LLVM here.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "abi/architecture.h"
#include "abi/kernel.h"
#include "compiler/plan/recipe.h"
#include "cpu/identity.h"

namespace hostwarp::compiler {

// Below the install prefix. The process gets its socket as standard input.
constexpr const char* kCompilerPath = "libexec/hostwarp/hostwarp-compiler";

// Starts an error that is no fault of the kernel's.
constexpr const char* kInternalFailure = "the compiler failed: ";

// The CPU as a process sees it. Valgrind shows its program another one, with fewer instructions.
struct VisibleCpu {
  unsigned model = cpu::model();
  std::string genericName = cpu::genericName();
};

struct Request {
  enum class Task {
    Compile,
    Summarize,
    EstimateRegisters,  // The text is a number.
    MapCoverage,        // Of the whole program. The text is a coverage::Map.
  };

  Task task = Task::Compile;
  std::string image;  // Empty for the same program as in the request before.
  abi::Capability device = 0;
  std::string kernel;
  abi::Variant variant;
  Recipe recipe;
  std::string cpu;
  VisibleCpu programsCpu;
};

struct Reply {
  std::string error;  // Empty on success.
  std::string sharedObject;
  unsigned width = 0;
  std::string reason;
  std::string engine;
  std::string text;
  Prospects prospects;
  std::chrono::nanoseconds time{};  // How long the compiler took.
};

// For Request and Reply. Each fails once the other end has gone.
template <class Message>
bool sendMessage(int socket, const Message& message);
template <class Message>
std::optional<Message> receiveMessage(int socket);

}  // namespace hostwarp::compiler
