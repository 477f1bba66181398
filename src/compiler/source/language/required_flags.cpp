// A false refusal is worse than none, so these rules keep to cases that nvcc is known to refuse.
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/ExprConcepts.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/Path.h>

#include "compiler/source/language/rules.h"

namespace hostwarp::language {
namespace {

using namespace clang;

bool isInStandardLibrary(const FunctionDecl& function) {
  return function.getEnclosingNamespaceContext()->isStdNamespace();
}

bool isConstexprForHostOnly(const FunctionDecl& function, const SourceManager& sources) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  if (!function.isConstexprSpecified() || function.isDefaulted() || function.isImplicit() ||
      (method && method->getParent()->isLambda()))
    return false;
  const bool isForDevice = isWrittenWith<CUDADeviceAttr>(function);
  if (!sources.isInSystemHeader(function.getLocation())) return !isForDevice;
  if (!isInStandardLibrary(function)) return false;
  const StringRef header =
      llvm::sys::path::filename(sources.getFilename(sources.getFileLoc(function.getLocation())));
  // Clang's own <algorithm> declares std::min and std::max for the device.
  if (isForDevice) return header == "algorithm";
  // nvcc has these for the device.
  return !llvm::is_contained({"cmath", "std_abs.h", "move.h", "initializer_list"}, header);
}

// Looks at what runs, and not at what the compiler evaluates.
void refuseConstexprCalls(Sema& sema, const Stmt* statement) {
  if (!statement || isa<ConstantExpr, SubstNonTypeTemplateParmExpr, UnaryExprOrTypeTraitExpr,
                        CXXNoexceptExpr, RequiresExpr, AsmStmt, LambdaExpr>(statement))
    return;
  if (const auto* choice = dyn_cast<IfStmt>(statement); choice && choice->isConstexpr())
    return refuseConstexprCalls(sema, choice->getNondiscardedCase(sema.Context).value_or(nullptr));
  if (const auto* declarations = dyn_cast<DeclStmt>(statement)) {
    for (const Decl* declaration : declarations->decls())
      if (const auto* variable = dyn_cast<VarDecl>(declaration);
          variable && variable->hasLocalStorage() &&
          !variable->isUsableInConstantExpressions(sema.Context))
        refuseConstexprCalls(sema, variable->getInit());
    return;
  }
  const auto* call = dyn_cast<CallExpr>(statement);
  const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
  if (callee && isConstexprForHostOnly(*callee, sema.SourceMgr))
    refuse(sema, call->getExprLoc(),
           "device code calls the constexpr host function %0, which nvcc refuses too; add "
           "--expt-relaxed-constexpr")
        << callee;
  for (const Stmt* child : statement->children()) refuseConstexprCalls(sema, child);
}

}  // namespace

void requireFlags(Sema& sema, const Decl& declaration) {
  if (sema.SourceMgr.isInSystemHeader(declaration.getLocation())) return;

  if (const auto* record = dyn_cast<CXXRecordDecl>(&declaration); record && record->isLambda()) {
    const CXXMethodDecl& body = *record->getLambdaCallOperator();
    if (isWrittenWith<CUDADeviceAttr>(body) &&
        !sema.PP.isMacroDefined("__CUDACC_EXTENDED_LAMBDA__"))
      refuse(sema, record->getLocation(),
             "a lambda is marked __device__, which nvcc refuses too; add --extended-lambda");
  }

  // In a function for both sides, nvcc only warns.
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  if (function && function->doesThisDeclarationHaveABody() && !function->isConstexprSpecified() &&
      !function->hasAttr<CUDAHostAttr>() &&
      (function->hasAttr<CUDAGlobalAttr>() || isWrittenWith<CUDADeviceAttr>(*function)) &&
      !sema.PP.isMacroDefined("__CUDACC_RELAXED_CONSTEXPR__"))
    refuseConstexprCalls(sema, function->getBody());
}

}  // namespace hostwarp::language
