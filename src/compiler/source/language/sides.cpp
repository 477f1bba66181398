// Where nvcc is laxer than clang about __host__ and __device__. The prelude puts an attribute on
// every function that follows it, which brings each here before it meets its earlier declarations.
#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

namespace hostwarp::language {
namespace {

using namespace clang;

void putOnBothSides(FunctionDecl& function) {
  ASTContext& context = function.getASTContext();
  if (!function.hasAttr<CUDAHostAttr>()) function.addAttr(CUDAHostAttr::Create(context));
  if (!function.hasAttr<CUDADeviceAttr>()) function.addAttr(CUDADeviceAttr::Create(context));
}

// If a definition's qualifiers differ from its declaration's, clang sees an overload. To nvcc it is
// one function, for both sides.
void uniteWithDeclaration(Sema& sema, FunctionDecl& function) {
  const auto sideOf = [&](const FunctionDecl& each) {
    return sema.CUDA().IdentifyTarget(&each, /*IgnoreImplicitHDAttr=*/true);
  };
  for (NamedDecl* found :
       function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName())) {
    FunctionDecl* earlier = isa<UsingShadowDecl>(found) ? nullptr : found->getAsFunction();
    if (!earlier || earlier->isDefined() || earlier->hasAttr<CUDAGlobalAttr>() ||
        earlier->isImplicit() || sema.SourceMgr.isInSystemHeader(earlier->getLocation()) ||
        sideOf(*earlier) == sideOf(function) ||
        sema.IsOverload(&function, earlier, /*UseMemberUsingDeclRules=*/false,
                        /*ConsiderCudaAttrs=*/false))
      continue;
    for (FunctionDecl* declaration : earlier->redecls()) putOnBothSides(*declaration);
    putOnBothSides(function);
  }
}

// Such a function may call the host's, if no kernel calls it. Clang checks only what it emits, and
// emits an inline function only if it is used.
void emitOnlyIfUsed(const LangOptions& language, FunctionDecl& function) {
  if (language.CUDAIsDevice && !language.GPURelocatableDeviceCode &&
      function.hasAttr<CUDAHostAttr>() && function.hasAttr<CUDADeviceAttr>())
    function.setImplicitlyInline();
}

struct Sides : ParsedAttrInfo {
  Sides() {
    static constexpr Spelling kSpellings[] = {{ParsedAttr::AS_GNU, "hostwarp_sides"}};
    Spellings = kSpellings;
    IsSupportedByPragmaAttribute = true;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration,
                                   const ParsedAttr&) const override {
    auto* function = dyn_cast<FunctionDecl>(declaration);
    // Clang's headers and ours overload by side on purpose.
    if (!function || function->hasAttr<CUDAGlobalAttr>() || isLambdaCallOperator(function) ||
        sema.SourceMgr.isInSystemHeader(function->getLocation()))
      return AttributeApplied;
    uniteWithDeclaration(sema, *function);
    emitOnlyIfUsed(sema.getLangOpts(), *function);
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<Sides> kAttribute("hostwarp_sides", "");

}  // namespace
}  // namespace hostwarp::language
