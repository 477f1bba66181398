// The functions of clang that we replace, where it decides otherwise than nvcc and a plug-in has no
// say. Clang's libraries are linked with --wrap for each symbol here, so their calls reach
// `nvcc::name`, and `stock::name` is clang's own. A member function takes its object first.
#pragma once

#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/BackendUtil.h>
#include <clang/Sema/SemaCUDA.h>

#include <type_traits>

namespace hostwarp::language {

using namespace clang;

#define HOSTWARP_OVERRIDE(symbol, name, ...)                           \
  namespace nvcc {                                                     \
  extern std::type_identity_t<__VA_ARGS__> name asm("__wrap_" symbol); \
  }                                                                    \
  namespace stock {                                                    \
  extern std::type_identity_t<__VA_ARGS__> name asm("__real_" symbol); \
  }

// clang-format off

// calls_across_sides.cpp
HOSTWARP_OVERRIDE("_ZN5clang8SemaCUDA18IdentifyPreferenceEPKNS_12FunctionDeclES3_",
                  identifyPreference, SemaCUDA::CUDAFunctionPreference(SemaCUDA&, const FunctionDecl*, const FunctionDecl*))
HOSTWARP_OVERRIDE("_ZN5clang8SemaCUDA9CheckCallENS_14SourceLocationEPNS_12FunctionDeclE",
                  checkReference, bool(SemaCUDA&, SourceLocation, FunctionDecl*))
HOSTWARP_OVERRIDE("_ZN5clang4Sema17CheckFunctionCallEPNS_12FunctionDeclEPNS_8CallExprEPKNS_17FunctionProtoTypeE",
                  checkFunctionCall, bool(Sema&, FunctionDecl*, CallExpr*, const FunctionProtoType*))
HOSTWARP_OVERRIDE("_ZN5clang4Sema13ActOnCXXThrowEPNS_5ScopeENS_14SourceLocationEPNS_4ExprE",
                  buildThrow, ExprResult(Sema&, Scope*, SourceLocation, Expr*))

// absent_functions.cpp
HOSTWARP_OVERRIDE("_ZN5clang7CodeGen15CodeGenFunction12GenerateCodeENS_10GlobalDeclEPN4llvm8FunctionERKNS0_14CGFunctionInfoE",
                  generateCode, void(void*, GlobalDecl, llvm::Function*, const void*))
HOSTWARP_OVERRIDE("_ZN5clang17emitBackendOutputERNS_16CompilerInstanceERNS_14CodeGenOptionsEN4llvm9StringRefEPNS4_6ModuleENS_13BackendActionENS4_18IntrusiveRefCntPtrINS4_3vfs10FileSystemEEESt10unique_ptrINS4_17raw_pwrite_streamESt14default_deleteISE_EEPNS_15BackendConsumerE",
                  emitBackendOutput, decltype(clang::emitBackendOutput))

// sides.cpp
HOSTWARP_OVERRIDE("_ZN5clang8SemaCUDA23maybeAddHostDeviceAttrsEPNS_12FunctionDeclERKNS_12LookupResultE",
                  addImplicitSides, void(SemaCUDA&, FunctionDecl*, const LookupResult&))
HOSTWARP_OVERRIDE("_ZN5clang8SemaCUDA14IdentifyTargetEPKNS_12FunctionDeclEb",
                  sideOfFunction, CUDAFunctionTarget(SemaCUDA&, const FunctionDecl*, bool))
HOSTWARP_OVERRIDE("_ZN5clang8SemaCUDA14IdentifyTargetERKNS_20ParsedAttributesViewE",
                  sideOfInstantiation, CUDAFunctionTarget(SemaCUDA&, const ParsedAttributesView&))
HOSTWARP_OVERRIDE("_ZN5clang4Sema16SetDeclDefaultedEPNS_4DeclENS_14SourceLocationE",
                  setDefaulted, void(Sema&, Decl*, SourceLocation))

// variables.cpp
HOSTWARP_OVERRIDE("_ZN5clang4Sema21ProcessDeclAttributesEPNS_5ScopeEPNS_4DeclERKNS_10DeclaratorE",
                  applyAttributes, void(Sema&, Scope*, Decl*, const Declarator&))
HOSTWARP_OVERRIDE("_ZN5clang4Sema22ActOnUninitializedDeclEPNS_4DeclE",
                  initializeByDefault, void(Sema&, Decl*))

// lax_cpp.cpp
HOSTWARP_OVERRIDE("_ZN5clang4Sema20AddInitializerToDeclEPNS_4DeclEPNS_4ExprEb",
                  addInitializer, void(Sema&, Decl*, Expr*, bool))
HOSTWARP_OVERRIDE("_ZNK5clang8EnumDecl13getValueRangeERN4llvm5APIntES3_",
                  getValueRange, void(const EnumDecl&, llvm::APInt&, llvm::APInt&))
HOSTWARP_OVERRIDE("_ZN5clang4Sema10ActOnBinOpEPNS_5ScopeENS_14SourceLocationENS_3tok9TokenKindEPNS_4ExprES7_",
                  buildOperation, ExprResult(Sema&, Scope*, SourceLocation, tok::TokenKind, Expr*, Expr*))
HOSTWARP_OVERRIDE("_ZN5clang4Sema20DiagnoseInvalidJumpsEPNS_4StmtE",
                  checkJumps, void(Sema&, Stmt*))

// clang-format on

#undef HOSTWARP_OVERRIDE

}  // namespace hostwarp::language
