// nvcc chooses among overloads with no regard to __host__ and __device__, and only then refuses a
// call that crosses sides. So types and addresses cross freely. In a function for both sides it
// merely warns, since the call may never run.
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>

#include "compiler/source/language/overrides.h"
#include "compiler/source/language/rules.h"

namespace hostwarp::language {
namespace {

using Side = CUDAFunctionTarget;

bool isOneSided(Side side) { return side == Side::Host || side == Side::Device; }

// Where a function's body runs.
Side bodySideOf(Sema& sema, const FunctionDecl& function) {
  const Side side = sideOf(sema, function);
  return side == Side::Global ? Side::Device : side;
}

// The prelude has two sets of math and C library functions, which only their sides tell apart.
bool isInPrelude(const SourceManager& sources, const FunctionDecl& function) {
  return sources.isInSystemHeader(function.getLocation()) &&
         sources.isBeforeInTranslationUnit(function.getLocation(),
                                           sources.getLocForStartOfFile(sources.getMainFileID()));
}

// The function that would run the expression that is being read, if any.
const FunctionDecl* callerOfExpression(Sema& sema) {
  const auto& context = sema.currentEvaluationContext();
  if (context.isUnevaluated() || context.isConstantEvaluated() ||
      context.isDiscardedStatementContext() || sema.CurContext->isDependentContext())
    return nullptr;
  return sema.getCurFunctionDecl(/*AllowLambda=*/true);
}

Side compiledSide(const SemaCUDA& cuda) {
  return cuda.getLangOpts().CUDAIsDevice ? Side::Device : Side::Host;
}

// A function is checked only when its own side is compiled, since __CUDA_ARCH__ may change its
// body.
bool refuseIfCrossing(SemaCUDA& cuda, SourceLocation place, const FunctionDecl& caller,
                      const FunctionDecl& callee) {
  const Side from = bodySideOf(cuda.SemaRef, caller), to = cuda.IdentifyTarget(&callee);
  if (from != compiledSide(cuda) || !isOneSided(to) || from == to) return false;
  if (cuda.LocsWithCUDACallDiags.insert({&caller, place}).second) {
    cuda.Diag(place, diag::err_ref_bad_target)
        << llvm::to_underlying(to) << /*a function*/ 0 << &callee
        << llvm::to_underlying(sideOf(cuda.SemaRef, caller));
    cuda.Diag(callee.getLocation(), diag::note_previous_decl) << &callee;
  }
  return true;
}

}  // namespace

SemaCUDA::CUDAFunctionPreference nvcc::identifyPreference(SemaCUDA& cuda,
                                                          const FunctionDecl* caller,
                                                          const FunctionDecl* callee) {
  const auto preference = stock::identifyPreference(cuda, caller, callee);
  const Side side = cuda.IdentifyTarget(callee);
  if (preference != SemaCUDA::CFP_Never || !isOneSided(side)) return preference;
  const bool asksForType = side == Side::Host && cuda.SemaRef.isUnevaluatedContext();
  return asksForType || !isInPrelude(cuda.SemaRef.SourceMgr, *callee) ? SemaCUDA::CFP_WrongSide
                                                                      : preference;
}

bool nvcc::checkReference(SemaCUDA& cuda, SourceLocation place, FunctionDecl* callee) {
  const Side side = cuda.IdentifyTarget(callee);
  if (!isOneSided(side)) return stock::checkReference(cuda, place, callee);

  // The host may name a device function. A call of one is refused below.
  const bool mayBeAddress =
      side == Side::Device && !isa<CXXConstructorDecl, CXXDestructorDecl>(callee);
  const FunctionDecl* caller = callerOfExpression(cuda.SemaRef);
  if (caller && !mayBeAddress && refuseIfCrossing(cuda, place, *caller, *callee)) return false;

  if (side != compiledSide(cuda) && (!caller || bodySideOf(cuda.SemaRef, *caller) != side))
    markAbsent(*callee);
  return true;
}

bool nvcc::checkFunctionCall(Sema& sema, FunctionDecl* callee, CallExpr* call,
                             const FunctionProtoType* type) {
  const FunctionDecl* caller = sema.LangOpts.CUDA ? callerOfExpression(sema) : nullptr;
  return (caller && refuseIfCrossing(sema.CUDA(), call->getExprLoc(), *caller, *callee)) ||
         stock::checkFunctionCall(sema, callee, call, type);
}

// A kernel may call a constexpr function of the host's that can throw. A bare `throw` fails there.
ExprResult nvcc::buildThrow(Sema& sema, Scope* scope, SourceLocation place, Expr* exception) {
  const FunctionDecl* function = sema.getCurFunctionDecl(/*AllowLambda=*/true);
  if (!sema.LangOpts.CUDAIsDevice || !function || !function->isConstexpr() ||
      isWrittenWith<CUDADeviceAttr>(*function))
    return stock::buildThrow(sema, scope, place, exception);
  return new (sema.Context) CXXThrowExpr(nullptr, sema.Context.VoidTy, place, false);
}

}  // namespace hostwarp::language
