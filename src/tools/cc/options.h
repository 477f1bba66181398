// hostwarp-cc's command line, which is nvcc's.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "tools/cc/architectures.h"

namespace hostwarp::cc {

using CommandWords = std::vector<std::string>;

// Ends the run. Empty if a tool has already said why.
class CcFailure : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

enum class Goal {
  Program,
  Run,
  Archive,
  DeviceLink,
  Object,
  Module,
  Preprocessed,
  Dependencies,
  Help,
  Version,
  Architectures,
};

// Sources, objects and libraries, whose order matters to the linker.
struct Input {
  enum class Kind { Source, File, Library, LinkerFlag };
  Kind kind;
  std::string text;
};

struct CcOptions {
  Goal goal = Goal::Program;
  std::vector<Input> inputs;
  std::string language;  // Of every source; empty to go by suffix.
  std::string output, outputFolder;
  std::string moduleSuffix;        // For Goal::Module.
  std::string architecturePrefix;  // For Goal::Architectures.

  std::string headers;  // "auto", "builtin", "toolkit" or a toolkit's folder.
  std::string standard;
  CommandWords preprocessorFlags, hostFlags, libraryFolders, runArguments;
  std::string hostCompiler;

  CommandWords dependencyFlags;
  bool writesDependencies = false;  // Beside an object.
  std::string dependencyFile, dependencyTarget;

  Architectures architectures;
  std::string assemblerFlags;
  bool relocatable = false, deviceDebug = false, optimizesDebug = false, lineInfo = false;
  bool fastMath = false, flushSubnormals = false, fuses = true;
  bool perThreadStream = false;

  bool shared = false, linksRuntime = true, linksDeviceCode = true;
  bool verbose = false, dryRun = false;
};

CcOptions parseOptions(const CommandWords& arguments);
std::string usage();

}  // namespace hostwarp::cc
