#include <gtest/gtest.h>

#include "images.h"

namespace hostwarp::image {
namespace {

std::shared_ptr<const Program> link(std::initializer_list<std::string> bodies) {
  Units units;
  for (const std::string& body : bodies) units.push_back(readUnits(ptx(body)).at(0));
  return open(linkImage(units).data());
}

TEST(Program, DescribesAKernel) {
  const auto program = openBytes(ptx(R"(
    .shared .align 16 .b8 tile[100];
    .shared .align 4 .b8 unused[1000];
    .extern .shared .align 16 .b8 dynamic[];
    .func helper() { .local .b8 scratch[24]; .reg .b32 %a; mov.u32 %a, tile; ret; }
    .visible .entry k(.param .u8 flag, .param .u64 data, .param .align 16 .b8 pair[32])
        .maxntid 16, 8 .explicitcluster .reqnctapercluster 2, 1, 1 {
      .shared .b8 own[3];
      .local .b8 frame[8];
      .reg .b32 %a;
      mov.u32 %a, dynamic;
      call helper;
      ret;
    })"));
  const KernelDescription& kernel = *program->kernel("k");
  ASSERT_EQ(kernel.parameters.size(), 3U);
  EXPECT_EQ(kernel.parameters[1].offset, 8U);
  EXPECT_EQ(kernel.parameters[2].size, 32U);
  EXPECT_EQ(kernel.parameterBytes, 48U);
  EXPECT_EQ(kernel.sharedBytes, 116U);
  EXPECT_EQ(kernel.localBytes, 32U);
  EXPECT_EQ(kernel.bounds.maxThreads, 128U);
  EXPECT_EQ(kernel.bounds.requiredCluster, (abi::Dim3{2, 1, 1}));
  EXPECT_TRUE(kernel.bounds.explicitCluster);
  EXPECT_EQ(program->kernel("helper"), nullptr);
  EXPECT_TRUE(program->variables().empty());
}

TEST(Program, DescribesVariables) {
  const auto program = openBytes(ptx(R"(
    .const .align 8 .u16 steps[4] = {1, 2};
    .global .attribute(.managed) .u64 pointers[2] = {0, generic(steps) + 2};)"));
  const Variable &steps = program->variables().at(0), &pointers = program->variables().at(1);
  EXPECT_EQ(steps.space, Space::Constant);
  EXPECT_EQ(steps.size, 8U);
  EXPECT_EQ(steps.alignment, 8U);
  EXPECT_EQ(steps.initialBytes.substr(0, 4), std::string("\1\0\2\0", 4));
  EXPECT_TRUE(pointers.managed);
  const Relocation& relocation = pointers.relocations.at(0);
  EXPECT_EQ(std::tuple(relocation.offset, relocation.symbol, relocation.addend),
            std::tuple(8U, "steps", 2));
}

TEST(Program, TheSameTextOpensAsTheSameProgram) {
  const std::string text = ptx(".entry k() { ret; }");
  const auto program = openBytes(text);
  EXPECT_EQ(open(std::string(text).c_str()), program);
  EXPECT_NE(openBytes(ptx(".entry k() { exit; }"))->hash(), program->hash());
}

TEST(Program, LargeProgramsAreNotKeptForLong) {
  const std::string padding(size_t{40} << 20, ' ');
  const std::weak_ptr first = openBytes(ptx(padding + ".entry first() { ret; }"));
  EXPECT_FALSE(first.expired());
  openBytes(ptx(padding + ".entry second() { ret; }"));
  EXPECT_TRUE(first.expired());
}

TEST(Program, BadTextHasItsOwnProblem) {
  EXPECT_EQ(problemOpening(""), ImageProblem::InvalidImage);
  EXPECT_EQ(problemOpening("no program at all"), ImageProblem::InvalidImage);
  EXPECT_EQ(problemOpening(ptx(".entry k() { add.u32 ,; }")), ImageProblem::InvalidPtx);
  EXPECT_EQ(problemOpening(ptx("", 100)), ImageProblem::InvalidPtx);
  EXPECT_EQ(problemOpening(".version 99.0\n.target sm_90"), ImageProblem::UnsupportedPtxVersion);
  EXPECT_EQ(problemOf([] { readFile("/"); }), ImageProblem::FileNotFound);
}

TEST(Linking, FileLocalNamesStayApart) {
  const std::string unit = ".global .u32 count; .global .u64 where = count;";
  const auto program = link({unit, unit + ".entry hidden() { ret; }"});
  const std::vector<Variable>& variables = program->variables();
  ASSERT_EQ(variables.size(), 4U);
  EXPECT_NE(variables[0].name, variables[2].name);
  EXPECT_EQ(variables[1].relocations.at(0).symbol, variables[0].name);
  EXPECT_EQ(variables[3].relocations.at(0).symbol, variables[2].name);
  EXPECT_NE(program->kernel("hidden"), nullptr);
}

TEST(Linking, AStrongDefinitionBeatsWeakOnes) {
  const auto program =
      link({".weak .global .u8 x = 1;", ".visible .global .u8 x = 2;", ".weak .global .u8 x = 3;"});
  ASSERT_EQ(program->variables().size(), 1U);
  EXPECT_EQ(program->variables()[0].initialBytes, "\2");
}

TEST(Linking, EachSymbolNeedsExactlyOneDefinition) {
  const std::string caller = ".extern .func f(); .visible .entry k() { call f; ret; }";
  const std::string callee = ".visible .func f() { .shared .b8 s[12]; ret; }";
  EXPECT_EQ(problemOf([&] { link({caller}); }), ImageProblem::InvalidPtx);
  EXPECT_EQ(problemOf([&] { link({caller, callee, callee}); }), ImageProblem::InvalidPtx);

  const auto program = link({caller, callee});
  EXPECT_EQ(program->kernel("k")->sharedBytes, 12U);
  EXPECT_NE(program->functionAddress("f").value(), program->functionAddress("k").value());
}

}  // namespace
}  // namespace hostwarp::image
