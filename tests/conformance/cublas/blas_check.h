// Arrays of any element type, for the cuBLAS cases. They hold small integers, so that sums are exact
// in any order and a digest can stand for a result.
#pragma once

#include <cublas_v2.h>
#include <cuda_fp8.h>
#include <cuda_runtime.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

// NVIDIA's library complains of bad arguments on standard output, so the cases print past it.
inline FILE* const report = [] {
  FILE* const original = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  setvbuf(original, nullptr, _IOLBF, 0);
  return original;
}();
#define SAY(...) fprintf(report, __VA_ARGS__)
#define SHOW(...) SAY("%s: %d\n", #__VA_ARGS__, int(__VA_ARGS__))
#define MUST(...) must_succeed(int(__VA_ARGS__), #__VA_ARGS__)

inline void must_succeed(int status, const char* call) {
  if (status == 0) return;
  SAY("%s: %d\n", call, status);
  _Exit(1);
}

struct Type {
  const char* name;
  cudaDataType id;
  int parts, part_bytes;
  void (*store)(void*, double);
  double (*load)(const void*);

  size_t bytes() const { return parts * part_bytes; }
  operator cudaDataType() const { return id; }
};

template <class Part, class Wide = float>
Type type_of(const char* name, cudaDataType id, int parts = 1) {
  return {name, id, parts, sizeof(Part),
          [](void* to, double value) { *static_cast<Part*>(to) = Part(Wide(value)); },
          [](const void* from) { return double(Wide(*static_cast<const Part*>(from))); }};
}

inline const Type S = type_of<float>("f32", CUDA_R_32F),
                  D = type_of<double, double>("f64", CUDA_R_64F),
                  C = type_of<float>("c32", CUDA_C_32F, 2),
                  Z = type_of<double, double>("c64", CUDA_C_64F, 2),
                  H = type_of<__half>("f16", CUDA_R_16F),
                  BF = type_of<__nv_bfloat16>("bf16", CUDA_R_16BF),
                  CH = type_of<__half>("c16", CUDA_C_16F, 2),
                  CBF = type_of<__nv_bfloat16>("cbf16", CUDA_C_16BF, 2),
                  E4 = type_of<__nv_fp8_e4m3>("e4m3", CUDA_R_8F_E4M3),
                  E5 = type_of<__nv_fp8_e5m2>("e5m2", CUDA_R_8F_E5M2),
                  I8 = type_of<int8_t, int>("i8", CUDA_R_8I),
                  U8 = type_of<uint8_t, int>("u8", CUDA_R_8U),
                  CI8 = type_of<int8_t, int>("ci8", CUDA_C_8I, 2),
                  I32 = type_of<int32_t, int>("i32", CUDA_R_32I);
inline const std::vector<Type> all_types{S, D, C, Z, H, BF, CH, CBF, E4, E5, I8, U8, CI8, I32};

struct Compute {
  const char* name;
  cublasComputeType_t id;
  Type real, complex;  // Of alpha and beta.
};
#define COMPUTE(name, real, complex) {#name, CUBLAS_COMPUTE_##name, real, complex}
inline const std::vector<Compute> all_computes{
    COMPUTE(16F, H, CH),          COMPUTE(16F_PEDANTIC, H, CH), COMPUTE(32F, S, C),
    COMPUTE(32F_PEDANTIC, S, C),  COMPUTE(32F_FAST_16F, S, C),  COMPUTE(32F_FAST_16BF, S, C),
    COMPUTE(32F_FAST_TF32, S, C), COMPUTE(32F_EMULATED_16BFX9, S, C), COMPUTE(64F, D, Z),
    COMPUTE(64F_PEDANTIC, D, Z),  COMPUTE(32I, I32, I32),       COMPUTE(32I_PEDANTIC, I32, I32)};

using Values = std::vector<double>;  // A complex number takes two.

// From -limit to limit, but not 0.
inline Values random_values(size_t count, uint32_t seed, int limit = 2) {
  Values values(count);
  for (double& value : values) {
    seed = seed * 1664525 + 1013904223;
    value = (seed >> 31 ? -1 : 1) * int(1 + (seed >> 16) % limit);
  }
  return values;
}

// Blind to the sign of a zero and to the bits of a NaN.
inline uint32_t digest_of(const Values& values, uint32_t digest = 1) {
  for (double value : values) {
    value = std::isnan(value) ? 1e300 : value == 0 ? 0 : value;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    digest = ((bits ^ bits >> 32 ^ digest) * 0x9e3779b97f4a7c15) >> 32;
  }
  return digest;
}

// Converts to a pointer of any type.
struct Pointer {
  void* address;

  template <class T>
  operator T*() const {
    return static_cast<T*>(address);
  }
};

struct HostArray : Pointer {
  HostArray(const Type& type, const Values& values)
      : type(type), bytes(values.size() * type.part_bytes) {
    address = bytes.data();
    for (size_t i = 0; i < values.size(); ++i) type.store(&bytes[i * type.part_bytes], values[i]);
  }
  HostArray(const HostArray&) = delete;

  Values values() const {
    Values all(bytes.size() / type.part_bytes);
    for (size_t i = 0; i < all.size(); ++i) all[i] = type.load(&bytes[i * type.part_bytes]);
    return all;
  }

  Type type;
  std::vector<char> bytes;
};

struct Array : Pointer {
  Array(const Type& type, const Values& values) : host(type, values) {
    MUST(cudaMalloc(&address, host.bytes.size()));
    reset();
  }
  Array(const Type& type, size_t count, uint32_t seed, int limit = 2)
      : Array(type, random_values(count * type.parts, seed, limit)) {}
  ~Array() { cudaFree(address); }

  void reset() {
    MUST(cudaMemcpy(address, host.address, host.bytes.size(), cudaMemcpyHostToDevice));
  }
  Pointer at(ptrdiff_t index) const {
    return {static_cast<char*>(address) + index * host.type.bytes()};
  }
  Values values() const {
    HostArray copy(host.type, {});
    copy.bytes.resize(host.bytes.size());
    MUST(cudaMemcpy(copy.bytes.data(), address, copy.bytes.size(), cudaMemcpyDeviceToHost));
    return copy.values();
  }
  uint32_t digest() const { return digest_of(values()); }

  HostArray host;  // What it started as.
};

// A device array of pointers into another.
struct Batch : Pointer {
  Batch(const Array& array, int count, int stride) {
    std::vector<void*> pointers;
    for (int i = 0; i < count; ++i) pointers.push_back(array.at(i * stride));
    MUST(cudaMalloc(&address, count * sizeof(void*)));
    MUST(cudaMemcpy(address, pointers.data(), count * sizeof(void*), cudaMemcpyHostToDevice));
  }
  Batch(const Batch&) = delete;
  ~Batch() { cudaFree(address); }
};

// A NaN is printed as "nan", and a zero as "0", whatever their signs.
inline void say_values(const char* label, const Values& values, int digits = 5) {
  SAY("%s:", label);
  for (double value : values) SAY(" %.*g", digits, std::isnan(value) ? NAN : value + 0.0);
  SAY("\n");
}

inline cublasHandle_t new_handle() {
  cublasHandle_t handle;
  MUST(cublasCreate(&handle));
  return handle;
}

constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
