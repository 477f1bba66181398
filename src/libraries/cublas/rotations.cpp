// The routines that make a rotation. All their arguments are scalars, on the host or on the device.
#include "libraries/cublas/definitions.h"
#include "libraries/cublas/vectors.h"

extern "C" void drotmg_(double* d1, double* d2, double* x1, const double* y1, double* parameters);

namespace hostwarp::libraries::cublas {
namespace {

// Reads and writes scalars: the device's if there is a run, and otherwise the host's.
struct Scalars {
  Run* run;

  ComplexDouble read(const void* pointer, DataType type) const {
    ComplexDouble value;
    loadElements(type, run ? run->read(pointer, contiguous(bytesOf(type))) : pointer, &value, 1);
    return value;
  }
  void write(void* pointer, DataType type, ComplexDouble value) const {
    storeElements(type, &value, run ? run->write(pointer, contiguous(bytesOf(type))) : pointer, 1);
  }
};

template <class Body>
void withScalars(const BlasContext& context, std::initializer_list<const void*> pointers,
                 Body body) {
  if (context.hasDeviceScalars())
    return submit(context.stream, [=](Run& run) { body(Scalars{&run}); });
  for (const void* pointer : pointers) requireOnHost(pointer);
  body(Scalars{nullptr});
}

void rotgEx(Handle handle, void* aPointer, void* bPointer, DataType type, void* c, void* s,
            DataType sineType, DataType execution) {
  const BlasContext context = contextOf(handle);
  requireSupported(isVectorType(type) && !isComplex(type) && sineType == type &&
                   execution == workingTypeOf(type));
  withScalars(context, {aPointer, bPointer, c, s}, [=](Scalars scalars) {
    const double a = scalars.read(aPointer, type).real(), b = scalars.read(bPointer, type).real();
    const bool aLeads = std::abs(a) > std::abs(b);
    const double length = std::copysign(std::hypot(a, b), aLeads ? a : b);
    const double cosine = length == 0 ? 1 : a / length, sine = length == 0 ? 0 : b / length;
    scalars.write(aPointer, type, length);
    // From this one number the rotation can be made again.
    scalars.write(bPointer, type, aLeads || length == 0 ? sine : cosine != 0 ? 1 / cosine : 1);
    scalars.write(c, type, cosine);
    scalars.write(s, type, sine);
  });
}

void rotg(RoutineForm form, Handle handle, void* aPointer, void* bPointer, void* c, void* s) {
  const DataType type = form.type;
  if (!isComplex(type)) return rotgEx(handle, aPointer, bPointer, type, c, s, type, type);
  withScalars(contextOf(handle), {aPointer, bPointer, c, s}, [=](Scalars scalars) {
    const ComplexDouble a = scalars.read(aPointer, type), b = scalars.read(bPointer, type);
    const double length = std::hypot(std::abs(a), std::abs(b));
    const ComplexDouble direction = a / std::abs(a);
    scalars.write(aPointer, type, a == 0.0 ? b : direction * length);
    scalars.write(c, realTypeOf(type), a == 0.0 ? 0 : std::abs(a) / length);
    scalars.write(s, type, a == 0.0 ? 1 : direction * std::conj(b) / length);
  });
}

void rotmgEx(Handle handle, void* d1, DataType type, void* d2, DataType d2Type, void* x1,
             DataType xType, const void* y1, DataType yType, void* parameters,
             DataType parameterType, DataType execution) {
  const BlasContext context = contextOf(handle);
  for (const DataType other : {d2Type, xType, yType, parameterType})
    requireSupported(other == type);
  requireSupported(isVectorType(type) && !isComplex(type) && execution == workingTypeOf(type));
  withScalars(context, {d1, d2, x1, y1, parameters}, [=](Scalars scalars) {
    const auto read = [&](const void* pointer) { return scalars.read(pointer, type).real(); };
    double first = read(d1), second = read(d2), x = read(x1), y = read(y1), matrix[5] = {};
    drotmg_(&first, &second, &x, &y, matrix);
    scalars.write(d1, type, first);
    scalars.write(d2, type, second);
    scalars.write(x1, type, x);
    for (int i = 0; i < 5; ++i) {
      const bool isImplied = matrix[0] == -2 || matrix[0] == (i == 1 || i == 4 ? 0 : 1);
      if (i == 0 || !isImplied)
        scalars.write(static_cast<char*>(parameters) + i * bytesOf(type), type, matrix[i]);
    }
  });
}

void rotmg(RoutineForm form, Handle handle, void* d1, void* d2, void* x1, const void* y1,
           void* parameters) {
  const DataType type = form.type;
  rotmgEx(handle, d1, type, d2, type, x1, type, y1, type, parameters, type, type);
}

FOR_ALL(DEFINE_32_BIT, rotg_v2, rotg);
FOR_REAL(DEFINE_32_BIT, rotmg_v2, rotmg);
HOSTWARP_DEFINE(cublasRotgEx, rotgEx);
HOSTWARP_DEFINE(cublasRotmgEx, rotmgEx);

}  // namespace
}  // namespace hostwarp::libraries::cublas
