// libs: -lcublas
// The batched factorisations and solvers.
#include "routines.h"

const cublasHandle_t handle = new_handle();
constexpr int count = 2;

// To two decimal places, which all orders of arithmetic agree on.
void say_rounded(const char* label, const Array& array, size_t limit = 12) {
  Values values = array.values();
  values.resize(std::min(limit, values.size()));
  for (double& value : values) value = std::round(value * 100 + 0.0137) / 100;
  say_values(label, values);
}

// No two elements are equally large, so that the choice of pivots is plain.
Values matrices(const Type& type, int elements, uint32_t seed) {
  Values values = random_values(count * elements * type.parts, seed, 1000);
  for (double& value : values) value /= 256;
  return values;
}

int call(const Type& type, const std::string& name, std::initializer_list<int64_t> arguments) {
  for (const Routine& routine : factorisations)
    if (routine.type.id == type.id && routine.name + 1 == name + "Batched") return call(routine.narrow, handle, arguments);
  abort();
}
int64_t at(const Pointer& pointer) { return int64_t(pointer.address); }

void square(const Type& type, int n, bool is_pivoted, const Values& values) {
  SAY("%s, order %d, %s\n", type.name, n, is_pivoted ? "with pivots" : "without");
  const int stride = n * n;
  Array a(type, values), b(type, matrices(type, stride, 7)), pivots(I32, Values(count * n, 9)), infos(I32, Values(count, 9));
  const Batch as(a, count, stride), bs(b, count, stride);
  const int64_t p = is_pivoted ? at(pivots) : 0;
  const auto show = [&](const char* label, int status, const Array& result) {
    SAY("  %s: %d, info %g %g", label, status, infos.values()[0], infos.values()[1]);
    if (infos.values()[0] == 0) say_rounded("", result); else SAY("\n");
    b.reset();
  };
  if (is_pivoted) show("matinv", call(type, "matinv", {n, at(as), n, at(bs), n, at(infos), count}), b);
  show("getrf", call(type, "getrf", {n, at(as), n, p, at(infos), count}), a);
  say_rounded("  pivots", pivots);
  int info;
  for (const int operation : {0, 1, 2})
    show("getrs", call(type, "getrs", {operation, n, 2, at(as), n, p, at(bs), n, int64_t(&info), count}), b);
  show("getri", call(type, "getri", {n, at(as), n, p, at(bs), n, at(infos), count}), b);
}

void tall(const Type& type, int m, int n, const Values& values) {
  SAY("%s, %d by %d\n", type.name, m, n);
  Array a(type, values), b(type, matrices(type, m * n, 5)), infos(I32, Values(count, 9));
  const Batch as(a, count, m * n), bs(b, count, m * n);
  int info = 9;
  SHOW(call(type, "geqrf", {m, n, at(as), m, at(bs), int64_t(&info), count}) + 100 * info);
  say_rounded("  reflectors", a, 18);
  say_rounded("  their factors", b, std::min(m, n) * type.parts);
  a.reset(), b.reset();
  SHOW(call(type, "gels", {0, m, n, 1, at(as), m, at(bs), m, int64_t(&info), at(infos), count}) + 100 * info);
  say_rounded("  info", infos);
  if (infos.values()[0] == 0) say_rounded("  solution", b, n * type.parts);
}

int main() {
  for (const Type& type : {S, D, C, Z}) {
    square(type, 3, true, matrices(type, 9, 1));
    square(type, 3, false, matrices(type, 9, 2));
    tall(type, 4, 2, matrices(type, 8, 3));
    tall(type, 3, 3, matrices(type, 9, 3));
  }
  square(D, 33, true, matrices(D, 33 * 33, 4));
  square(Z, 70, true, matrices(Z, 70 * 70, 4));
  const Values singular{1, 2, 4, 2, 4, 8, 1, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0};
  square(S, 3, true, singular);
  square(S, 3, false, singular);
  tall(D, 2, 3, matrices(D, 6, 3));
  tall(D, 3, 2, {1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 2});
}
