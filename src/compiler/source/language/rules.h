// The parts of what makes clang read CUDA as nvcc does.
#pragma once

#include <clang/AST/Attr.h>
#include <clang/Basic/Cuda.h>
#include <clang/Sema/Sema.h>

namespace hostwarp::language {

// Accepts what only nvcc's grammar has, by repairing tokens on their way to the parser.
void acceptNvccSyntax(clang::Preprocessor& preprocessor);

// These two see each declaration outside templates, and each instantiation.
// Refuses what nvcc takes only with --extended-lambda or --expt-relaxed-constexpr.
void requireFlags(clang::Sema& sema, const clang::Decl& declaration);
// Refuses the common mistakes that nvcc never takes.
void refuseAsNvccDoes(clang::Sema& sema, const clang::Decl& declaration);

// Where a function runs, to nvcc: a lambda with no qualifier runs where it is written.
clang::CUDAFunctionTarget sideOf(clang::Sema& sema, const clang::FunctionDecl& function);

// The function belongs to the other side than the one that is being compiled, yet code of this side
// names it. It gets a body that ends the program, or the kernel, with a message.
void markAbsent(clang::FunctionDecl& function);

// Clang adds __host__ and __device__ of its own to lambdas and constexpr functions.
template <class Qualifier>
bool isWrittenWith(const clang::FunctionDecl& function) {
  return llvm::any_of(function.specific_attrs<Qualifier>(),
                      [](const Qualifier* qualifier) { return !qualifier->isImplicit(); });
}

template <unsigned Length>
clang::DiagnosticBuilder refuse(clang::Sema& sema, clang::SourceLocation place,
                                const char (&message)[Length]) {
  return sema.Diags.Report(place,
                           sema.Diags.getCustomDiagID(clang::DiagnosticsEngine::Error, message));
}

}  // namespace hostwarp::language
