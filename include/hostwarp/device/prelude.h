// What every .cu file sees without asking: hostwarp-cc includes this first. The host API comes
// from whichever cuda_runtime.h is found, ours or a toolkit's. The device built-ins are always
// these: clang's headers, and ours for what they lack.
#pragma once
#pragma clang system_header

#include <__clang_cuda_math_forward_declares.h>

// A toolkit's own declarations of the built-ins mean something only to nvcc, so mark them as seen.
#define __COMMON_FUNCTIONS_H__
#define __DEVICE_ATOMIC_FUNCTIONS_H__
#define __DEVICE_DOUBLE_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__
#define __MATH_FUNCTIONS_H__
#define __SM_20_ATOMIC_FUNCTIONS_H__
#define __SM_20_INTRINSICS_H__
#define __SM_32_ATOMIC_FUNCTIONS_H__
#define __SM_35_ATOMIC_FUNCTIONS_H__
#define __SM_35_INTRINSICS_H__
#define __SM_60_ATOMIC_FUNCTIONS_H__
#define __SM_61_INTRINSICS_H__
#define __SM_70_RT_HPP__
#define __SURFACE_INDIRECT_FUNCTIONS_H__
#define __TEXTURE_INDIRECT_FUNCTIONS_H__
#define __CUDACC_INTERNAL_NO_STUBS__
#define __NV_NO_HOST_COMPILER_CHECK 1

// clang-format off
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// With this macro a toolkit reads <functional>, whose device `new` needs what is declared below.
#pragma push_macro("__CUDACC_EXTENDED_LAMBDA__")
#undef __CUDACC_EXTENDED_LAMBDA__
#include <cuda_runtime.h>
#pragma pop_macro("__CUDACC_EXTENDED_LAMBDA__")
#include "qualifiers.h"
// A toolkit declares these only for the device, but clang also checks kernels in the host's pass.
#ifndef __CUDA_ARCH__
#include "runtime_calls.h"
#endif

// Clang's headers and CCCL expect these from cuda.h, whose short names clash with programs' macros.
#define CUDA_VERSION CUDART_VERSION
#define cuuint32_t unsigned
#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
#include <__clang_cuda_cmath.h>
#include "builtins.h"
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__  // Or a toolkit's sm_70_rt.hpp warns.
#if __CUDA_ARCH__ >= 700  // nvcc has dropped these, so clang's get names that no program uses.
#define __shfl __hostwarp_shfl
#define __shfl_up __hostwarp_shfl_up
#define __shfl_down __hostwarp_shfl_down
#define __shfl_xor __hostwarp_shfl_xor
#endif
#include <__clang_cuda_intrinsics.h>
#undef __shfl
#undef __shfl_up
#undef __shfl_down
#undef __shfl_xor
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <__clang_cuda_complex_builtins.h>
#undef cuuint32_t

#include <new>
#ifdef __CUDACC_EXTENDED_LAMBDA__
#include <functional>
#include <utility>
#endif

#include "atomics.h"
#include "cache_hints.h"
#include "default_arguments.h"
#include "integer_functions.h"
#include "math_functions.h"
#include "ordered_atomics.h"
#include "surfaces.h"
#include "textures.h"
// clang-format on

// Programs test this macro for "a CUDA compiler". CCCL takes it for nvcc's extensions, so let it
// see clang first.
#if __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#endif
#define __NVCC__ 1
#ifdef __CLANG_RDC__
#define __CUDACC_RDC__ 1
#endif
