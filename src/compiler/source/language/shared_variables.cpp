// In a function, nvcc takes a __shared__ variable of any class, and leaves it unconstructed. CUDA's
// own barriers and pipelines are declared so. Clang would give it a constructor call, and then
// refuse that. But it initialises no alias, so such a variable passes for one until its declaration
// is complete.
#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>

#include "compiler/source/language/rules.h"

namespace hostwarp::language {
namespace {

using namespace clang;

// __shared__ expands to this too.
struct Unconstructed : ParsedAttrInfo {
  Unconstructed() {
    static constexpr Spelling kSpellings[] = {{ParsedAttr::AS_GNU, "hostwarp_unconstructed"}};
    Spellings = kSpellings;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration,
                                   const ParsedAttr&) const override {
    auto* variable = dyn_cast<VarDecl>(declaration);
    if (!variable || !variable->isLocalVarDecl() || variable->hasExternalStorage())
      return AttributeApplied;
    const QualType element = sema.Context.getBaseElementType(variable->getType());
    if (element->isRecordType() || element->isDependentType()) {
      variable->addAttr(AliasAttr::CreateImplicit(sema.Context, ""));
      variable->addAttr(NoDestroyAttr::CreateImplicit(sema.Context));
    }
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<Unconstructed> kAttribute("hostwarp_unconstructed", "");

}  // namespace

void finishSharedVariable(Sema& sema, Decl& declaration) {
  auto* variable = dyn_cast<VarDecl>(&declaration);
  if (!variable || !variable->hasAttr<CUDASharedAttr>() || !variable->hasAttr<AliasAttr>()) return;
  variable->dropAttr<AliasAttr>();
  if (sema.RequireCompleteType(variable->getLocation(), variable->getType(),
                               diag::err_typecheck_decl_incomplete_type))
    variable->setInvalidDecl();
}

}  // namespace hostwarp::language
