// expf from underflow to overflow, and sines and cosines where only some lanes have a huge angle.
#include <cmath>
#include <limits>

#include "../simt_check.h"

constexpr int kWidth = 400, kHeight = 170;

struct Exp {
  template <class T>
  __host__ __device__ T operator()(T x) const {
    return std::exp(x);
  }
};
// nvcc fuses the last step of expf with this sum.
struct OnePlusExp {
  template <class T>
  __host__ __device__ T operator()(T x) const {
    return 1 + std::exp(-x);
  }
};
struct Sine {
  template <class T>
  __host__ __device__ T operator()(T x) const {
    return std::sin(x);
  }
};
struct Cosine {
  template <class T>
  __host__ __device__ T operator()(T x) const {
    return std::cos(x);
  }
};

template <class T, class Function>
__global__ void apply(T* values, Function function) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < kWidth && y < kHeight && (x + y) % 5 != 4)
    values[y * kWidth + x] = function(values[y * kWidth + x]);
}

template <class T, class Function, class Make>
void check(const char* name, Function function, Make make) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> inputs = values_of<T>(kWidth * kHeight, make);
  int next = 0;
  for (const T special : {Limits::infinity(), Limits::quiet_NaN(), Limits::max(), T(0), T(88.72)}) {
    inputs[next] = special;
    inputs[next + 1] = -special;
    next += 5;
  }
  DeviceArray<T> values(inputs);
  apply<<<dim3(kWidth / 16, kHeight / 16 + 1), dim3(16, 16)>>>(values.data(), function);
  const std::vector<T> outputs = values.host();
  int wrong = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const bool isLeft = (i % kWidth + i / kWidth) % 5 == 4;
    const double exact = isLeft ? inputs[i] : function(static_cast<double>(inputs[i]));
    const T nearest = static_cast<T>(exact);
    const T place = std::nextafter(std::abs(nearest), Limits::infinity()) - std::abs(nearest);
    wrong += std::isnan(nearest) ? !std::isnan(outputs[i])
                                 : outputs[i] != nearest && !(std::abs(outputs[i] - exact) <= 2.5 * place);
  }
  std::printf("%s: %d of %zu are off by more than two and a half places\n", name, wrong,
              inputs.size());
}

int main() {
  const auto exponent = [](u32 i) { return scramble(i) * 0x1p-32 * 220 - 110; };
  const auto angle = [](u32 i) {
    return std::ldexp(scramble(i) * 0x1p-31 - 1, scramble(~i) % 4 ? 3 : scramble(i + 1) % 120);
  };
  check<float>("expf", Exp(), exponent);
  check<float>("1 + expf", OnePlusExp(), exponent);
  check<float>("sinf", Sine(), angle);
  check<float>("cosf", Cosine(), angle);
  check<double>("sin", Sine(), angle);
  check<double>("cos", Cosine(), angle);
}
