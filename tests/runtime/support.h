// What the tests of the runtime share. They use it as programs do, through its two APIs.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <future>
#include <initializer_list>
#include <utility>
#include <vector>

#define EXPECT_OK(...) EXPECT_EQ(static_cast<int>(__VA_ARGS__), 0)

// Runs the statements in a process that has not used CUDA, with the variables set. It must meet
// all its expectations, and write what matches the pattern to standard error.
#define EXPECT_IN_NEW_PROCESS(variables, pattern, ...) \
  GTEST_FLAG_SET(death_test_style, "threadsafe");      \
  EXPECT_EXIT(runAndExit(variables, [&] { __VA_ARGS__; }), testing::ExitedWithCode(0), pattern)

// Many tests first use a kernel while earlier work waits for it, which lazy loading does not allow.
inline const bool kLoadsEagerly = setenv("CUDA_MODULE_LOADING", "EAGER", 1) == 0;

using Environment = std::vector<std::pair<const char*, const char*>>;

inline Environment with(const char* name, const char* value) { return {{name, value}}; }

template <class Body>
[[noreturn]] void runAndExit(const Environment& variables, Body body) {
  for (const auto& [name, value] : variables) setenv(name, value, 1);
  body();
  const testing::TestResult& result =
      *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int i = 0; i < result.total_part_count(); ++i) std::cerr << result.GetTestPartResult(i);
  std::exit(result.Failed());
}

inline constexpr const char* kKernels = R"(
.version 8.0
.target sm_90
.address_size 64
.extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 arguments);
.global .align 1 .b8 greeting[4] = {104, 105, 10, 0};

// Each thread adds 1 to its own int.
.visible .entry increment(.param .u64 data) {
  .reg .b32 %i, %block, %threads, %value;
  .reg .b64 %address;
  ld.param.u64 %address, [data];
  mov.u32 %i, %tid.x;
  mov.u32 %block, %ctaid.x;
  mov.u32 %threads, %ntid.x;
  mad.lo.u32 %i, %block, %threads, %i;
  mad.wide.u32 %address, %i, 4, %address;
  ld.global.u32 %value, [%address];
  add.u32 %value, %value, 1;
  st.global.u32 [%address], %value;
  ret;
}

// Spins until the int is not 0.
.visible .entry await(.param .u64 flag) {
  .reg .b32 %value;
  .reg .b64 %address;
  .reg .pred %unset;
  ld.param.u64 %address, [flag];
again:
  ld.volatile.global.u32 %value, [%address];
  setp.eq.u32 %unset, %value, 0;
  @%unset bra again;
  ret;
}

// Two warps wait at different barriers, each for the whole block.
.visible .entry mismatch(.param .u64 unused) {
  .reg .b32 %warp;
  mov.u32 %warp, %tid.x;
  shr.u32 %warp, %warp, 5;
  barrier.sync %warp;
  ret;
}

.visible .entry overrun_shared(.param .u64 unused) {
  .shared .b32 word;
  st.volatile.shared.u32 [word+65536], 1;
  ret;
}

.func descend(.param .b64 counter) {
  .reg .b64 %address;
  .param .b64 argument;
  ld.param.b64 %address, [counter];
  st.param.b64 [argument], %address;
  call descend, (argument);
  red.global.add.u32 [%address], 1;
  ret;
}

.visible .entry bottomless(.param .u64 counter) {
  .reg .b64 %address;
  .param .b64 argument;
  ld.param.u64 %address, [counter];
  st.param.b64 [argument], %address;
  call descend, (argument);
  ret;
}

.visible .entry greet(.param .u64 unused) {
  .reg .b64 %format;
  .param .b64 format;
  .param .b64 arguments;
  .param .b32 count;
  cvta.global.u64 %format, greeting;
  st.param.b64 [format], %format;
  st.param.b64 [arguments], 0;
  call (count), vprintf, (format, arguments);
  ret;
})";

inline cudaError_t launch(const char* name, void* data, unsigned blocks = 1, unsigned threads = 1,
                          cudaStream_t stream = nullptr) {
  static cudaLibrary_t library = [] {
    cudaLibrary_t loaded = nullptr;
    EXPECT_OK(cudaLibraryLoadData(&loaded, kKernels, nullptr, nullptr, 0, nullptr, nullptr, 0));
    return loaded;
  }();
  cudaKernel_t kernel = nullptr;
  EXPECT_OK(cudaLibraryGetKernel(&kernel, library, name));
  void* arguments[] = {static_cast<void*>(&data)};
  return cudaLaunchKernel(kernel, blocks, threads, arguments, 0, stream);
}

inline void* deviceZeros(size_t bytes) {
  void* data = nullptr;
  EXPECT_OK(cudaMalloc(&data, bytes));
  EXPECT_OK(cudaMemset(data, 0, bytes));
  EXPECT_OK(cudaStreamSynchronize(nullptr));
  return data;
}

inline int firstInt(const void* data) {
  int value = -1;
  EXPECT_OK(cudaMemcpy(&value, data, sizeof value, cudaMemcpyDefault));
  return value;
}

inline cudaStream_t newStream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream = nullptr;
  EXPECT_OK(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

// Holds a stream up until it is opened. It must outlive that wait.
class Gate {
 public:
  explicit Gate(cudaStream_t stream) {
    EXPECT_OK(cudaLaunchHostFunc(
        stream, [](void* gate) { static_cast<Gate*>(gate)->opened_.wait(); }, this));
  }
  void open() { promise_.set_value(); }

 private:
  std::promise<void> promise_;
  std::future<void> opened_ = promise_.get_future();
};
