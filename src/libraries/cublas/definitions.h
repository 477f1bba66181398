// Defines a routine for all its element types and both widths of integer, from one body. The body
// takes a RoutineForm, and then the routine's parameters, with void pointers and 64-bit sizes.
#pragma once

#include "libraries/cublas/context.h"
#include "libraries/cublas/operands.h"
#include "libraries/entry.h"

namespace hostwarp::libraries::cublas {

using Handle = cublasHandle_t;
using FillMode = cublasFillMode_t;
using Diagonal = cublasDiagType_t;
using Side = cublasSideMode_t;

// Which of a family of routines was called.
struct RoutineForm {
  DataType type;
  bool conjugates = false;     // As dotc, gerc and the Hermitian routines do.
  bool hasRealScalar = false;  // As Csscal has.
};

template <auto kBody, auto kFirst>
struct Bound;

template <class First, class... Parameters, void (*kBody)(First, Parameters...), auto kFirst>
struct Bound<kBody, kFirst> {
  static void call(Parameters... arguments) { kBody(kFirst, arguments...); }
};

constexpr DataType kS = CUDA_R_32F, kD = CUDA_R_64F, kC = CUDA_C_32F, kZ = CUDA_C_64F;

#define DEFINE_BOTH_WIDTHS(name, ...)         \
  HOSTWARP_DEFINE(cublas##name, __VA_ARGS__); \
  HOSTWARP_DEFINE(cublas##name##_64, __VA_ARGS__)
#define DEFINE_32_BIT(name, ...) HOSTWARP_DEFINE(cublas##name, __VA_ARGS__)

// `define` is one of the two above. The last arguments are the rest of the RoutineForm.
#define FOR_FORM(define, name, body, ...) define(name, Bound<body, RoutineForm{__VA_ARGS__}>::call)
#define FOR_REAL(define, name, body)   \
  FOR_FORM(define, S##name, body, kS); \
  FOR_FORM(define, D##name, body, kD)
#define FOR_COMPLEX(define, name, body, ...)        \
  FOR_FORM(define, C##name, body, kC, __VA_ARGS__); \
  FOR_FORM(define, Z##name, body, kZ, __VA_ARGS__)
#define FOR_ALL(define, name, body) \
  FOR_REAL(define, name, body);     \
  FOR_COMPLEX(define, name, body, false)

#define DEFINE_FORM(...) FOR_FORM(DEFINE_BOTH_WIDTHS, __VA_ARGS__)
#define DEFINE_REAL(name, body) FOR_REAL(DEFINE_BOTH_WIDTHS, name, body)
#define DEFINE_COMPLEX(name, body) FOR_COMPLEX(DEFINE_BOTH_WIDTHS, name, body, false)
#define DEFINE_CONJUGATING(name, body) FOR_COMPLEX(DEFINE_BOTH_WIDTHS, name, body, true)
#define DEFINE_ALL(name, body) FOR_ALL(DEFINE_BOTH_WIDTHS, name, body)

inline void requireValid(Transposition operation) { require(isBetween(operation, 0, CUBLAS_OP_C)); }
inline void requireValid(FillMode fill) { require(isBetween(fill, 0, CUBLAS_FILL_MODE_UPPER)); }
inline void requireValid(Diagonal diagonal) { require(isBetween(diagonal, 0, CUBLAS_DIAG_UNIT)); }
inline void requireValid(Side side) { require(isBetween(side, 0, CUBLAS_SIDE_RIGHT)); }
inline void requireValid(Size size) { require(size >= 0); }
inline void requireValid(const BlasMatrix& matrix) {
  require(matrix.rows >= 0 && matrix.columns >= 0 && matrix.ld >= std::max<Size>(matrix.rows, 1));
}

template <class... Arguments>
void requireAllValid(const Arguments&... arguments) {
  (requireValid(arguments), ...);
}

// Some routines take an 8-bit float for a mistake, and not for a type that they lack.
inline void requireNoFp8(std::initializer_list<DataType> types) {
  for (const DataType type : types) require(!isOneOf(type, {CUDA_R_8F_E4M3, CUDA_R_8F_E5M2}));
}

inline BlasScalar scalarOf(const BlasContext& context, const void* pointer, DataType type) {
  return {pointer, type, context.hasDeviceScalars()};
}

}  // namespace hostwarp::libraries::cublas
