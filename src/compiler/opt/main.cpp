// hostwarp-opt: runs the back end's passes on kernel IR one at a time, and prints what they find.
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/analysis/address.h"
#include "compiler/back_end.h"
#include "compiler/codegen/target.h"
#include "compiler/codegen/vector_masks.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/llvm_passes.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"
#include "compiler/pipeline.h"
#include "compiler/widen/verify_defined.h"
#include "compiler/widen/widen.h"

namespace {

using namespace llvm;
using namespace hostwarp;
using namespace hostwarp::compiler;

enum class Print { Ir, Plan, Regions, Shapes, Addresses, Wide, Masks, Verdict };

cl::OptionCategory category("hostwarp-opt options");
cl::opt<std::string> input(cl::Positional, cl::desc("<kernel IR>"), cl::init("-"),
                           cl::cat(category));
cl::opt<std::string> kernelName("kernel", cl::desc("The kernel's name"), cl::init("kernel"),
                                cl::cat(category));
cl::list<std::string> passNames("run", cl::desc("Scalar passes to run, or all"), cl::CommaSeparated,
                                cl::cat(category));
cl::list<unsigned> block("block", cl::desc("The block's extents"), cl::CommaSeparated,
                         cl::cat(category));
cl::opt<unsigned> width("width", cl::desc("Threads per vector; 0 chooses"), cl::cat(category));
cl::opt<bool> overlap("overlap", cl::desc("Arrays may overlap"), cl::cat(category));
cl::opt<std::string> cpu("cpu", cl::desc("The processor"), cl::init("x86-64-v4"),
                         cl::cat(category));
cl::opt<Print> show(
    "show", cl::desc("What to print"), cl::cat(category),
    cl::values(clEnumValN(Print::Ir, "ir", "The scalar IR"),
               clEnumValN(Print::Plan, "plan", "The width and the engine"),
               clEnumValN(Print::Regions, "regions", "The IR cut at suspensions"),
               clEnumValN(Print::Shapes, "shapes", "Each value's shape, and where lanes wait"),
               clEnumValN(Print::Addresses, "addresses", "How each access is done"),
               clEnumValN(Print::Wide, "wide", "The vector IR"),
               clEnumValN(Print::Masks, "masks",
                          "The input, as vector IR, with masks held in vectors"),
               clEnumValN(Print::Verdict, "verdict",
                          "Whether the input, as vector IR, is defined in every lane")));

const ExitOnError orExit("hostwarp-opt: ");

void runPass(StringRef name, KernelIr& kernel) {
  bool isKnown = false;
  for (const compiler::Pass& pass : scalarPipeline()) {
    if (name != "all" && name != pass.name) continue;
    isKnown = true;
    pass.run(kernel);
    if (verifyFunction(kernel.function, &errs()))
      orExit(createStringError(pass.name + " made invalid IR"));
  }
  if (!isKnown) orExit(createStringError("there is no pass named " + name));
}

void printAddresses(const KernelPlan& plan) {
  for (const Region& region : plan.regions.list) {
    for (Instruction& instruction : instructions(*region.function)) {
      const Access access(instruction);
      if (!access) continue;
      const AddressPattern pattern = classifyAddress(access, *plan.divergence);
      outs() << instruction.getOpcodeName() << ' ' << *access.type << ": " << nameOf(pattern.kind)
             << ", stride " << pattern.stride << '\n';
    }
  }
}

void printPlanned(KernelIr& kernel) {
  orExit(checkSupported(kernel));
  const VectorUnit unit = orExit(compiler::Target::create(cpu)).vectorUnit();
  KernelPlan plan = planKernel(kernel, unit.bits);
  if (show == Print::Plan) {
    outs() << "width " << plan.geometry().width << ", row " << plan.geometry().row << ", "
           << plan.engine() << (kernel.needsSeparateArrays ? ", for separate arrays" : "")
           << (plan.sweepsRows ? ", sweeping rows" : "") << '\n';
  } else if (show == Print::Regions) {
    for (const Region& region : plan.regions.list) outs() << *region.function;
  } else if (show == Print::Shapes) {
    plan.divergence->print(outs(), plan.orders);
  } else if (show == Print::Addresses) {
    printAddresses(plan);
  } else {
    const Function& wide = widen(kernel, std::move(plan), unit);
    if (verifyFunction(wide, &errs())) orExit(createStringError("widening made invalid IR"));
    orExit(verifyDefined(wide));
    outs() << wide;
  }
}

}  // namespace

int main(int argc, char** argv) {
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv);
  LLVMContext context;
  SMDiagnostic problem;
  const std::unique_ptr<Module> module = parseIRFile(input, problem, context);
  if (!module) {
    problem.print(argv[0], errs());
    return 1;
  }
  Function* function = module->getFunction(kernelName);
  if (!function) orExit(createStringError("there is no kernel named " + kernelName));
  module->setDataLayout(kKernelDataLayout);
  describePrimitives(*module);

  const auto extent = [&](size_t axis) {
    return axis < block.size() ? block[axis] : unsigned{!block.empty()};
  };
  KernelIr kernel{
      *function,
      {.block = {extent(0), extent(1), extent(2)}, .arraysMayOverlap = overlap, .width = width}};
  for (const std::string& name : passNames) runPass(name, kernel);
  if (show == Print::Masks) {
    holdMasksInVectors(*function, orExit(compiler::Target::create(cpu)).vectorUnit().bits);
    removeDeadCode(*function);
  }
  if (show == Print::Verdict) {
    orExit(verifyDefined(*function));
    outs() << "defined\n";
  } else if (show == Print::Ir || show == Print::Masks) {
    outs() << *function;
  } else {
    printPlanned(kernel);
  }
}
