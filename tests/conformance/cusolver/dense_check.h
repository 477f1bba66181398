// Shorthand for calling cuSOLVER's dense functions in the element type `type`.
#pragma once

#include <cusolverDn.h>

#include "host_matrix.h"

inline cusolverDnHandle_t handle;
inline cusolverDnParams_t params;
inline Type type = kFloat;
inline int* info;

#define CALL(real, complex, ...) MUST(TYPED(cusolverDn, real, complex, handle, __VA_ARGS__))
#define SIZE(real, complex, ...) CALL(real##_bufferSize, complex##_bufferSize, __VA_ARGS__)
// For the many functions whose size query takes the same arguments.
#define SIZE_AND_CALL(real, complex, ...)   \
  SIZE(real, complex, __VA_ARGS__, &lwork); \
  CALL(real, complex, __VA_ARGS__, work(), lwork, info)
#define WIDE_SIZE(name, ...) \
  MUST(cusolverDn##name##_bufferSize(handle, __VA_ARGS__, &device_size, &host_size))
#define WIDE_WORK device_bytes(device_size), device_size, std::malloc(host_size), host_size
#define WIDE_CALL(name, ...)    \
  WIDE_SIZE(name, __VA_ARGS__); \
  MUST(cusolverDn##name(handle, __VA_ARGS__, WIDE_WORK, info))

inline int lwork;
inline size_t device_size, host_size;
inline DevicePointer work() { return device_bytes(lwork * type.bytes()); }

inline DeviceMatrix on_device(const Matrix& a) { return {type, a}; }
inline DeviceMatrix room(int rows, int columns = 1) { return {type, Matrix(rows, columns)}; }
inline DeviceMatrix real_room(int rows, int columns = 1) {
  return {type.real(), Matrix(rows, columns), 0};
}
inline bool same(const Matrix& a, const Matrix& b) { return type.same(a, b); }
inline bool orthonormal(const Matrix& q) { return same(adjoint(q) * q, identity(q.columns)); }

// Prints devInfo and the facts.
template <class... Facts>
void report(const std::string& label, const Facts&... facts) {
  show(type.name + (" " + label), download(info, 1)[0], facts...);
  MUST(cudaMemset(info, 1, sizeof(int)));
}

inline void for_each_type(void (*check)()) {
  MUST(cusolverDnCreate(&handle));
  MUST(cusolverDnCreateParams(&params));
  info = device_zeros<int>(8);
  for (Type each : {kFloat, kDouble, kComplex, kDoubleComplex}) type = each, check();
  MUST(cusolverDnDestroyParams(params));
  MUST(cusolverDnDestroy(handle));
}
