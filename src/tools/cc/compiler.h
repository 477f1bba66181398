// Turns one source file into an object, a module, or text.
#pragma once

#include "tools/cc/headers.h"
#include "tools/cc/tools.h"

namespace hostwarp::cc {

// What compiles C and C++ files, and links.
std::string hostCompilerOf(const CcOptions& options);

class Compiler {
 public:
  Compiler(const CcOptions& options, const std::optional<Toolkit>& toolkit, Tools& tools)
      : options_(options), toolkit_(toolkit), tools_(tools) {}

  void makeObject(const std::string& source, const std::string& object);
  void makeModule(const std::string& source, const std::string& module);
  // These write to standard output if `output` is "-".
  void preprocess(const std::string& source, const std::string& output) const;
  void listDependencies(const std::string& source, const std::string& output) const;

 private:
  enum class Side { Host, Device };

  std::string languageOf(const std::string& source) const;
  CommandWords command(const std::string& source, Side side) const;
  CommandWords cudaFlags(const std::string& source) const;
  CommandWords deviceFlags() const;
  CommandWords dependencyFlags(const std::string& product, const std::string& file) const;
  std::string dependencyFileOf(const std::string& product) const;
  // Returns the flags that it added.
  CommandWords runDelayingTemplatesIfNeeded(const CommandWords& command);
  CommandWords placeholderFlags(const std::string& text);
  // Returns the flags that the host half needs to match it.
  CommandWords compileDeviceCode(const std::string& source, const std::string& module,
                                 const CommandWords& flags);

  const CcOptions& options_;
  const std::optional<Toolkit>& toolkit_;
  Tools& tools_;
};

}  // namespace hostwarp::cc
