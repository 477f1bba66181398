// Clang takes these, so a build that passed here would fail with nvcc. A false refusal is worse
// than none, so each rule keeps to what nvcc is known to refuse.
#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

#include "compiler/source/language/rules.h"

namespace hostwarp::language {
namespace {

using namespace clang;

bool isForHost(Sema& sema, const FunctionDecl* function) {
  return function && sideOf(sema, *function) == CUDAFunctionTarget::Host;
}

// nvcc's device half cannot name a type that is local to a function of the host's.
void refuseLocalTypes(Sema& sema, const FunctionDecl& kernel,
                      ArrayRef<TemplateArgument> arguments) {
  for (const TemplateArgument& argument : arguments) {
    if (argument.getKind() == TemplateArgument::Pack)
      refuseLocalTypes(sema, kernel, argument.pack_elements());
    if (argument.getKind() != TemplateArgument::Type) continue;
    const CXXRecordDecl* type = argument.getAsType()->getAsCXXRecordDecl();
    if (!type || (type->isLocalClass() && sema.SourceMgr.isInSystemHeader(type->getLocation())))
      continue;
    if (const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(type))
      refuseLocalTypes(sema, kernel, instance->getTemplateArgs().asArray());
    if (type->isLambda() && isForHost(sema, type->getLambdaCallOperator()))
      refuse(sema, type->getLocation(),
             "the kernel %0 is given a lambda of the host's, which nvcc refuses too; mark it "
             "__device__, and add --extended-lambda")
          << kernel.getDeclName();
    if (!type->isLambda() && isForHost(sema, type->isLocalClass()))
      refuse(sema, type->getLocation(),
             "the kernel %0 is given a local type, which nvcc refuses too; define it outside the "
             "function")
          << kernel.getDeclName();
  }
}

// nvcc names such a lambda by the address of the function around it.
void checkPlaceOfDeviceLambda(Sema& sema, const CXXRecordDecl& lambda) {
  const auto* outer = dyn_cast_or_null<FunctionDecl>(lambda.getParentFunctionOrMethod());
  if (!isForHost(sema, outer) || isLambdaCallOperator(outer)) return;
  const char* place = isa<CXXConstructorDecl, CXXDestructorDecl>(outer)
                          ? "a constructor or destructor"
                      : llvm::is_contained({AS_private, AS_protected}, outer->getAccess())
                          ? "a method that is not public"
                      : outer->getDeclaredReturnType()->getContainedAutoType()
                          ? "a function whose return type is deduced"
                          : nullptr;
  if (place)
    refuse(sema, lambda.getLocation(), "a __device__ lambda is in %0, which nvcc refuses too")
        << place;
}

// Clang copies the host's constants to the device. nvcc only folds them into expressions.
void refuseHostTables(Sema& sema, const Stmt* statement) {
  if (!statement || isa<UnaryExprOrTypeTraitExpr, LambdaExpr>(statement)) return;
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(statement)) {
    const auto* name = dyn_cast<DeclRefExpr>(element->getBase()->IgnoreParenImpCasts());
    const auto* table = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    const auto* space = table ? table->getAttr<CUDAConstantAttr>() : nullptr;
    if (space && space->isImplicit() && table->isFileVarDecl() && table->getType()->isArrayType() &&
        !table->hasAttr<CUDADeviceAttr>() && !element->getIdx()->isEvaluatable(sema.Context))
      refuse(sema, name->getLocation(),
             "device code indexes the host's array %0, which nvcc refuses too; mark it __device__ "
             "or __constant__")
          << table;
  }
  for (const Stmt* child : statement->children()) refuseHostTables(sema, child);
}

}  // namespace

void refuseAsNvccDoes(Sema& sema, const Decl& declaration) {
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  const bool isKernel = function && function->hasAttr<CUDAGlobalAttr>();
  if (isKernel && function->getTemplateSpecializationArgs())
    refuseLocalTypes(sema, *function, function->getTemplateSpecializationArgs()->asArray());
  if (sema.SourceMgr.isInSystemHeader(declaration.getLocation())) return;

  if (isKernel && isa<CXXMethodDecl>(function))
    refuse(sema, function->getLocation(), "a kernel cannot be a member of a class, for nvcc");
  if (isKernel && function->doesThisDeclarationHaveABody())
    refuseHostTables(sema, function->getBody());
  if (const auto* type = dyn_cast<CXXRecordDecl>(&declaration);
      type && type->isLambda() && isWrittenWith<CUDADeviceAttr>(*type->getLambdaCallOperator()))
    checkPlaceOfDeviceLambda(sema, *type);
}

}  // namespace hostwarp::language
