// Gives our rules the tokens and the declarations of both halves of a .cu file.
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
    requireFlags(compiler_.getSema(), declaration);
    refuseAsNvccDoes(compiler_.getSema(), declaration);
    if (context)
      for (Decl* member : context->decls()) visit(*member);
  }

  CompilerInstance& compiler_;
};

class Plugin : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef) override {
    if (compiler.getLangOpts().CUDA) acceptNvccSyntax(compiler.getPreprocessor());
    // The device's half sees all that the host's does, but for #ifdefs.
    if (!compiler.getLangOpts().CUDAIsDevice) return std::make_unique<ASTConsumer>();
    return std::make_unique<Declarations>(compiler);
  }
  bool ParseArgs(const CompilerInstance&, const std::vector<std::string>&) override { return true; }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<Plugin> kPlugin("hostwarp", "reads CUDA as nvcc does");

}  // namespace
}  // namespace hostwarp::language
