#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>
#include <llvm/TargetParser/X86TargetParser.h>

#include "compiler/cpu/processor.h"
#include "compiler/cpu/x86_mask_extensions.h"

namespace hostwarp::compiler {

using namespace llvm;

namespace {

constexpr VectorUnit kSse;
constexpr VectorUnit kAvx2{.bits = 256,
                           .hasGathers = true,
                           .smallestMaskedBytes = 4,
                           .hasSeparateHalves = true,
                           .registersInPermute = 1,
                           .mostTableRegisters = 4};
constexpr VectorUnit kAvx512{.bits = 512,
                             .hasGathers = true,
                             .hasMaskRegisters = true,
                             .smallestMaskedBytes = 1,
                             .registersInPermute = 2,
                             .mostTableRegisters = 8};

const llvm::Target& x86(const Triple& triple) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  protectMaskExtensions();
  // Post-RA scheduling takes 5% of a compile, and gains nothing on an out-of-order CPU.
  if (cl::Option* skip = cl::getRegisteredOptions().lookup("disable-post-ra");
      !skip->getNumOccurrences())
    skip->addOccurrence(0, skip->ArgStr, "true");
  std::string ignored;
  return *TargetRegistry::lookupTarget(triple, ignored);
}

Error requireKnown(StringRef cpu) {
  if (cpu.empty() || X86::parseArchX86(cpu, /*Only64Bit=*/true) != X86::CK_None)
    return Error::success();
  return createStringError("HOSTWARP_CPU=" + cpu + " names no CPU; try x86-64-v3");
}

}  // namespace

Expected<std::unique_ptr<TargetMachine>> createMachine(StringRef cpu) {
  if (Error error = requireKnown(cpu)) return error;
  SubtargetFeatures features;
  if (cpu.empty()) {
    for (const auto& feature : sys::getHostCPUFeatures())
      features.AddFeature(feature.first(), feature.second);
  }
  // Always use gather instructions: LLVM's scalarised masked gather is slower even than a slow
  // gather, and far slower to compile.
  features.AddFeature("fast-gather");

  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  const Triple triple("x86_64-unknown-linux-gnu");
  return std::unique_ptr<TargetMachine>(x86(triple).createTargetMachine(
      triple, cpu.empty() ? sys::getHostCPUName() : cpu, features.getString(), options, Reloc::PIC_,
      CodeModel::Small, CodeGenOptLevel::Default));
}

VectorUnit vectorUnitOf(const TargetMachine& machine) {
  const MCSubtargetInfo& info = *machine.getMCSubtargetInfo();
  if (info.checkFeatures("+avx512bw,+avx512vl,+avx512dq")) return kAvx512;
  return info.checkFeatures("+avx2") ? kAvx2 : kSse;
}

Error requireRunnableHere(StringRef cpu) {
  if (cpu.empty()) return Error::success();
  if (Error error = requireKnown(cpu)) return error;

  SmallVector<StringRef> features;
  X86::getFeaturesForCPU(cpu, features);
  const StringMap<bool> present = sys::getHostCPUFeatures();
  for (const StringRef feature : features) {
    // Hypervisors hide many system features, which kernels never use.
    const bool isArithmetic = any_of(
        std::array{"sse", "ssse", "avx", "fma", "f16c", "bmi", "gfni", "xop", "tbm", "lzcnt"},
        [&](const char* family) { return feature.starts_with(family); });
    if (isArithmetic && !present.lookup(feature))
      return createStringError("HOSTWARP_CPU=" + cpu + " needs " + feature +
                               ", which this CPU lacks");
  }
  return Error::success();
}

Value* permuteWords(IRBuilderBase& builder, const VectorUnit& unit, ArrayRef<Value*> table,
                    Value* sources) {
  if (unit.bits == kAvx2.bits)
    return builder.CreateIntrinsic(Intrinsic::x86_avx2_permd, {table.front(), sources});
  return builder.CreateIntrinsic(Intrinsic::x86_avx512_vpermi2var_d_512,
                                 {table.front(), sources, table.back()});
}

void setFloatMode(IRBuilderBase& builder, Value* scratch, bool flushes) {
  // All exceptions are masked. Their flags are set already, because setting one is slow.
  constexpr uint32_t kDefaultMxcsr = 0x1fbf;
  constexpr uint32_t kFlushOperandsAndResults = 0x8040;
  builder.CreateStore(builder.getInt32(kDefaultMxcsr | (flushes ? kFlushOperandsAndResults : 0)),
                      scratch);
  builder.CreateIntrinsic(Intrinsic::x86_sse_ldmxcsr, scratch);
}

void fenceStreamingStores(IRBuilderBase& builder) {
  builder.CreateIntrinsic(Intrinsic::x86_sse_sfence, {});
}

}  // namespace hostwarp::compiler
