// Which side a function is for. To clang __host__ and __device__ are part of its signature; to nvcc
// they are what its declarations say together.
#include <clang/AST/ASTLambda.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Lookup.h>

#include "compiler/source/language/overrides.h"
#include "compiler/source/language/rules.h"

namespace hostwarp::language {
namespace {

using Side = CUDAFunctionTarget;

void putOnBothSides(FunctionDecl& function) {
  ASTContext& context = function.getASTContext();
  function.dropAttr<ErrorAttr>();  // It may have been marked as absent.
  if (!function.hasAttr<CUDAHostAttr>()) function.addAttr(CUDAHostAttr::Create(context));
  if (!function.hasAttr<CUDADeviceAttr>()) function.addAttr(CUDADeviceAttr::Create(context));
}

// If a definition's qualifiers differ from its declaration's, it is one function, for both sides.
void uniteWithDeclaration(SemaCUDA& cuda, FunctionDecl& function, const LookupResult& previous) {
  const auto writtenSideOf = [&](const FunctionDecl& each) {
    return stock::sideOfFunction(cuda, &each, /*IgnoreImplicitHDAttr=*/true);
  };
  // Code that is written for clang defines a function once for each side.
  const auto mayBeOverloadedBySide = [&](const FunctionDecl& earlier) {
    return earlier.isDefined() && writtenSideOf(earlier) != Side::HostDevice &&
           writtenSideOf(function) != Side::HostDevice;
  };
  for (NamedDecl* found : previous) {
    FunctionDecl* earlier = isa<UsingShadowDecl>(found) ? nullptr : found->getAsFunction();
    if (!earlier || mayBeOverloadedBySide(*earlier) || earlier->hasAttr<CUDAGlobalAttr>() ||
        earlier->isImplicit() || cuda.SemaRef.SourceMgr.isInSystemHeader(earlier->getLocation()) ||
        writtenSideOf(*earlier) == writtenSideOf(function) ||
        cuda.SemaRef.IsOverload(&function, earlier, /*UseMemberUsingDeclRules=*/false,
                                /*ConsiderCudaAttrs=*/false))
      continue;
    for (FunctionDecl* declaration : earlier->redecls()) putOnBothSides(*declaration);
    putOnBothSides(function);
  }
}

// A __host__ __device__ function may use the host's variables, if no kernel calls it. Clang checks
// only what it emits, and emits an inline function only if it is used.
void emitOnlyIfUsed(const LangOptions& language, FunctionDecl& function) {
  if (language.CUDAIsDevice && !language.GPURelocatableDeviceCode &&
      function.hasAttr<CUDAHostAttr>() && function.hasAttr<CUDADeviceAttr>())
    function.setImplicitlyInline();
}

Side kernelOrAny(Side side) { return side == Side::Global ? side : Side::HostDevice; }

}  // namespace

Side sideOf(Sema& sema, const FunctionDecl& function) {
  if (!isLambdaCallOperator(&function) || isWrittenWith<CUDADeviceAttr>(function) ||
      isWrittenWith<CUDAHostAttr>(function))
    return sema.CUDA().IdentifyTarget(&function);
  const auto* outer = dyn_cast_or_null<FunctionDecl>(function.getParentFunctionOrMethod());
  if (!outer) return Side::HostDevice;
  const Side side = sideOf(sema, *outer);
  return side == Side::Global ? Side::Device : side;
}

void nvcc::addImplicitSides(SemaCUDA& cuda, FunctionDecl* function, const LookupResult& previous) {
  // Clang's headers and ours overload by side on purpose.
  if (!function->hasAttr<CUDAGlobalAttr>() &&
      !cuda.SemaRef.SourceMgr.isInSystemHeader(function->getLocation())) {
    uniteWithDeclaration(cuda, *function, previous);
    emitOnlyIfUsed(cuda.getLangOpts(), *function);
  }
  stock::addImplicitSides(cuda, function, previous);
}

// Clang asks these two questions only to match a specialisation or an explicit instantiation with
// its template, whose qualifiers nvcc does not want repeated.
Side nvcc::sideOfFunction(SemaCUDA& cuda, const FunctionDecl* function, bool isAsWritten) {
  const Side side = stock::sideOfFunction(cuda, function, isAsWritten);
  return isAsWritten ? kernelOrAny(side) : side;
}

Side nvcc::sideOfInstantiation(SemaCUDA& cuda, const ParsedAttributesView& qualifiers) {
  return kernelOrAny(stock::sideOfInstantiation(cuda, qualifiers));
}

// nvcc does not let a qualifier keep an `= default` function from the other side.
void nvcc::setDefaulted(Sema& sema, Decl* declaration, SourceLocation place) {
  auto* method = dyn_cast_or_null<CXXMethodDecl>(declaration);
  if (method && method->isFirstDecl() && !method->isVirtual() &&
      method->hasAttr<CUDAHostAttr>() != method->hasAttr<CUDADeviceAttr>())
    putOnBothSides(*method);
  stock::setDefaulted(sema, declaration, place);
}

}  // namespace hostwarp::language
