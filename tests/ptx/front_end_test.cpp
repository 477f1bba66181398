// The shape of the IR, and the errors. What instructions compute is tested by tests/conformance.
#include "compiler/ptx/front_end.h"

#include <gtest/gtest.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/back_end.h"
#include "compiler/device/library.h"
#include "compiler/ir/conventions.h"
#include "compiler/ptx/inline_ptx.h"
#include "ptx/forms.h"
#include "ptx/module.h"

namespace hostwarp::compiler {
namespace {

const std::string kHeader = ".version 8.7\n.target sm_90\n.address_size 64\n";

// The body is on line 5.
std::string kernelWith(const std::string& body) {
  return kHeader +
         ".entry k(.param .u64 a) { .reg .pred p; .reg .b32 r<4>; .reg .f32 f<4>; .reg .b64 d<4>;"
         "ld.param.b64 d0, [a]; ld.b32 r0, [d0]; ld.b32 r1, [d0+4]; ld.f32 f0, [d0+8]; ld.f32 f1, "
         "[d0+12];\n" +
         body + "\n}\n";
}

std::string printed(const llvm::Module& module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  EXPECT_FALSE(llvm::verifyModule(module, &stream)) << text;
  stream << module;
  return text;
}

class FrontEnd : public testing::Test {
 protected:
  // Returns the IR, or else the error.
  std::string lower(const std::vector<std::string>& texts, const char* kernel = "k",
                    const PtxOptions& options = {}) {
    std::vector<ptx::ParsedModule> units;
    llvm::SmallVector<const ptx::ParsedModule*> pointers;
    units.reserve(texts.size());
    for (const std::string& text : texts)
      pointers.push_back(&units.emplace_back(ptx::indexModule(text)));
    auto result = lowerPtxKernel(context_, pointers, kernel, options);
    if (!result) return llvm::toString(result.takeError());
    module_ = std::move(*result);
    return printed(*module_);
  }
  std::string lowerBody(const std::string& body) { return lower({kernelWith(body)}); }

  // What it takes to compute and store r2, f2 or d2, without the store.
  std::string operationsFor(const std::string& body, const std::string& store) {
    lowerBody(body + store);
    llvm::SmallVector<const llvm::Value*> work;
    for (const llvm::Instruction& each : llvm::instructions(*module_->getFunction("k")))
      if (llvm::isa<llvm::StoreInst>(each)) work = {each.getOperand(0)};
    llvm::SmallPtrSet<const llvm::Value*, 8> needed;
    while (!work.empty()) {
      const auto* each = llvm::dyn_cast<llvm::Instruction>(work.pop_back_val());
      if (each && !llvm::isa<llvm::LoadInst>(each) && needed.insert(each).second)
        work.append(each->value_op_begin(), each->value_op_end());
    }
    std::string names;
    for (const llvm::Instruction& each : llvm::instructions(*module_->getFunction("k"))) {
      if (!needed.contains(&each)) continue;
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&each);
      names += names.empty() ? "" : " ";
      names += call ? call->getCalledFunction()->getName() : each.getOpcodeName();
    }
    return names;
  }
  std::string integerOperations(const std::string& body) {
    return operationsFor(body, "st.b32 [d0], r2;");
  }
  std::string floatOperations(const std::string& body) {
    return operationsFor(body, "st.f32 [d0], f2;");
  }

  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
};

bool contains(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

TEST_F(FrontEnd, HotInstructionsNeedNoGuards) {
  EXPECT_EQ(integerOperations("shl.b32 r2, r0, 3;"), "shl");
  EXPECT_EQ(integerOperations("and.b32 r1, r1, 31; shr.u32 r2, r0, r1;"), "and lshr");
  EXPECT_EQ(integerOperations("mov.b32 r3, 4; bra next; next: shr.s32 r2, r0, r3;"), "ashr");
  EXPECT_EQ(integerOperations("div.s32 r2, r0, 7;"), "sdiv");
  EXPECT_EQ(integerOperations("bfe.u32 r2, r0, 4, 8;"), "lshr and");
  EXPECT_EQ(integerOperations("mad.lo.s32 r2, r0, r1, r1;"), "mul add");
  EXPECT_EQ(integerOperations("setp.lt.s32 p, r0, 5; @p add.s32 r1, r1, 1; mov.b32 r2, r1;"),
            "icmp add select");
  EXPECT_EQ(integerOperations("shfl.sync.bfly.b32 r2, r0, 4, 31, -1;"),
            "__hw_lane xor __hw_shuffle");
  EXPECT_EQ(operationsFor("mul.wide.s32 d2, r0, 4;", "st.b64 [d0], d2;"), "sext mul");
  EXPECT_EQ(floatOperations("max.f32 f2, f0, f1;"), "llvm.maximumnum.f32");
  EXPECT_EQ(floatOperations("cvt.sat.f32.f32 f3, f0; fma.rm.f32 f2, f3, 252.0, 12582913.0;"),
            "fcmp select fcmp select __ptx_fma_small_product_f32");
}

TEST_F(FrontEnd, OnlyUnroundedArithmeticMayContract) {
  EXPECT_EQ(floatOperations("mul.f32 f2, f0, f1; add.f32 f2, f2, f1;"), "llvm.fma.f32");
  EXPECT_EQ(floatOperations("mul.rn.f32 f2, f0, f1; add.f32 f2, f2, f1;"), "fmul fadd");
  EXPECT_EQ(floatOperations("mul.f32 f2, f0, f1; add.rn.f32 f2, f2, f1;"), "fmul fadd");
}

TEST_F(FrontEnd, ConstantsFoldToTheGpusNaN) {
  EXPECT_TRUE(contains(lowerBody("div.rn.f32 f2, 0.0, 0.0; st.f32 [d0], f2;"),
                       "store float 0x7FFFFFFFE0000000"));
}

TEST_F(FrontEnd, RegistersThatStayInOneBlockNeedNoMemory) {
  EXPECT_FALSE(
      contains(lowerBody("add.s32 r2, r0, r1; add.s32 r2, r2, 1; st.b32 [d0], r2;"), "alloca"));
  EXPECT_TRUE(contains(lowerBody("again: add.s32 r0, r0, 1; bra again;"), "alloca"));
}

TEST_F(FrontEnd, AKnownGuardKeepsRegistersKnown) {
  EXPECT_EQ(integerOperations("mov.b32 r2, 0; neg.s32 r2, r0; mov.pred p, 1; @p st.b32 [d0], r1;"),
            "sub");
}

TEST_F(FrontEnd, FailsByNameAndLine) {
  EXPECT_EQ(
      lowerBody("tcgen05.fence::before_thread_sync;"),
      "PTX line 5: 'tcgen05.fence::before_thread_sync' cannot run: the tensor cores of sm_100 "
      "are not supported");
  EXPECT_EQ(lowerBody("add.s32 r0, r1;"), "PTX line 5: in 'add.s32', an operand is missing");
  EXPECT_EQ(lowerBody("neg.s32 r0, r1, r1;"),
            "PTX line 5: in 'neg.s32', there are too many operands");
  EXPECT_EQ(lowerBody("neg.s64 d0, r1;"),
            "PTX line 5: operand 2 of 'neg.s64' cannot be a register of type .b32");
  EXPECT_EQ(lowerBody("neg.s32 r0, p;"), "PTX line 5: in 'neg.s32', 'p' is a predicate");
  EXPECT_EQ(lowerBody("neg.s32 r0, r9;"), "PTX line 5: in 'neg.s32', 'r9' is not declared");
  EXPECT_EQ(lowerBody("ld.v2.b32 {r0}, [d0];"),
            "PTX line 5: in 'ld.v2.b32', expected a vector of 2");
  EXPECT_EQ(lowerBody("bra r0;"), "PTX line 5: in 'bra', 'r0' is not a label");
  EXPECT_EQ(lower({kHeader + ".extern .func gone();\n.entry k() { call gone; }"}),
            "PTX line 5: the function 'gone' is not defined");
  EXPECT_EQ(lower({kernelWith("")}, "other"), "there is no kernel 'other'");
}

TEST_F(FrontEnd, LowersOnlyWhatTheKernelReaches) {
  const std::string text = kHeader + R"(
    .func broken() { frobnicate; }
    .func (.param .b32 r) fits() { ret; }
    .func (.param .b32 r) neverAddressed() { frobnicate; }
    .global .u64 table[2] = {broken, fits};
    .entry k() { .reg .b64 f; .reg .b32 r; ld.b64 f, [table+8];
                 shape: .callprototype (.param .b32 _) _ (); call (r), f, (), shape; })";
  EXPECT_TRUE(contains(lower({text}), "define internal i32 @fits()"));
  EXPECT_TRUE(module_->getFunction("fits")->hasFnAttribute("hw-indirect"));
  EXPECT_EQ(module_->size(), 2U);
}

TEST_F(FrontEnd, LinksUnits) {
  const std::string mine = ".global .u32 mine; ";
  const std::string store = "{ st.global.u32 [mine], 1; }";
  lower({kHeader + mine +
             ".weak .func f() { frobnicate; } .entry k() { call f; st.global.u32 [mine], 0; }",
         kHeader + mine + ".func local()" + store + ".visible .func f() { call local; }"});
  ASSERT_TRUE(module_);
  EXPECT_TRUE(module_->getNamedGlobal("mine") && module_->getNamedGlobal("mine.1"));
  EXPECT_FALSE(module_->getFunction("local.1")->isDeclaration());
}

TEST_F(FrontEnd, ReadsEverySpecialRegister) {
  for (const auto& [entry, since] : ptx::specialRegisters()) {
    std::string name(entry);
    if (name == "%pm" || name == "%envreg" || name.ends_with('_')) name += "1";
    const std::string move = name == "%is_explicit_cluster" ? "mov.pred p, " : "mov.b32 r0, ";
    EXPECT_NE(contains(lowerBody(move + name + ";"), "define"),
              contains(lowerBody(move + name + ".z;"), "define"))
        << name;
  }
}

TEST_F(FrontEnd, AttachesLocationsOnlyWhenAsked) {
  const std::string text = kernelWith(R"(st.b32 [d0], 1;
    .loc 1 20 3
    .loc 2 7 9, function_name name, inlined_at 1 20 3
    st.b32 [d0], 2;)") + R"(.file 1 "caf\303\251.cu" .file 2 "inner.h")";
  EXPECT_FALSE(contains(lower({text}), "!dbg"));
  lower({text}, "k", {.debugLocations = true});
  std::vector<std::string> places;
  for (const llvm::Instruction& each : llvm::instructions(*module_->getFunction("k")))
    if (llvm::isa<llvm::StoreInst>(each))
      for (const llvm::DILocation* at = each.getDebugLoc(); at; at = at->getInlinedAt())
        places.push_back(at->getFilename().str() + ":" + std::to_string(at->getLine()));
  EXPECT_EQ(places, (std::vector<std::string>{"<ptx>:5", "inner.h:7", "caf\xc3\xa9.cu:20"}));
}

class Inline : public FrontEnd {
 protected:
  void SetUp() override {
    llvm::SMDiagnostic error;
    module_ = llvm::parseAssemblyString(R"(
      declare ptr @malloc(i64)
      define i32 @f(i32 %x, ptr %p) { %m = call ptr @malloc(i64 4)
                                      ret i32 0 })",
                                        error, context_);
    module_->setDataLayout(kKernelDataLayout);
    function_ = module_->getFunction("f");
    result_ = function_->back().getTerminator();
    builder_.SetInsertPoint(result_);
    inline_.emplace(*function_);
  }

  // Makes the function return the statement's one output. Returns the IR, or else the error.
  std::string run(llvm::StringRef text, llvm::ArrayRef<llvm::Value*> inputs) {
    auto outputs = inline_->lower(builder_, text, builder_.getInt32Ty(), inputs);
    if (!outputs) return llvm::toString(outputs.takeError());
    EXPECT_EQ(&*builder_.GetInsertPoint(), result_);
    result_->setOperand(0, outputs->front());
    return printed(*module_);
  }

  llvm::Function* function_ = nullptr;
  llvm::Instruction* result_ = nullptr;
  llvm::IRBuilder<> builder_{context_};
  std::optional<InlinePtx> inline_;
};

TEST_F(Inline, TakesConstantsAsLiterals) {
  EXPECT_TRUE(contains(run("lop3.b32 $0, 12, 10, 0, ${1};", builder_.getInt32(0xc0)), "ret i32 8"));
  EXPECT_TRUE(contains(run("ld.u32 $0, [$1+$2];", {function_->getArg(1), builder_.getInt32(-4)}),
                       "i64 -4"));
}

TEST_F(Inline, SplitsTheBlockForBranches) {
  run("{ .reg .pred p; mov.b32 $0, $1; $$L: shr.u32 $0, $0, 1; setp.gt.u32 p, $0, 9; @p bra $$L; }",
      function_->getArg(0));
  EXPECT_EQ(function_->size(), 4U);
}

TEST_F(Inline, SharesRegistersAndTheCarryBetweenStatements) {
  run("{ .reg .b32 kept; add.cc.u32 kept, $1, 5; mov.b32 $0, 0;", function_->getArg(0));
  const std::string text = run("addc.u32 $0, kept, 0; }", {});
  EXPECT_TRUE(contains(text, "load i1") && contains(text, "load i32")) << text;
  EXPECT_EQ(run("mov.b32 $0, kept;", {}),
            "inline PTX 'mov.b32 $0, kept;', line 1: in 'mov.b32', 'kept' is not declared");
}

TEST_F(Inline, OperandsOutliveTheScopeThatTheirStatementCloses) {
  run("mov.b32 $0, 1; {", {});
  EXPECT_TRUE(contains(run("} mov.b32 $0, 2;", {}), "ret i32 2"));
}

TEST_F(Inline, LibraryTakesPointersForAddresses) {
  linkDeviceLibrary(*module_);
  EXPECT_TRUE(contains(printed(*module_), "define internal ptr @malloc(i64"));
}

}  // namespace
}  // namespace hostwarp::compiler
