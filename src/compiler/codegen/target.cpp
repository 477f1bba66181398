#include "compiler/codegen/target.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/codegen/pieces.h"
#include "compiler/codegen/vector_masks.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/llvm_passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// In instructions.
constexpr size_t kLongestBlock = 5000;
constexpr size_t kLongestQuickBlock = 300;
constexpr size_t kPieceSize = 1500;

// Stores the size of the native stack frame in a global. Only code generation knows the size, and
// it reports it before the globals are emitted.
class FrameRecorder final : public DiagnosticHandler {
 public:
  explicit FrameRecorder(GlobalVariable& bytes) : bytes_(bytes) {}

  bool handleDiagnostics(const DiagnosticInfo& diagnostic) override {
    const auto* frame = dyn_cast<DiagnosticInfoStackSize>(&diagnostic);
    if (!frame) return false;
    total_ += frame->getStackSize();
    bytes_.setInitializer(ConstantInt::get(bytes_.getValueType(), total_));
    return true;
  }

 private:
  GlobalVariable& bytes_;
  uint64_t total_ = 0;  // Of the kernel and its pieces.
};

// Optimised code folds a negation into the add or fma, which keeps a NaN's sign, as the GPU does.
// FastISel would flip the sign bit, so it is given a multiplication by -1 instead.
void keepSignsOfNaNs(Function& function) {
  using namespace PatternMatch;
  for (Instruction* sum : instructionsOf(function)) {
    const bool subtracts = sum->getOpcode() == Instruction::FSub;
    const bool adds =
        sum->getOpcode() == Instruction::FAdd || match(sum, m_Intrinsic<Intrinsic::fma>());
    if (!sum->getType()->isDoubleTy() || (!adds && !subtracts)) continue;
    for (Use& operand : drop_begin(sum->operands(), subtracts)) {
      if (Value* negated = nullptr; match(operand.get(), m_FNeg(m_Value(negated)))) {
        operand = BinaryOperator::CreateFMul(negated, ConstantFP::get(sum->getType(), -1), "",
                                             sum->getIterator());
      }
    }
  }
}

}  // namespace

Expected<Target> Target::create(const std::string& cpu) {
  Expected<std::unique_ptr<TargetMachine>> machine = createMachine(cpu);
  if (!machine) return machine.takeError();
  Target target;
  target.machine_ = std::move(*machine);
  target.vectorUnit_ = vectorUnitOf(*target.machine_);
  return target;
}

SmallVector<char, 0> Target::compile(Function& function, Effort effort) const {
  const bool hurries = effort == Effort::Quick;
  Module& module = *function.getParent();
  module.setTargetTriple(machine_->getTargetTriple());
  module.setDataLayout(machine_->createDataLayout());
  const std::string bits = std::to_string(vectorUnit_.bits);
  function.addFnAttr("prefer-vector-width", bits);
  function.addFnAttr("min-legal-vector-width", bits);
  if (!function.hasOptNone()) {
    if (hurries) {
      tidyWide(function);
      keepSignsOfNaNs(function);
    } else {
      optimizeWide(function, *machine_);
    }
  }
  if (!vectorUnit_.hasMaskRegisters) {
    EliminateUnreachableBlocks(function);
    holdMasksInVectors(function, vectorUnit_.bits);
    removeDeadCode(function);
  }

  function.addFnAttr("warn-stack-size", "0");
  if (effort == Effort::InPieces) {
    EliminateUnreachableBlocks(function);
    outlinePieces(function, kPieceSize);
  } else if (!function.hasOptNone()) {
    cutLongBlocks(function, hurries ? kLongestQuickBlock : kLongestBlock);
  }
  module.getContext().setDiagnosticHandler(
      std::make_unique<FrameRecorder>(*module.getNamedGlobal(kNativeFrameVariable)));
  if (hurries) machine_->setOptLevel(CodeGenOptLevel::None);
  SmallVector<char, 0> object;
  raw_svector_ostream stream(object);
  legacy::PassManager passes;
  machine_->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile);
  passes.run(module);
  return object;
}

}  // namespace hostwarp::compiler
