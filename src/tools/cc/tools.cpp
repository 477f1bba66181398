#include "tools/cc/tools.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>

#include "os/installation.h"

namespace hostwarp::cc {

int Tools::statusOf(const CommandWords& command, std::optional<llvm::StringRef> messageFile) const {
  if (verbose_) llvm::errs() << "#$ " << shellText(command) << "\n";
  if (dryRun_) return 0;
  const auto program = llvm::sys::findProgramByName(command.front());
  if (!program) throw CcFailure("cannot find the program " + command.front());
  std::string problem;
  const int status = llvm::sys::ExecuteAndWait(
      *program, llvm::SmallVector<llvm::StringRef>(command.begin(), command.end()), {},
      {std::nullopt, std::nullopt, messageFile}, 0, 0, &problem);
  if (status < 0) throw CcFailure(command.front() + " failed: " + problem);
  return status;
}

void Tools::run(const CommandWords& command) const {
  if (statusOf(command) != 0) throw CcFailure("");
}

std::string Tools::temporaryFile(llvm::StringRef suffix) {
  llvm::SmallString<64> path;
  if (const std::error_code error = llvm::sys::fs::createTemporaryFile("hostwarp-cc", suffix, path))
    throw CcFailure("cannot make a temporary file: " + error.message());
  temporaries_.emplace_back(path);
  llvm::sys::RemoveFileOnSignal(path);
  return path.str().str();
}

std::string clangPath() { return os::installedPath("libexec/hostwarp/hostwarp-clang"); }

std::string shellText(const CommandWords& words) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::interleave(
      words, stream, [&](const std::string& word) { llvm::sys::printArg(stream, word, false); },
      " ");
  return text;
}

std::string readFile(const std::string& path) {
  return orFail(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(path)), path)
      ->getBuffer()
      .str();
}

void writeFile(const std::string& path, llvm::StringRef contents) {
  llvm::Error error = llvm::writeToOutput(path, [&](llvm::raw_ostream& stream) {
    stream << contents;
    return llvm::Error::success();
  });
  if (error) throw CcFailure(llvm::toString(std::move(error)));
}

}  // namespace hostwarp::cc
