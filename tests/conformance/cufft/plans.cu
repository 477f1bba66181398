// libs: -lcufft
// Every way to make a plan, bad arguments, work areas, streams and graphs, and arrays that are
// spread over several devices, for which one device is named several times.
#include <cufftXt.h>

#include <cmath>
#include <functional>

#include "api_check.h"

using Ints = std::vector<int>;

cufftComplex *input, *output;
size_t bytes[16];

cufftHandle created() {
  cufftHandle plan;
  MUST(cufftCreate(&plan));
  return plan;
}

cufftHandle planned(int length, cufftType type = CUFFT_C2C) {
  cufftHandle plan;
  MUST(cufftPlan1d(&plan, length, type, 1));
  return plan;
}

template <class T>
T* or_null(std::vector<T>& values) {
  return values.empty() ? nullptr : values.data();
}

// Small whole numbers, whose transforms of length 4 are exact.
std::vector<float> samples(size_t count) {
  std::vector<float> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = i * i % 1009 % 11;
  return values;
}

template <class Real>
std::vector<long> rounded(const void* device, size_t count) {
  std::vector<long> values;
  for (const Real value : download(static_cast<const Real*>(device), count))
    values.push_back(std::lround(value));
  return values;
}

template <class Real>
void upload_samples() {
  const std::vector<float> values = samples(128);
  MUST(cudaMemcpy(input, std::vector<Real>(values.begin(), values.end()).data(), 128 * sizeof(Real),
                  cudaMemcpyHostToDevice));
}

template <class Real, class Complex, class C2C, class R2C, class C2R>
void typed_calls(cufftType c2c, C2C complex, cufftType r2c, R2C forward, cufftType c2r,
                 C2R inverse) {
  cufftHandle plan;
  auto *from = reinterpret_cast<Complex*>(input), *to = reinterpret_cast<Complex*>(output);
  upload_samples<Real>();
  MUST(cufftPlan3d(&plan, 2, 1, 4, c2c));
  MUST(complex(plan, from, to, CUFFT_INVERSE));
  show("inverse in 3 dimensions", rounded<Real>(to, 16));
  MUST(cufftPlan2d(&plan, 2, 4, r2c));
  MUST(forward(plan, reinterpret_cast<Real*>(from), to));
  show("real in 2 dimensions", rounded<Real>(to, 12));
  plan = created();
  MUST(cufftMakePlan1d(plan, 4, c2r, 2, bytes));
  MUST(inverse(plan, from, reinterpret_cast<Real*>(to)));
  show("to real, from what is not symmetric", rounded<Real>(to, 8));
  long long length = 4;
  plan = created();
  MUST(cufftMakePlanMany64(plan, 1, &length, &length, 1, 1, &length, 1, 3, r2c, 3, bytes));
  MUST(forward(plan, reinterpret_cast<Real*>(from), to));
  show("windows that overlap", rounded<Real>(to, 18));
}

struct Arguments {
  Ints lengths = {4, 8}, in_embed = {4, 8}, out_embed = {4, 8};
  int rank = 2, in_stride = 1, in_distance = 32, out_stride = 1, out_distance = 32, batch = 2;
  int type = CUFFT_C2C;
};

void try_planning(const char* label, const std::function<void(Arguments&)>& change) {
  Arguments a;
  change(a);
  const auto call = [&](auto function, auto... first) {
    return [=, &a](auto... last) {
      return int(function(first..., a.rank, or_null(a.lengths), or_null(a.in_embed), a.in_stride,
                          a.in_distance, or_null(a.out_embed), a.out_stride, a.out_distance,
                          cufftType(a.type), a.batch, last...));
    };
  };
  cufftHandle plan;
  show(label, Ints{call(cufftPlanMany, &plan)(), call(cufftMakePlanMany, created())(bytes),
                   call(cufftGetSizeMany, created())(bytes), call(cufftEstimateMany)(bytes)});
}
#define TRY_PLANNING(...) try_planning(#__VA_ARGS__, [](Arguments& a) { __VA_ARGS__; })

void bad_plans() {
  TRY_PLANNING(a.rank = 0);
  TRY_PLANNING(a.rank = 4);
  TRY_PLANNING(a.lengths.clear());
  TRY_PLANNING(a.lengths[0] = 0);
  TRY_PLANNING(a.lengths[0] = -1);
  TRY_PLANNING(a.batch = 0);
  TRY_PLANNING(a.type = 0, a.rank = 0);
  TRY_PLANNING(a.in_embed.clear());
  TRY_PLANNING(a.out_embed.clear());
  TRY_PLANNING(a.in_embed.clear(), a.out_embed.clear(), a.in_stride = a.out_distance = 0);
  TRY_PLANNING(a.in_embed[0] = 0);
  TRY_PLANNING(a.out_embed[1] = -1);
  TRY_PLANNING(a.in_stride = 0);
  TRY_PLANNING(a.out_stride = -1);
  TRY_PLANNING(a.in_distance = 0, a.batch = 1);
  TRY_PLANNING(a.out_distance = -32);
  cufftHandle plan;
  show("null results",
       Ints{cufftCreate(nullptr), cufftPlan1d(nullptr, 8, CUFFT_C2C, 1),
            cufftMakePlan2d(created(), 8, 8, CUFFT_C2C, nullptr),
            cufftEstimate3d(2, 2, 2, CUFFT_C2C, nullptr), cufftGetSize(planned(8), nullptr),
            cufftGetProperty(MAJOR_VERSION, nullptr)});
  show("too large", int(cufftPlan3d(&plan, 1 << 16, 1 << 16, 1 << 16, CUFFT_C2C)));

  const cudaDataType types[] = {CUDA_R_32F, CUDA_C_32F, CUDA_C_64F,
                                CUDA_R_16F, CUDA_C_16F, CUDA_C_8I};
  long long length = 12;
  for (const cudaDataType in : types) {
    Ints statuses;
    for (const cudaDataType out : types)
      for (const cudaDataType execution : {CUDA_R_32F, CUDA_C_32F, CUDA_C_16F})
        statuses.push_back(cufftXtGetSizeMany(created(), 1, &length, nullptr, 1, 0, in, nullptr, 1,
                                              0, out, 1, bytes, execution));
    show("from type " + as_text(int(in)), statuses);
  }
}

void handles() {
  const auto destroyed = [] {
    const cufftHandle plan = planned(8);
    MUST(cufftDestroy(plan));
    return plan;
  };
  const std::pair<const char*, std::function<cufftHandle()>> kinds[] = {
      {"zero", [] { return 0; }},
      {"null", [] { return CUFFT_PLAN_NULL; }},
      {"destroyed", destroyed},
      {"not made", created},
      {"made", [] { return planned(8); }}};
  long long value;
  int devices[] = {0, 0};
  for (const auto& [label, plan] : kinds)
    show(std::string(label) + " handle",
         Ints{cufftExecC2C(plan(), input, output, CUFFT_FORWARD), cufftSetStream(plan(), 0),
              cufftSetWorkArea(plan(), output), cufftSetAutoAllocation(plan(), 0),
              cufftGetSize(plan(), bytes), cufftGetSize1d(plan(), 8, CUFFT_C2C, 1, bytes),
              cufftMakePlan1d(plan(), 16, CUFFT_C2C, 1, bytes), cufftXtSetGPUs(plan(), 2, devices),
              cufftXtSetWorkAreaPolicy(plan(), CUFFT_WORKAREA_MINIMAL, bytes),
              cufftXtSetWorkAreaPolicy(plan(), CUFFT_WORKAREA_PERFORMANCE, bytes),
              cufftSetPlanPropertyInt64(plan(), cufftProperty(1), 1),
              cufftGetPlanPropertyInt64(plan(), cufftProperty(1), &value),
              cufftGetPlanPropertyInt64(plan(), cufftProperty(2), &value),
              cufftResetPlanProperty(plan(), cufftProperty(3)), cufftDestroy(plan())});
}

void bad_runs() {
  auto* odd = reinterpret_cast<float*>(input) + 1;
  for (const cufftType type : {CUFFT_C2C, CUFFT_R2C, CUFFT_C2R}) {
    const cufftHandle plan = planned(8, type);
    const int direction = type == CUFFT_C2R ? CUFFT_INVERSE : CUFFT_FORWARD;
    Ints statuses;
    for (const int each : {-1, 1, 0, 2}) statuses.push_back(cufftXtExec(plan, input, output, each));
    show(
        "directions, other types' calls, misaligned", statuses,
        Ints{cufftExecR2C(plan, &input->x, output), cufftExecC2R(plan, input, &output->x)},
        Ints{cufftXtExec(plan, odd, output, direction), cufftXtExec(plan, output, odd, direction)});
  }
}

void work_areas() {
  for (const int length : {8, 4099}) {
    const cufftHandle plan = created();
    MUST(cufftSetAutoAllocation(plan, 0));
    MUST(cufftMakePlan1d(plan, length, CUFFT_C2C, 1, bytes));
    MUST(cufftGetSize(plan, bytes + 1));
    MUST(cufftEstimate1d(length, CUFFT_C2C, 1, bytes + 2));
    const int without = cufftExecC2C(plan, input, output, CUFFT_FORWARD);
    MUST(cufftSetWorkArea(plan, device_zeros<char>(bytes[0] + 1)));
    const int with = cufftExecC2C(plan, input, output, CUFFT_FORWARD);
    show("work area for " + as_text(length), bytes[0] > 0, bytes[0] == bytes[1],
         bytes[0] <= bytes[2], without, with, cudaDeviceSynchronize());
  }
}

void streams_and_graphs() {
  const cudaStream_t stream = new_stream();
  const cufftHandle plan = planned(4);
  upload_samples<float>();
  MUST(cudaDeviceSynchronize());
  MUST(cufftSetStream(plan, stream));
  cudaGraph_t graph;
  cudaGraphExec_t launchable;
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  MUST(cufftExecC2C(plan, input, input, CUFFT_FORWARD));
  MUST(cudaStreamEndCapture(stream, &graph));
  MUST(cudaGraphInstantiate(&launchable, graph));
  show("captured", rounded<float>(input, 8));
  for (int i = 0; i < 2; ++i) MUST(cudaGraphLaunch(launchable, stream));
  MUST(cufftExecC2C(plan, input, input, CUFFT_INVERSE));
  MUST(cudaStreamSynchronize(stream));
  show("forward twice and back once", rounded<float>(input, 8));
}

// Shows some of what the second device holds before and after, and compares with one device.
void spread(int devices, Ints lengths, int batch, cufftType type, cufftXtSubFormat format) {
  const std::string label = as_text(batch) + " of " + as_text(lengths) + " of type " +
                            as_text(int(type)) + " on " + as_text(devices) + " from format " +
                            as_text(int(format));
  const auto make = [&](cufftHandle plan) {
    return cufftMakePlanMany(plan, lengths.size(), lengths.data(), nullptr, 1, 0, nullptr, 1, 0,
                             type, batch, bytes);
  };
  const cufftHandle plan = created(), single = created();
  MUST(cufftXtSetGPUs(plan, devices, Ints(devices).data()));
  if (const int status = make(plan)) return show(label, status);
  MUST(make(single));

  size_t reals = batch * (type == CUFFT_C2C ? 2 * lengths.back() : lengths.back() / 2 * 2 + 2);
  for (size_t i = 0; i + 1 < lengths.size(); ++i) reals *= lengths[i];
  std::vector<float> host = samples(reals);
  const int direction = type == CUFFT_C2R ? CUFFT_INVERSE : CUFFT_FORWARD;
  MUST(cudaMemcpy(input, host.data(), reals * 4, cudaMemcpyHostToDevice));
  MUST(cufftXtExec(single, input, input, direction));
  const std::vector<float> right = download(&input->x, reals);

  cudaLibXtDesc* array;
  MUST(cufftXtMalloc(plan, &array, format));
  const cudaXtDesc& parts = *array->descriptor;
  for (int i = 0; i < devices; ++i) MUST(cudaMemset(parts.data[i], 0, parts.size[i]));
  MUST(cudaDeviceSynchronize());
  const auto second_part = [&] {
    return rounded<float>(static_cast<float*>(parts.data[1]) + 14, 6);
  };
  MUST(cufftXtMemcpy(plan, array, host.data(), CUFFT_COPY_HOST_TO_DEVICE));
  const std::vector<long> before = second_part();
  MUST(cufftXtExecDescriptor(plan, array, array, direction));
  MUST(cudaDeviceSynchronize());
  MUST(cufftXtMemcpy(plan, host.data(), array, CUFFT_COPY_DEVICE_TO_HOST));
  bool agrees = true;
  for (size_t i = 0; i < reals; ++i) {
    const bool is_padding =
        type == CUFFT_C2R && int(i % (lengths.back() / 2 * 2 + 2)) >= lengths.back();
    agrees &= is_padding || std::fabs(host[i] - right[i]) < 0.05;
  }
  show(label, std::vector<size_t>(parts.size, parts.size + devices), "|", before, "|",
       array->subFormat, "|", second_part(), agrees);
  MUST(cufftXtFree(array));
  MUST(cufftDestroy(plan));
}

void several_devices() {
  for (Ints devices : {Ints{0}, Ints{0, 99}, Ints{0, -1}, Ints(17)})
    show("bad devices", int(cufftXtSetGPUs(created(), devices.size(), devices.data())));
  const auto natural = CUFFT_XT_FORMAT_INPLACE, shuffled = CUFFT_XT_FORMAT_INPLACE_SHUFFLED;
  spread(2, {32}, 1, CUFFT_C2C, natural);
  spread(2, {100}, 1, CUFFT_C2C, natural);
  spread(3, {128}, 1, CUFFT_C2C, natural);
  spread(2, {256}, 1, CUFFT_R2C, natural);
  spread(2, {32, 31}, 1, CUFFT_C2C, natural);
  spread(2, {64}, 1, CUFFT_C2C, natural);
  spread(2, {2048}, 1, CUFFT_C2C, CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED);
  spread(4, {1024}, 1, CUFFT_C2C, natural);
  spread(2, {12}, 5, CUFFT_C2C, natural);
  spread(2, {33, 35}, 1, CUFFT_C2C, natural);
  spread(3, {32, 34, 3}, 1, CUFFT_C2C, shuffled);
  spread(2, {33, 34}, 1, CUFFT_R2C, natural);
  spread(2, {32, 33, 4}, 1, CUFFT_C2R, shuffled);
}

int main() {
  input = device_zeros<cufftComplex>(8192);
  output = device_zeros<cufftComplex>(8192);
  typed_calls<float, cufftComplex>(CUFFT_C2C, cufftExecC2C, CUFFT_R2C, cufftExecR2C, CUFFT_C2R,
                                   cufftExecC2R);
  typed_calls<double, cufftDoubleComplex>(CUFFT_Z2Z, cufftExecZ2Z, CUFFT_D2Z, cufftExecD2Z,
                                          CUFFT_Z2D, cufftExecZ2D);
  bad_plans();
  bad_runs();
  work_areas();
  streams_and_graphs();
  several_devices();
  handles();
}
