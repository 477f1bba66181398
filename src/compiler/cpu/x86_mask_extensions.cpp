#include "compiler/cpu/x86_mask_extensions.h"

#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// LLVM installs no header with x86's opcodes, so they go by name.
DenseMap<unsigned, unsigned> findReplacements(const MCInstrInfo& instructions) {
  StringMap<unsigned> ofMasks;
  for (unsigned opcode = 0; opcode < instructions.getNumOpcodes(); ++opcode) {
    const StringRef name = instructions.getName(opcode);
    if (name.starts_with("KMOV") || name.starts_with("KOR")) ofMasks[name] = opcode;
  }
  DenseMap<unsigned, unsigned> replacements;
  for (const std::string width : {"B", "W", "D"})
    replacements[ofMasks.at("KMOV" + width + "kk")] = ofMasks.at("KOR" + width + "kk");
  return replacements;
}

class MaskExtensions final : public MachineFunctionPass {
 public:
  MaskExtensions() : MachineFunctionPass(identity) {}

  bool runOnMachineFunction(MachineFunction& function) override {
    const TargetInstrInfo& instructions = *function.getSubtarget().getInstrInfo();
    static const DenseMap<unsigned, unsigned> replacements = findReplacements(instructions);
    bool hasChanged = false;
    for (MachineBasicBlock& block : function) {
      for (MachineInstr& move : block) {
        const unsigned replacement = move.isMoveReg() ? replacements.lookup(move.getOpcode()) : 0;
        if (!replacement) continue;
        move.setDesc(instructions.get(replacement));
        move.addOperand(MachineOperand(move.getOperand(1)));
        hasChanged = true;
      }
    }
    return hasChanged;
  }

  void getAnalysisUsage(AnalysisUsage& usage) const override {
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

 private:
  static inline char identity = 0;
};

}  // namespace

void protectMaskExtensions() {
  static const RegisterTargetPassConfigCallback registration(
      [](TargetMachine&, PassManagerBase&, TargetPassConfig* passes) {
        passes->insertPass(&FinalizeISelID, new MaskExtensions);
      });
}

}  // namespace hostwarp::compiler
