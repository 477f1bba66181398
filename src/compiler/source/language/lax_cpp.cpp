// C++ that nvcc or GCC takes, real programs use, and no flag makes clang take.
#include "compiler/source/language/overrides.h"
#include "compiler/source/language/rules.h"

namespace hostwarp::language {
namespace {

bool isAllZeros(const ASTContext& context, const Expr* value) {
  if (const auto* list = dyn_cast<InitListExpr>(value))
    return llvm::all_of(list->inits(), [&](const Expr* item) { return isAllZeros(context, item); });
  Expr::EvalResult result;
  if (value->isValueDependent() || !value->EvaluateAsRValue(result, context)) return false;
  return result.Val.isInt() ? result.Val.getInt().isZero()
                            : result.Val.isFloat() && result.Val.getFloat().isPosZero();
}

// Whether a `case` may skip declarations here with no worse effect than an uninitialised variable.
bool hasOnlyPlainJumps(const ASTContext& context, const Stmt* statement) {
  if (!statement) return true;
  if (isa<GotoStmt, IndirectGotoStmt>(statement)) return false;
  if (const auto* declarations = dyn_cast<DeclStmt>(statement))
    return llvm::none_of(declarations->decls(), [&](const Decl* declaration) {
      const auto* variable = dyn_cast<VarDecl>(declaration);
      return variable && variable->needsDestruction(context);
    });
  return llvm::all_of(statement->children(),
                      [&](const Stmt* child) { return hasOnlyPlainJumps(context, child); });
}

}  // namespace

// int counts[n] = {0};
void nvcc::addInitializer(Sema& sema, Decl* declaration, Expr* value, bool isDirect) {
  ASTContext& context = sema.Context;
  auto* variable = dyn_cast_or_null<VarDecl>(declaration);
  if (!variable || !variable->getType()->isVariableArrayType() ||
      !isa_and_nonnull<InitListExpr>(value) || !isAllZeros(context, value) ||
      !context.getBaseElementType(variable->getType()).isTrivialType(context))
    return stock::addInitializer(sema, declaration, value, isDirect);
  // An empty list clears such an array, as in C.
  auto* zeros = new (context) InitListExpr(context, value->getBeginLoc(), {}, value->getEndLoc());
  zeros->setType(variable->getType());
  variable->setInit(zeros);
}

// An enumeration holds any value of its integer type, even in a constant. Boost.MPL counts on it.
void nvcc::getValueRange(const EnumDecl& type, llvm::APInt& end, llvm::APInt& first) {
  const unsigned bits = type.getASTContext().getIntWidth(type.getIntegerType());
  first = end =
      type.getNumNegativeBits() ? llvm::APInt::getSignedMinValue(bits) : llvm::APInt::getZero(bits);
}

// A void* moves by bytes, as clang lets it in C.
ExprResult nvcc::buildOperation(Sema& sema, Scope* scope, SourceLocation place,
                                tok::TokenKind operation, Expr* left, Expr* right) {
  const QualType first = left->getType(), second = right->getType();
  const bool movesVoidPointer =
      llvm::is_contained({tok::plus, tok::minus, tok::plusequal, tok::minusequal}, operation) &&
      first->isVoidPointerType() && second->isIntegerType();
  auto& language = const_cast<LangOptions&>(sema.LangOpts);
  const bool isCpp = language.CPlusPlus;
  language.CPlusPlus = isCpp && !movesVoidPointer;
  const ExprResult result = stock::buildOperation(sema, scope, place, operation, left, right);
  language.CPlusPlus = isCpp;
  return result;
}

// In device code, nvcc only warns of a `case` that follows an initialised variable.
void nvcc::checkJumps(Sema& sema, Stmt* body) {
  const FunctionDecl* function = sema.getCurFunctionDecl(/*AllowLambda=*/true);
  const CUDAFunctionTarget side = function ? sideOf(sema, *function) : CUDAFunctionTarget::Host;
  const bool isDeviceCode =
      side == CUDAFunctionTarget::Device || side == CUDAFunctionTarget::Global;
  if (!isDeviceCode || !hasOnlyPlainJumps(sema.Context, body)) stock::checkJumps(sema, body);
}

}  // namespace hostwarp::language
