// What nvcc lets cross between host and device. With an argument, a call really runs on the side
// that it names, which is the wrong one.
// clang-format off
#include <array>
#include <string_view>
#include <type_traits>
#include <vector>

#include "expect.h"

struct OnHost { int operator()(int value) const { return std::vector<int>(value).size(); } };
struct OnDevice { __device__ short operator()(int value) const { return __shfl_sync(1, value, 0); } };

#pragma nv_exec_check_disable
template <class Function>
__host__ __device__ int applyIf(bool wanted, Function function) { return wanted ? function(5) : 1; }
template __host__ __device__ int applyIf(bool, OnHost);
__global__ void calls(bool callsHost) { result = applyIf(true, OnDevice()) + applyIf(callsHost, OnHost()); }

__device__ double halve(int value) { return value / 2.0; }
long onHost(int value);
__global__ void types() { result = sizeof(onHost(1)) + sizeof(decltype(std::declval<OnHost>()(1))); }
int typesOnHost() {
  const void* address = reinterpret_cast<const void*>(&halve);
  return sizeof(halve(1)) + sizeof(std::invoke_result_t<OnDevice, int>) + (address != nullptr);
}

// The qualifiers of a template need not be repeated.
template <class Value> __host__ __device__ int special(Value) { return 1; }
template <> __device__ int special(char) { return 20; }
template <class Value> __device__ int instantiated(Value) { return 300; }
template int instantiated(int);
struct Defaulted { __device__ Defaulted() = default; int value = 4000; };
__global__ void declarations(Defaulted given) { result = special(0) + special('a') + instantiated(0) + given.value; }

// The first two may throw, and the last needs the host's strlen.
constexpr int positive(int value) { return value > 0 ? value : throw std::vector<int>(); }
__global__ void standardLibrary(std::array<int, 2> pair, int index, const char* text) {
  result = pair.at(positive(index));
  if (text) result = std::string_view(text).size();
}

// The device's half reads this too, and must not judge it.
int hostCodeForBoth() {
  return [] {
#ifdef __CUDA_ARCH__
    return OnDevice()(1);
#else
    return 2;
#endif
  }();
}

int main(int count, char** arguments) {
  const std::string_view wrongSide = count > 1 ? arguments[1] : "";
  result = applyIf(true, OnHost()) + applyIf(wrongSide == "host", OnDevice());
  expect(6, "calls on the host");
  calls<<<1, 1>>>(wrongSide == "device");
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  expect(6, "calls on the device");
  types<<<1, 1>>>();
  expect(12, "types on the device");
  result = typesOnHost();
  expect(11, "types on the host");
  declarations<<<1, 1>>>(Defaulted());
  expect(4321, "declarations");
  standardLibrary<<<1, 1>>>({10, 20}, 1, nullptr);
  expect(20, "the standard library");
  result = hostCodeForBoth();
  expect(2, "host code that tests __CUDA_ARCH__");
  puts("done");
}
