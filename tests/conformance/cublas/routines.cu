// flags: -O1
// libs: -lcublas
// Every routine of levels 1 to 3, in every type and with every option.
#include <list>

#include "routines.h"

struct Form {
  bool is_wide, has_device_scalars;
  int m, n, k, ld, increments[2];
  Values alpha, beta;
};

const Form small_forms[] = {{false, false, 3, 4, 5, 8, {1, 1}, {2, 1}, {-1, 3}},
                            {true, true, 5, 3, 4, 7, {2, -3}, {-1, 2}, {2, 1}},
                            {true, false, 4, 5, 3, 6, {-2, 2}, {1, 0}, {0, 0}},
                            {false, true, 3, 4, 5, 8, {1, 1}, {0, 0}, {2, -1}},
                            {false, false, 3, 4, 0, 8, {1, 1}, {2, 0}, {3, 0}}};
// These are large enough to be shared among workers.
const Form large_matrices{false, false, 290, 271, 283, 293, {1, -2}, {2, 1}, {-1, 1}};
const Form long_vectors{false, false, 1, 140001, 1, 2, {1, -2}, {2, 1}, {-1, 1}};

int choices_for(char letter) { return letter == 'o' ? 3 : strchr("uds", letter) ? 2 : 1; }

bool solves(const Routine& routine) { return strstr(routine.name, "sv") || strstr(routine.name, "sm"); }

// Tries every `step`th combination of the options.
uint32_t run(cublasHandle_t handle, const Routine& routine, const Form& form, int step) {
  const int stride = form.ld * std::max({form.m, form.n, form.k, 5});
  const int count = routine.parameters.back() == 'b' ? 2 : 1;
  const Function function = form.is_wide && routine.wide ? routine.wide : routine.narrow;
  MUST(cublasSetPointerMode(handle, cublasPointerMode_t(form.has_device_scalars)));

  std::list<Array> inputs, outputs;
  std::list<HostArray> host_outputs;
  std::list<Batch> batches;
  std::vector<int64_t> arguments;
  int combinations = 1, vectors = 0, bands = 0;
  for (const char letter : routine.parameters) {
    const uint32_t seed = arguments.size();
    void* pointer = nullptr;
    if (strchr("ACPQ", letter)) {
      // A triangle of 1 and -1 has an exact inverse.
      const Array& array = (strchr("AP", letter) ? inputs : outputs)
                               .emplace_back(routine.type, count * stride, seed, solves(routine) ? 1 : 2);
      pointer = strchr("PQ", letter) ? batches.emplace_back(array, count, stride).address : array.address;
    } else if (strchr("ae", letter)) {
      const Array& scalar = inputs.emplace_back(routine.type, letter == 'a' ? form.alpha : form.beta);
      pointer = form.has_device_scalars ? scalar.address : scalar.host.address;
    } else if (strchr("RIN", letter)) {
      const Type& type = letter == 'I' ? I32 : routine.type;
      pointer = form.has_device_scalars ? outputs.emplace_back(type, Values{9, 9}).address
                                        : host_outputs.emplace_back(type, Values{9, 9}).address;
    }
    combinations *= choices_for(letter);
    arguments.push_back(letter == 'm'   ? form.m
                        : letter == 'n' ? form.n
                        : letter == 'k' ? form.k
                        : letter == 'l' ? form.ld
                        : letter == 'w' ? form.ld / 3 - bands++
                        : letter == 'i' ? form.increments[vectors++]
                        : letter == 'z' ? stride
                        : letter == 'b' ? count
                                        : int64_t(pointer));
  }

  uint32_t digest = 0;
  for (int combination = (combinations - 1) % step; combination < combinations; combination += step) {
    for (size_t i = 0, rest = combination; i < arguments.size(); ++i) {
      const int choices = choices_for(routine.parameters[i]);
      if (choices > 1) arguments[i] = rest % choices, rest /= choices;
    }
    const int status = call(function, handle, arguments);
    Values results;
    for (const HostArray& output : host_outputs) results = output.values();
    for (Array& output : outputs) {
      const Values values = output.values();
      results.insert(results.end(), values.begin(), values.end());
      output.reset();
    }
    if (routine.parameters.back() == 'N') results[0] = std::round(results[0] * 16);
    digest = digest_of(results, digest + status);
  }
  return digest;
}

int main() {
  const cublasHandle_t handle = new_handle();
  for (const Routine& routine : exact_routines) {
    SAY("%s:", routine.name);
    for (const Form& form : small_forms) SAY(" %08x", run(handle, routine, form, 1));
    if (!solves(routine) && (routine.type.id == CUDA_R_32F || routine.type.id == CUDA_C_64F)) {
      const bool is_level_1 = routine.parameters[0] == 'n';
      SAY(" %08x", run(handle, routine, is_level_1 ? long_vectors : large_matrices, 5));
    }
    SAY("\n");
  }
}
