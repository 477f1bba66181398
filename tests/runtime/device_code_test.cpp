// What device code sees of the device and of other modules, where a GPU's output cannot be
// recorded.
#include <array>
#include <string>

#include "support.h"

namespace {

// Loads the text as a module of its own, and launches its one kernel on one thread.
cudaError_t runKernel(const std::string& text, void* data) {
  const std::string ptx = ".version 8.0\n.target sm_90\n.address_size 64\n" + text;
  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  EXPECT_OK(cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  EXPECT_OK(cudaLibraryGetKernel(&kernel, library, "kernel"));
  void* arguments[] = {static_cast<void*>(&data)};
  EXPECT_OK(cudaLaunchKernel(kernel, 1, 1, arguments, 0, nullptr));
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

}  // namespace
