#include <gtest/gtest.h>

#include <random>

#include "ptx/body.h"
#include "ptx/forms.h"
#include "ptx/module.h"

namespace hostwarp::ptx {
namespace {

using Bytes = std::vector<uint8_t>;

const std::string kHeader = ".version 8.7\n.target sm_90a\n.address_size 64\n";

const std::string kSample = kHeader + R"(.file 1 "a{b.cu", 17, 4
.extern .func (.param .b32 r) outside(.param .b64 a);
.func (.param .b32 r) helper(.param .b32 a);
.visible .global .attribute(.managed) .align 8 .s16 partial[6] = {-2, 3};
.const .f32 scale = 0.25, other[] = {0f40490FDB, 1.0 / 4};
.global .u64 table[2] = {helper, generic(partial) + 4};
.global .u8 packed[2] = {0xFF00(generic(scale)), 0xFF00(0x1234)};
.extern .shared .align 16 .b8 dynamic[];
.func (.param .b32 r) helper(.param .b32 a) { /* } */ ret; }  // }
.visible .entry kernel(.param .u8 a, .param .u64 .ptr.global.align 128 b, .param .align 16 .b8 c[20])
.maxntid 64, 2 .reqnctapercluster 2 .explicitcluster
{
  .reg .b64 %rd<3>, scale;
  .shared .u32 tile[32];
  .local .b8 depot[24];
  .const .u32 inner = 7;
  .pragma "nounroll }";
  mov.u64 scale, dynamic;
  mov.u64 %rd2, helper;
  { .param .b32 r; .param .b64 a; call (r), outside, (a); }
  shape: .callprototype _ ();
  call %rd2, (), shape;
}
.section .debug_info { .b8 1, 2 }
)";

std::string errorOf(const std::string& text) {
  try {
    checkSyntax(indexModule(text));
  } catch (const PtxError& error) {
    return error.what();
  }
  return "";
}

std::string errorOfBody(const std::string& body) {
  return errorOf(kHeader + ".entry k() {\n.reg .b32 %r<2>;\n" + body + "\n}");
}

std::string errorFor(const std::string& version, const std::string& target, const std::string& body,
                     const std::string& directives = "") {
  return errorOf(".version " + version + "\n.target " + target + "\n.entry k() " + directives +
                 " { .reg .pred p; .reg .b32 r; .reg .b64 d; " + body + " }");
}

TEST(Dialect, AnInstructionNeedsItsTargetAndVersion) {
  // As ptxas has them: the statement, the last target and version without it, and the first with.
  const std::array<std::string, 5> rows[] = {
      {"redux.sync.add.u32 r, r, -1;", "sm_75", "", "sm_80", "7.0"},
      {"ld.global.L2::256B.b32 r, [d];", "sm_75", "7.3", "sm_80", "7.4"},
      {"min.xorsign.abs.f32 r, r, r;", "sm_80", "7.1", "sm_86", "7.2"},
      {"atom.cluster.add.u32 r, [d], r;", "sm_89", "", "sm_90", "7.8"},
      {"mbarrier.arrive.shared.b64 d, [r], r;", "sm_89", "", "sm_90", "7.8"},
      {"mov.u32 r, %aggr_smem_size;", "sm_89", "8.0", "sm_90", "8.1"},
      {"setmaxnreg.dec.sync.aligned.u32 24;", "sm_90", "", "sm_90a", "8.0"},
      {"max.f32 r, r, r, r;", "sm_90a", "8.7", "sm_120", "8.8"},
      {"ld.global.v4.b64 {d, d, d, d}, [d];", "sm_90", "8.7", "sm_120", "8.8"}};
  for (const auto& [statement, earlyTarget, earlyVersion, target, version] : rows) {
    SCOPED_TRACE(statement);
    EXPECT_EQ(errorFor(version, target, statement), "");
    EXPECT_NE(errorFor("9.0", earlyTarget, statement).find("' needs "), std::string::npos);
    if (earlyVersion.empty()) continue;
    EXPECT_NE(errorFor(earlyVersion, target, statement).find("needs .version " + version),
              std::string::npos);
  }
}

TEST(Dialect, OldSpellingsEndWhereTheAssemblerEndsThem) {
  EXPECT_EQ(errorFor("6.3", "sm_70", "shfl.up.b32 r, r, 1, 0;"), "");
  EXPECT_EQ(errorFor("9.0", "sm_62", "shfl.up.b32 r, r, 1, 0;"), "");
  EXPECT_EQ(errorFor("6.4", "sm_70", "shfl.up.b32 r, r, 1, 0;"),
            "line 3: 'shfl.up.b32' needs .sync for sm_70 and later");
  EXPECT_TRUE(findForm("mad.f32", 1, {{20}, 31}));
  EXPECT_FALSE(findForm("mad.f32", 1, {{20}, 32}));
  EXPECT_FALSE(findForm("div.f32", 1, {{10}, 14}));
}

TEST(Dialect, TargetsAndDirectivesHaveTheirBeginningsToo) {
  EXPECT_EQ(errorFor("7.0", "sm_90", ""),
            "line 1: 'sm_90' needs .version 7.8 or later, but this is 7.0");
  EXPECT_EQ(errorFor("8.0", "sm_89", "", ".reqnctapercluster 2"),
            "line 3: '.reqnctapercluster' needs sm_90 or later, but the target is sm_89");
  EXPECT_EQ(errorFor("9.0", "sm_90", "", ".blocksareclusters .reqntid 32"),
            "line 3: .blocksareclusters needs .reqntid and .reqnctapercluster");
  EXPECT_EQ(errorOf(kHeader + ".global .attribute(.unified(1, 2)) .u32 x;"),
            "line 4: the attribute .unified is not supported");
}

std::string errorOfForm(std::string_view mnemonic) {
  try {
    decodeForm(mnemonic, 7);
  } catch (const PtxError& error) {
    return error.what();
  }
  return "";
}

TEST(Index, ReadsTheHeader) {
  const ParsedModule module = indexModule(kSample);
  EXPECT_EQ(module.dialect.version, 87U);
  EXPECT_EQ(module.dialect.target.text(), "90a");
  EXPECT_EQ(module.files.at(1), "a{b.cu");
}

TEST(Index, ReadsVariables) {
  const ParsedModule module = indexModule(kSample);
  const ParsedVariable& partial = *module.findVariable("partial");
  EXPECT_TRUE(partial.isManaged);
  EXPECT_EQ(partial.linkage, LinkDirective::Visible);
  EXPECT_EQ(partial.bytes, 12U);
  EXPECT_EQ(partial.alignment, 8U);
  EXPECT_EQ(partial.initial, (Bytes{0xfe, 0xff, 3, 0}));
  EXPECT_EQ(module.findVariable("other")->bytes, 8U);
  EXPECT_EQ(module.findVariable("other")->initial,
            (Bytes{0xdb, 0x0f, 0x49, 0x40, 0, 0, 0x80, 0x3e}));
  EXPECT_EQ(module.findVariable("dynamic")->bytes, 0U);
}

TEST(Index, ReadsRelocations) {
  const ParsedModule module = indexModule(kSample);
  const AddressInitializer& whole = module.findVariable("table")->relocations.at(1);
  EXPECT_EQ(std::tuple(whole.offset, whole.symbol, whole.addend, whole.bytes),
            std::tuple(8, "partial", 4, 8));
  const ParsedVariable& packed = *module.findVariable("packed");
  EXPECT_EQ(std::tuple(packed.relocations.at(0).firstByte, packed.relocations.at(0).bytes),
            std::tuple(1, 1));
  EXPECT_EQ(packed.initial, (Bytes{0, 0x12}));
}

TEST(Index, LaysOutParametersAndReadsDirectives) {
  const ParsedModule module = indexModule(kSample);
  const ParsedFunction& kernel = *module.findFunction("kernel");
  EXPECT_EQ(kernel.parameters.at(1).offset, 8U);
  EXPECT_EQ(kernel.parameters.at(2).offset, 16U);
  EXPECT_EQ(kernel.parameterBytes, 36U);
  EXPECT_EQ(kernel.directives.maxThreads, (Dimensions{64, 2, 1}));
  EXPECT_EQ(kernel.directives.requiredCluster, (Dimensions{2, 1, 1}));
  EXPECT_TRUE(kernel.directives.explicitCluster);
  EXPECT_EQ(kernel.bodyLine, 15U);
  EXPECT_EQ(module.findFunction("helper")->body, "{ /* } */ ret; }");
  EXPECT_FALSE(module.findFunction("outside")->isDefined());
}

TEST(Uses, FollowScopes) {
  const ParsedModule module = indexModule(kSample);
  const Uses uses = findUses(module, *module.findFunction("kernel"));
  ASSERT_EQ(uses.variables.size(), 2U);  // A register hides `scale`.
  EXPECT_EQ(uses.variables[0]->initial, (Bytes{7, 0, 0, 0}));
  EXPECT_EQ(uses.variables[1]->name, "dynamic");
  EXPECT_EQ(uses.called, std::vector{module.findFunction("outside")});
  EXPECT_EQ(uses.addressed, std::vector{module.findFunction("helper")});
  EXPECT_EQ(uses.ownShared.at(0).bytes, 128U);
  EXPECT_EQ(uses.localBytes, 24U);
  EXPECT_TRUE(uses.callsIndirectly);
}

TEST(Errors, NameLineAndCause) {
  EXPECT_EQ(errorOf(kSample), "");
  EXPECT_EQ(errorOf("hello"), "line 1: expected '.version', found 'hello'");
  EXPECT_EQ(errorOf(kHeader + ".global .u32 a, a;"), "line 4: 'a' is defined twice");
  EXPECT_EQ(errorOf(kHeader + ".global .u8 a[1] = {1, 2};"),
            "line 4: 'a' has more initial values than elements");
  EXPECT_EQ(errorOf(kHeader + ".global .u64 a = b;"), "line 4: 'b' is not declared");
  EXPECT_EQ(errorOf(kHeader + "\n.entry k() { ret;"), "line 5: this '{' is never closed");
  EXPECT_EQ(errorOf(kHeader + "// caf\xc3\xa9"), "line 4: PTX must be ASCII, even in comments");
  EXPECT_EQ(errorOfBody("mov.b32 %r1 %r0;"), "line 6: expected ';', found '%r0'");
  EXPECT_EQ(errorOfBody("mov.b32 %r2, 0;"), "line 6: '%r2' is not declared");
  EXPECT_EQ(errorOfBody("mov.b32 %r1, 09;"), "line 6: '09' is not a valid number");
  EXPECT_EQ(errorOfBody("mov.b32 %r1, 1 / 0;"), "line 6: a constant is divided by zero");
  EXPECT_EQ(errorOfBody("{ inner: ret; } bra inner;"), "line 6: 'inner' is not declared");
  EXPECT_EQ(errorOfBody("a: a: ret;"), "line 6: the label 'a' is defined twice");
  EXPECT_EQ(errorOfBody("bar.nonsense 0;"),
            "line 6: 'bar.nonsense' has the unknown modifier '.nonsense'");
}

TEST(Errors, CountLinesTheSameWithCarriageReturns) {
  std::string text;
  for (const char c : kSample + "oops") text += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_EQ(errorOf(text), errorOf(kSample + "oops"));
  EXPECT_TRUE(errorOf(text).starts_with("line 28:"));
}

TEST(Errors, SpareAModuleForWhatOnlyAKernelLacks) {
  EXPECT_EQ(errorOfBody("tcgen05.fence::before_thread_sync;"), "");
  EXPECT_EQ(errorOf(".version 8.7 .target sm_120 .entry k() { future.thing; }"), "");
}

TEST(Limits, RefuseDeepNestingAndHugeSizes) {
  const auto nested = [](char open, char close, size_t depth, const std::string& middle) {
    return std::string(depth, open) + middle + std::string(depth, close);
  };
  EXPECT_EQ(errorOfBody(nested('{', '}', kMaxScopeNesting - 1, "ret;")), "");
  EXPECT_EQ(errorOfBody(nested('{', '}', 100000, "ret;")), "line 6: braces nest deeper than 2000");
  EXPECT_EQ(errorOfBody("mov.b32 %r1, " + nested('(', ')', 100000, "1") + ";"),
            "line 6: brackets nest deeper than 200");
  EXPECT_EQ(errorOf(kHeader + ".global .u64 a[0x100000000][0x100000000];"),
            "line 4: the size of 'a' is not valid");
  EXPECT_EQ(errorOfBody(".reg .b32 many<4000000000>; mov.b32 many3999999999, 0;"), "");
}

TEST(Forms, TakeModifiersInAnyOrderButNotTypes) {
  EXPECT_EQ(decodeForm("atom.add.relaxed.gpu.global.u32", 1).row,
            decodeForm("atom .relaxed /* c */ .gpu.global.add.u32", 1).row);
  EXPECT_EQ(decodeForm("cvt.rn.f16.f32", 1).types, (std::vector{Type::F16, Type::F32}));
  EXPECT_NE(errorOfForm("cvt.rn.f32.f16"), "");
  EXPECT_NE(errorOfForm("cp.async.ca.global.shared"), "");
}

TEST(Forms, NeverIgnoreAWord) {
  EXPECT_EQ(errorOfForm("frob.u32"), "line 7: 'frob.u32' is not an instruction that we know");
  EXPECT_EQ(errorOfForm("popc.ftz.b32"), "line 7: 'popc.ftz.b32' has the unknown modifier '.ftz'");
  EXPECT_EQ(errorOfForm("add.rn.rz.f32"),
            "line 7: 'add.rn.rz.f32' lacks a modifier, or has some that do not go together");
  EXPECT_EQ(errorOfForm("multimem.st.b32"),
            "line 7: 'multimem.st.b32' cannot run: multicast objects are not supported");
}

// Bodies are skipped in steps of 16 bytes, so each shift puts the tricky parts somewhere else.
TEST(Property, BodiesEndAtTheSameBraceAtAnyOffset) {
  for (size_t shift = 0; shift < 40; ++shift) {
    const std::string pad(shift, ' ');
    const std::string body =
        "{" + pad + "//}\n.pragma \"}\";" + pad + "{.global .u8 v;}/*{*/" + pad + "}";
    const std::string text = kHeader + ".entry k()" + body + ".entry last() {}";
    const ParsedModule module = indexModule(text);
    EXPECT_EQ(module.findFunction("k")->body, body);
    EXPECT_EQ(module.variables.size(), 1U);
    EXPECT_EQ(module.findFunction("last")->line, 5U);
  }
}

TEST(Property, DamagedTextIsAcceptedOrBlamedOnOneOfItsLines) {
  std::mt19937 random(1);
  size_t refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text = kSample;
    text.replace(random() % text.size(), random() % 4,
                 kSample.substr(random() % text.size(), random() % 4));
    if (round % 4 == 0) text.resize(random() % text.size());
    try {
      checkSyntax(indexModule(text));
    } catch (const PtxError& error) {
      ++refused;
      ASSERT_GE(error.line(), 1U);
      ASSERT_LE(error.line(), 1 + std::count(text.begin(), text.end(), '\n')) << text;
    }
  }
  EXPECT_GT(refused, 1000U);
}

}  // namespace
}  // namespace hostwarp::ptx
