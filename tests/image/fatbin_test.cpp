#include <gtest/gtest.h>
#include <lz4.h>
#include <zstd.h>

#include <cstring>

#include "image/device_choice.h"
#include "images.h"

namespace hostwarp::image {
namespace {

constexpr uint64_t kLz4 = 0x2000, kZstd = 0x8000, kArchitectureSpecific = 0x100000,
                   kFamilySpecific = 0x200000;
constexpr size_t kUnpackedSizeOffset = 56;

template <class Value>
void put(std::string& bytes, size_t offset, Value value) {
  std::memcpy(&bytes[offset], &value, sizeof value);
}

std::string packed(const std::string& text, uint64_t flags) {
  std::string bytes(text.size() + 256, '\0');
  if (flags & kZstd)
    bytes.resize(ZSTD_compress(bytes.data(), bytes.size(), text.data(), text.size(), 1));
  else if (flags & kLz4)
    bytes.resize(LZ4_compress_default(text.data(), bytes.data(), text.size(), bytes.size()));
  else
    bytes = text;
  return bytes;
}

std::string entry(uint16_t kind, uint32_t target, const std::string& code, uint64_t flags) {
  const std::string payload = packed(code, flags);
  std::string header(80, '\0');
  put(header, 0, kind);
  put(header, 4, uint32_t(header.size()));
  put(header, 8, alignUp(payload.size(), 8));
  put(header, 16, uint32_t(payload.size()));
  put(header, 28, target);
  put(header, 40, flags);
  put(header, kUnpackedSizeOffset, code.size());
  return header + payload + std::string(-payload.size() % 8, '\0');
}

std::string ptxEntry(uint32_t target, const std::string& kernel = "k", uint64_t flags = 0) {
  return entry(1, target, ptx(".visible .entry " + kernel + "() { ret; }", target) + '\0', flags);
}

std::string machineCode(uint32_t target) { return entry(2, target, "\177ELF", 0); }

std::string fatbin(const std::string& entries) {
  std::string header(16, '\0');
  put(header, 0, 0x0010'0001'ba55ed50);
  put(header, 8, entries.size());
  return header + entries;
}

std::string chosenKernel(const std::string& entries, abi::Capability device = 90) {
  return std::string(open(fatbin(entries).data(), device)->kernelNames().at(0));
}

// With no setting, for a program whose fatbins have these entries.
abi::Capability chosenDevice(const std::vector<std::string>& modules) {
  DeviceChoice choice;
  for (const std::string& entries : modules) choice.consider(Source(fatbin(entries)));
  return choice.best().capability;
}

TEST(Fatbin, UnpacksEveryCompression) {
  for (const uint64_t flags : {uint64_t{0}, kLz4, kZstd})
    EXPECT_EQ(chosenKernel(ptxEntry(90, "packed", flags)), "packed");
}

TEST(Fatbin, TakesTheNewestPtxThatTheDeviceRuns) {
  EXPECT_EQ(chosenKernel(ptxEntry(75, "a") + ptxEntry(86, "b") + ptxEntry(100, "c")), "b");
  EXPECT_EQ(chosenKernel(ptxEntry(90, "a") + ptxEntry(90, "b", kArchitectureSpecific)), "b");
}

TEST(Fatbin, TakesThePtxOfTheMachineCodeThatTheDeviceRuns) {
  const std::string ampere = machineCode(80) + ptxEntry(80, "a") + ptxEntry(86, "b");
  EXPECT_EQ(chosenKernel(ampere, 86), "a");
  EXPECT_EQ(chosenKernel(ampere, 90), "b");
  EXPECT_EQ(chosenKernel(entry(2, 120, "\177ELF", kFamilySpecific) + ptxEntry(120, "c"), 120), "c");
}

TEST(Fatbin, OtherPtxDoesNotStandInForMachineCode) {
  for (const uint32_t target : {75, 120})
    EXPECT_EQ(problemOpening(fatbin(machineCode(90) + ptxEntry(target))),
              ImageProblem::PtxForOtherDevice);
  EXPECT_EQ(problemOpening(fatbin(entry(2, 90, "\177ELF", kArchitectureSpecific) + ptxEntry(90))),
            ImageProblem::PtxForOtherDevice);
}

TEST(Fatbin, SpecificPtxIsOnlyForItsOwnGpus) {
  const std::string others = ptxEntry(75, "any") + ptxEntry(90, "hopper", kArchitectureSpecific) +
                             ptxEntry(100, "datacentre", kFamilySpecific);
  EXPECT_EQ(chosenKernel(others, 120), "any");
  EXPECT_EQ(chosenKernel(others + ptxEntry(120, "family", kFamilySpecific), 120), "family");
}

TEST(DeviceChoice, IsTheMostPreferredThatAllModulesAllow) {
  EXPECT_EQ(chosenDevice({}), 90U);
  EXPECT_EQ(chosenDevice({machineCode(75) + ptxEntry(75)}), 90U);
  EXPECT_EQ(chosenDevice({machineCode(90) + ptxEntry(120)}), 120U);
  EXPECT_EQ(chosenDevice({machineCode(90) + ptxEntry(75)}), 80U);
  EXPECT_EQ(chosenDevice({machineCode(90) + ptxEntry(75), ptxEntry(89)}), 89U);
  EXPECT_EQ(chosenDevice({machineCode(80) + machineCode(90) + ptxEntry(75)}), 75U);
}

TEST(DeviceChoice, PassesOverModulesThatCannotBeSatisfied) {
  EXPECT_EQ(chosenDevice({machineCode(80), ptxEntry(120)}), 120U);
  EXPECT_EQ(chosenDevice({ptxEntry(90, "k", kArchitectureSpecific), ptxEntry(120)}), 90U);
}

TEST(DeviceChoice, ALinkWithNoKernelThatCanRunHasNoSay) {
  const std::string library = fatbin(entry(1, 120, ptx(".visible .func f() { ret; }", 120), 0));
  const auto chosenWith = [&](const std::string& kernels) {
    DeviceChoice choice;
    choice.consider(Source(std::vector<std::string_view>{kernels, library}));
    return choice.best().capability;
  };
  EXPECT_EQ(chosenWith(fatbin(machineCode(90))), 90U);
  EXPECT_EQ(chosenWith(fatbin(ptxEntry(90))), 120U);
}

TEST(DeviceChoice, ALinkWhoseOnlyPtxIsALibrarysHasNoSay) {
  const std::string targets = machineCode(90) + machineCode(120), linked = fatbin(targets);
  const std::string library = fatbin(machineCode(89) + targets + ptxEntry(120, "theirs"));
  const auto chosenWith = [&](const std::string& kernels) {
    DeviceChoice choice;
    choice.consider(Source({kernels, library}, linked));
    return choice.best().capability;
  };
  EXPECT_EQ(chosenWith(fatbin(targets)), 90U);
  EXPECT_EQ(chosenWith(fatbin(targets + ptxEntry(120))), 120U);
}

TEST(AssemblerOptions, SomeStopFusionAndTheLastOfEachWins) {
  const auto fuses = [](std::string_view commandLine) {
    AssemblerOptions options;
    options.read(commandLine);
    return !options.neverFuses;
  };
  for (const char* line : {"-O0", "-v  -O 0 ", "--opt-level=0", " -g --return-at-end",
                           "-fmad false", "--fmad=false", "-Ofc=max"})
    EXPECT_FALSE(fuses(line)) << line;
  for (const char* line : {"", "-O1", "-O0 -O3", "--fmad=false --fmad=true", "-Ofc mid"})
    EXPECT_TRUE(fuses(line)) << line;
  EXPECT_EQ(problemOf([&] { fuses("--legacy-bar-warp-wide-behavior"); }), ImageProblem::InvalidPtx);
}

TEST(Fatbin, MachineCodeAloneIsRefused) {
  EXPECT_EQ(problemOpening(fatbin(machineCode(90))), ImageProblem::NoRunnableCode);
  EXPECT_EQ(problemOpening("\177ELF\2\1\1"), ImageProblem::NoRunnableCode);
}

TEST(Fatbin, EveryTruncationIsRefused) {
  const std::string whole = fatbin(machineCode(90) + ptxEntry(90, "k", kZstd));
  for (size_t size = 0; size < whole.size(); ++size)
    EXPECT_EQ(problemOpening(whole.substr(0, size)), ImageProblem::InvalidImage) << size;
}

TEST(Fatbin, AFalseUnpackedSizeIsRefused) {
  for (const uint64_t flags : {kLz4, kZstd}) {
    for (const uint64_t size : {uint64_t{5}, uint64_t{1} << 29, uint64_t{1} << 50}) {
      std::string damaged = ptxEntry(90, "sized", flags);
      put(damaged, kUnpackedSizeOffset, size);
      EXPECT_EQ(problemOpening(fatbin(damaged)), ImageProblem::InvalidImage) << size;
    }
  }
}

TEST(Fatbin, AMalformedKernelFailsAlone) {
  const std::string text = ptx(".entry good() { ret; } .entry bad() { add.u32 ,; }");
  const auto program = openBytes(fatbin(entry(1, 90, text, 0)));
  EXPECT_NE(program->kernel("good"), nullptr);
  EXPECT_EQ(problemOf([&] { program->kernel("bad"); }), ImageProblem::InvalidPtx);
}

TEST(Fatbin, ADeviceLinkJoinsItsUnitsButNotNvidiasDeviceRuntime) {
  const std::string linked = fatbin(machineCode(90));
  const std::string first = fatbin(ptxEntry(90, "a")), second = fatbin(ptxEntry(80, "b"));
  const std::string runtime =
      fatbin(entry(1, 90, ptx(".visible .func cudaLaunchDeviceV2() { ret; }"), 0));
  const char* const units[] = {first.data(), runtime.data(), second.data(), nullptr};
  const struct {
    uint32_t magic, version;
    const char* image;
    const char* const* units;
  } wrapper{0x466243b1, 2, linked.data(), units};

  const auto program = open(&wrapper);
  EXPECT_EQ(program->kernelNames(), (std::vector<std::string_view>{"a", "b"}));
  EXPECT_EQ(program->find("cudaLaunchDeviceV2"), nullptr);
}

}  // namespace
}  // namespace hostwarp::image
