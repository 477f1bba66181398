// What hostwarp-cc loads into clang for both halves of a .cu file.
#include <clang/AST/DeclBase.h>
#include <clang/AST/DeclGroup.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/Sema.h>

#include "compiler/source/language/rules.h"

namespace hostwarp::language {
namespace {

using namespace clang;

class Declarations : public ASTConsumer {
 public:
  explicit Declarations(CompilerInstance& compiler) : compiler_(compiler) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* declaration : group) visit(*declaration);
    return true;
  }

 private:
  void visit(Decl& declaration) {
    const auto* context = dyn_cast<DeclContext>(&declaration);
    if (declaration.isInvalidDecl() || declaration.isTemplated()) return;
    finishSharedVariable(compiler_.getSema(), declaration);
    // The device's half sees all that the host's does, but for #ifdefs.
    if (compiler_.getLangOpts().CUDAIsDevice) requireFlags(compiler_.getSema(), declaration);
    if (context)
      for (Decl* member : context->decls()) visit(*member);
  }

  CompilerInstance& compiler_;
};

class Plugin : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef) override {
    // Nothing follows the user's file that could pop the prelude's #pragma clang attribute.
    acceptNvccSyntax(compiler.getPreprocessor(),
                     [&compiler] { compiler.getSema().PragmaAttributeStack.clear(); });
    return std::make_unique<Declarations>(compiler);
  }
  bool ParseArgs(const CompilerInstance&, const std::vector<std::string>&) override { return true; }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<Plugin> kPlugin("hostwarp", "reads CUDA as nvcc does");

}  // namespace
}  // namespace hostwarp::language
