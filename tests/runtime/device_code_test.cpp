// What device code sees of the device and of other modules, where a GPU's output cannot be
// recorded.
#include <array>
#include <cmath>
#include <string>

#include "support.h"

namespace {

// Loads the text as a module of its own.
cudaKernel_t loadKernel(const std::string& text) {
  const std::string ptx = ".version 8.0\n.target sm_90\n.address_size 64\n" + text;
  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  EXPECT_OK(cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  EXPECT_OK(cudaLibraryGetKernel(&kernel, library, "kernel"));
  return kernel;
}

cudaError_t runKernel(const std::string& text, void* data) {
  void* arguments[] = {static_cast<void*>(&data)};
  EXPECT_OK(cudaLaunchKernel(loadKernel(text), 1, 1, arguments, 0, nullptr));
  return cudaDeviceSynchronize();
}

// The two timers are read in turn, so the bounds hold however long any step takes.
TEST(DeviceCode, CountsCyclesAtTheReportedClockRate) {
  std::array<uint64_t, 6> read{};
  void* data = deviceZeros(sizeof read);
  EXPECT_OK(runKernel(R"(.entry kernel(.param .u64 out) {
    .reg .b64 %out, %t<6>;
    ld.param.u64 %out, [out];
    mov.u64 %t0, %globaltimer; mov.u64 %t1, %clock64; mov.u64 %t2, %globaltimer;
    nanosleep.u32 1000000;
    mov.u64 %t3, %globaltimer; mov.u64 %t4, %clock64; mov.u64 %t5, %globaltimer;
    st.v2.u64 [%out], {%t0, %t1}; st.v2.u64 [%out+16], {%t2, %t3}; st.v2.u64 [%out+32], {%t4, %t5};
  })",
                      data));
  EXPECT_OK(cudaMemcpy(read.data(), data, sizeof read, cudaMemcpyDefault));
  int kilohertz = 0;
  EXPECT_OK(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0));
  const auto cyclesIn = [&](uint64_t nanoseconds) { return nanoseconds * kilohertz / 1'000'000; };
  EXPECT_GE(read[4] - read[1], cyclesIn(read[3] - read[2]));
  EXPECT_LE(read[4] - read[1], cyclesIn(read[5] - read[0]) + 1);
}

// With so many blocks, registers are promoted in another way.
TEST(DeviceCode, KeepsRegistersApartInAKernelOfManyBranches) {
  constexpr unsigned kBranches = 600, kRounds = 3;
  std::string text =
      ".entry kernel(.param .u64 out) { .reg .b64 %out; .reg .pred %p;"
      ".reg .b32 %round, %bit, %r<8>; ld.param.u64 %out, [out]; mov.u32 %round, 0;";
  for (int index = 0; index < 8; ++index) text += "ld.u32 %r" + std::to_string(index) + ", [%out];";
  text += "again:";
  const auto registerAt = [](unsigned step) { return "%r" + std::to_string(step % 8); };
  for (unsigned step = 0; step < kBranches; ++step) {
    const std::string label = "skip" + std::to_string(step);
    text += "and.b32 %bit, " + registerAt(step * 3) + ", 4; setp.ne.u32 %p, %bit, 0; @%p bra ";
    text += label + "; mad.lo.u32 " + registerAt(step) + ", " + registerAt(step + 5) + ", 33, ";
    text += std::to_string(step) + "; " + label + ":";
  }
  text += "add.u32 %round, %round, 1; setp.lt.u32 %p, %round, " + std::to_string(kRounds);
  text +=
      "; @%p bra again; st.v4.u32 [%out], {%r0, %r1, %r2, %r3};"
      "st.v4.u32 [%out+16], {%r4, %r5, %r6, %r7}; }";

  std::array<uint32_t, 8> expected{}, found{};
  for (unsigned step = 0; step < kBranches * kRounds; ++step) {
    if (!(expected[step * 3 % 8] & 4))
      expected[step % 8] = expected[(step + 5) % 8] * 33 + step % kBranches;
  }
  void* data = deviceZeros(sizeof found);
  EXPECT_OK(runKernel(text, data));
  EXPECT_OK(cudaMemcpy(found.data(), data, sizeof found, cudaMemcpyDefault));
  EXPECT_EQ(found, expected);
}

// Keeps its function's address in the second word unless one is there, and calls what is there.
std::string callerOfFunctionThatGives(int result) {
  return ".func (.reg .b32 %r) answer() { mov.u32 %r, " + std::to_string(result) + R"(; }
    .entry kernel(.param .u64 slot) {
      .reg .b64 %slot, %function;
      .reg .b32 %r;
      .reg .pred %isEmpty;
      ld.param.u64 %slot, [slot];
      ld.u64 %function, [%slot+8];
      setp.eq.u64 %isEmpty, %function, 0;
      @%isEmpty mov.u64 %function, answer;
      st.u64 [%slot+8], %function;
      signature: .callprototype (.reg .b32 _) _ ();
      call (%r), %function, (), signature;
      st.u32 [%slot], %r;
    })";
}

TEST(DeviceCode, NeverTakesAFunctionOfAnotherModuleForItsOwn) {
  EXPECT_IN_NEW_PROCESS({}, "no function of its own module.*-rdc=true", {
    void* slot = deviceZeros(16);
    EXPECT_OK(runKernel(callerOfFunctionThatGives(1), slot));
    EXPECT_EQ(firstInt(slot), 1);
    EXPECT_EQ(runKernel(callerOfFunctionThatGives(2), slot), cudaErrorInvalidPc);
  });
}

// It clears both afterwards, so the second launch would find zeros if they were left.
TEST(DeviceCode, FindsNoZerosInFreshMemoryOrRegisters) {
  const std::string text = R"(.entry kernel(.param .u64 out) {
    .shared .align 4 .b8 tile[4096];
    .local .align 4 .b8 own[256];
    .reg .b64 %out, %own;
    .reg .b32 %index, %tile, %shared, %local, %unset;
    .reg .pred %never;
    ld.param.u64 %out, [out];
    ld.global.u32 %index, [%out+12];
    mov.u32 %tile, tile; mov.u64 %own, own;
    add.u32 %tile, %tile, %index;
    mad.wide.u32 %own, %index, 1, %own;
    ld.shared.u32 %shared, [%tile+4092];
    ld.local.u32 %local, [%own+252];
    st.shared.u32 [%tile+4092], 0;
    st.local.u32 [own+252], 0;
    ld.local.u32 %index, [%own+252];
    setp.ne.u32 %never, %index, 0;
    @%never mov.u32 %unset, 0;
    st.global.v4.u32 [%out], {%shared, %local, %unset, %index};
  })";
  std::array<float, 4> read{};
  for (int launch = 0; launch < 2; ++launch) {
    void* data = deviceZeros(sizeof read);
    EXPECT_OK(runKernel(text, data));
    EXPECT_OK(cudaMemcpy(read.data(), data, sizeof read, cudaMemcpyDefault));
    EXPECT_TRUE(std::isnan(read[0])) << "shared memory";
    EXPECT_TRUE(std::isnan(read[1])) << "local memory";
    EXPECT_TRUE(std::isnan(read[2])) << "register";
  }
}

// Holds so many values across a barrier.
std::string kernelThatKeeps(int values, const std::string& directive = "") {
  std::string loads, stores;
  for (int i = 0; i < values; ++i) {
    const std::string value = "%v" + std::to_string(i),
                      place = "[%data+" + std::to_string(4 * i) + "]";
    loads += "ld.global.u32 " + value + ", " + place + ";\n";
    stores += "st.global.u32 " + place + ", " + value + ";\n";
  }
  return ".entry kernel(.param .u64 data) " + directive +
         " { .reg .b64 %data; .reg .b32 %v<200>; ld.param.u64 %data, [data];" + loads +
         "bar.sync 0;" + stores + "}";
}

int registersOf(const std::string& text) {
  cudaFuncAttributes attributes{};
  EXPECT_OK(cudaFuncGetAttributes(&attributes, loadKernel(text)));
  return attributes.numRegs;
}

TEST(DeviceCode, HasEstimatedRegistersWithoutACubin) {
  EXPECT_LE(registersOf(kernelThatKeeps(8)), 32);
  EXPECT_NEAR(registersOf(kernelThatKeeps(100)), 108, 8);
  EXPECT_EQ(registersOf(kernelThatKeeps(100, ".maxnreg 48")), 48);
  EXPECT_EQ(registersOf(kernelThatKeeps(100, ".maxntid 1024")), 64);
  EXPECT_EQ(registersOf(kernelThatKeeps(100, ".maxntid 256 .minnctapersm 6")), 40);
}

TEST(DeviceCode, IsNeverRefusedOnAnEstimate) {
  cudaKernel_t kernel = loadKernel(kernelThatKeeps(100));
  int blocks = 0, multiprocessors = 0;
  EXPECT_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 256, 0));
  EXPECT_EQ(blocks, 2);
  EXPECT_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 1024, 0));
  EXPECT_EQ(blocks, 1);

  void* data = deviceZeros(400);
  void* arguments[] = {static_cast<void*>(&data)};
  EXPECT_OK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  EXPECT_OK(cudaLaunchCooperativeKernel(kernel, 2 * multiprocessors, 1024, arguments, 0, nullptr));
  EXPECT_OK(cudaDeviceSynchronize());
}

}  // namespace
