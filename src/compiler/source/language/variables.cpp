// Where nvcc is laxer than clang about __shared__, __constant__ and __device__ variables.
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/DeclSpec.h>

#include "compiler/source/language/overrides.h"
#include "compiler/source/language/rules.h"

namespace hostwarp::language {

void nvcc::applyAttributes(Sema& sema, Scope* scope, Decl* declaration,
                           const Declarator& declarator) {
  const auto* variable = dyn_cast<VarDecl>(declaration);
  const ParsedAttributes& qualifiers = declarator.getDeclSpec().getAttributes();
  const bool isShared = variable && qualifiers.hasAttribute(ParsedAttr::AT_CUDAShared);

  // __device__ and __constant__ are ignored on a parameter, and beside __shared__.
  if (variable && variable->hasLocalStorage() && (isShared || isa<ParmVarDecl>(variable)))
    for (const ParsedAttr& qualifier : qualifiers)
      if (qualifier.getKind() == ParsedAttr::AT_CUDADevice ||
          qualifier.getKind() == ParsedAttr::AT_CUDAConstant)
        qualifier.setInvalid();

  // Clang takes an `extern __shared__` that has a size only in relocatable code.
  auto& language = const_cast<LangOptions&>(sema.LangOpts);
  const bool isRelocatable = language.GPURelocatableDeviceCode;
  language.GPURelocatableDeviceCode = isRelocatable || isShared;
  stock::applyAttributes(sema, scope, declaration, declarator);
  language.GPURelocatableDeviceCode = isRelocatable;
}

// A __shared__ variable may be of any class, and is never constructed. CUDA's own barriers and
// pipelines are declared so.
void nvcc::initializeByDefault(Sema& sema, Decl* declaration) {
  auto* variable = dyn_cast_or_null<VarDecl>(declaration);
  if (!variable || !variable->hasAttr<CUDASharedAttr>() || variable->hasExternalStorage() ||
      !sema.Context.getBaseElementType(variable->getType())->isRecordType())
    return stock::initializeByDefault(sema, declaration);
  variable->addAttr(NoDestroyAttr::CreateImplicit(sema.Context));
  if (sema.RequireCompleteType(variable->getLocation(), variable->getType(),
                               diag::err_typecheck_decl_incomplete_type))
    variable->setInvalidDecl();
}

}  // namespace hostwarp::language
