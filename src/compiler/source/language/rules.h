// The parts of the plug-in that makes clang read CUDA as nvcc does.
#pragma once

#include <functional>

namespace clang {
class Decl;
class Preprocessor;
class Sema;
}  // namespace clang

namespace hostwarp::language {

// Accepts what only nvcc's grammar has, by repairing tokens on their way to the parser.
// Calls `atEnd` when there are no more.
void acceptNvccSyntax(clang::Preprocessor& preprocessor, std::function<void()> atEnd);

// These two see each declaration outside templates, and each instantiation, before its code is
// made.
void finishSharedVariable(clang::Sema& sema, clang::Decl& declaration);
// Refuses what nvcc takes only with --extended-lambda or --expt-relaxed-constexpr.
void requireFlags(clang::Sema& sema, const clang::Decl& declaration);

}  // namespace hostwarp::language
