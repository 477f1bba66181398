// Turns one source file into an object, a module, or text.
#pragma once

#include "tools/cc/headers.h"
#include "tools/cc/tools.h"

namespace hostwarp::cc {

// What compiles C and C++ files, and links.
std::string hostCompilerOf(const Options& options);

class Compiler {
 public:
  Compiler(const Options& options, const std::optional<Toolkit>& toolkit, Tools& tools)
      : options_(options), toolkit_(toolkit), tools_(tools) {}

  void makeObject(const std::string& source, const std::string& object);
  void makeModule(const std::string& source, const std::string& module);
  // These write to standard output if `output` is "-".
  void preprocess(const std::string& source, const std::string& output) const;
  void listDependencies(const std::string& source, const std::string& output) const;

 private:
  enum class Side { Host, Device };

  std::string languageOf(const std::string& source) const;
  Words command(const std::string& source, Side side) const;
  Words cudaFlags(const std::string& source) const;
  Words deviceFlags() const;
  Words dependencyFlags(const std::string& product, const std::string& file) const;
  std::string dependencyFileOf(const std::string& product) const;
  // Returns the flags that it added.
  Words runDelayingTemplatesIfNeeded(const Words& command);
  Words placeholderFlags(const std::string& text);
  // Returns the flags that the host half needs to match it.
  Words compileDeviceCode(const std::string& source, const std::string& module, const Words& flags);

  const Options& options_;
  const std::optional<Toolkit>& toolkit_;
  Tools& tools_;
};

}  // namespace hostwarp::cc
