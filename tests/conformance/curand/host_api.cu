// libs: -lcurand
// The numbers of cuRAND's host API: every generator and ordering, from offsets, through calls of
// mixed kinds and sizes, and after its options change. Then its statuses, and graphs.
#include <curand.h>

#include <cmath>
#include <cstdint>

#include "api_check.h"

constexpr size_t kMost = 280002;  // Past one round of Philox's threads.
void* device_buffer;

struct Generator {
  curandGenerator_t handle;
  bool on_host;

  explicit Generator(curandRngType_t type, bool on_host = false) : on_host(on_host) {
    MUST((on_host ? curandCreateGeneratorHost : curandCreateGenerator)(&handle, type));
  }
  ~Generator() { MUST(curandDestroyGenerator(handle)); }
  operator curandGenerator_t() const { return handle; }
};

// Exact values are hashed. Others are summed with scattered signs, so that rounding cancels.
template <class T, class... Parameters, class... Arguments>
std::string draw(const Generator& generator, size_t count,
                 curandStatus_t (*generate)(curandGenerator_t, T*, size_t, Parameters...),
                 Arguments... arguments) {
  std::vector<T> values(count);
  T* output = generator.on_host ? values.data() : static_cast<T*>(device_buffer);
  if (const int status = generate(generator, output, count, arguments...))
    return "[" + as_text(status) + "]";
  if (!generator.on_host && count) values = download(output, count);
  uint64_t hash = 0, signs = 1;
  double sum = 0;
  for (const T value : values) {
    uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    hash = (hash ^ bits) * 0x9e3779b97f4a7c15 + (hash >> 32);
    signs = signs * 6364136223846793005 + 1;
    sum += signs >> 63 ? double(value) : -double(value);
  }
  char text[32];
  if (sizeof...(Parameters) == 2) {
    std::snprintf(text, sizeof text, "%.2f", sum / std::sqrt(count + 1));
  } else {
    std::snprintf(text, sizeof text, "%08x", unsigned(hash >> 32));
  }
  return text;
}

std::string bits(const Generator& generator, size_t count) {
  return draw(generator, count, curandGenerate);
}

std::vector<std::string> mixed_calls(const Generator& g, size_t unit) {
  const size_t many = kMost / (2 * unit) * 2 * unit;
  return {bits(g, 3 * unit),
          draw(g, 5 * unit, curandGenerateLongLong),
          draw(g, 6 * unit, curandGenerateUniformDouble),
          draw(g, 7 * unit, curandGenerateNormal, 1, 2),
          draw(g, many, curandGenerateUniform),
          draw(g, 9002 * unit, curandGenerateNormal, 1, 2),
          draw(g, 9002 * unit, curandGenerateNormalDouble, -1, 3),
          draw(g, 1001 * unit, curandGenerateUniformDouble),
          draw(g, 300 * unit, curandGenerateLogNormal, 0.5, 0.25),
          draw(g, 300 * unit, curandGenerateLogNormalDouble, 0.25, 0.5),
          bits(g, many)};
}

struct Named {
  const char* name;
  curandRngType_t type;
};
const Named kXorwow = {"XORWOW", CURAND_RNG_PSEUDO_DEFAULT},
            kMrg = {"MRG32k3a", CURAND_RNG_PSEUDO_MRG32K3A},
            kPhilox = {"Philox", CURAND_RNG_PSEUDO_PHILOX4_32_10},
            kMtgp = {"MTGP32", CURAND_RNG_PSEUDO_MTGP32},
            kSobol32 = {"Sobol32", CURAND_RNG_QUASI_DEFAULT},
            kSobol64 = {"Sobol64", CURAND_RNG_QUASI_SOBOL64};

void sequences() {
  for (const auto [name, type] : {kXorwow, kMrg, kPhilox, kMtgp}) {
    show(std::string(name) + " as created", mixed_calls(Generator(type), 1));
    for (const int ordering : {100, 102, 103}) {
      const Generator g(type, ordering == 100);
      if (curandSetGeneratorOrdering(g, curandOrdering_t(ordering))) continue;
      MUST(curandSetPseudoRandomGeneratorSeed(g, 0x1234fffff000 + ordering));
      curandSetGeneratorOffset(g, ordering == 103 ? (1ull << 40) + 77 : 5001);
      show(std::string(name) + " in order " + as_text(ordering), mixed_calls(g, 1));
    }
  }
  for (const auto [name, type] : {kSobol32, kSobol64}) {
    for (const unsigned dimensions : {1, 3, 20}) {
      const Generator g(type, dimensions == 3);
      MUST(curandSetQuasiRandomGeneratorDimensions(g, dimensions));
      MUST(curandSetGeneratorOffset(g, dimensions == 20 ? (1ull << 32) - 9 : dimensions - 1));
      show(std::string(name) + " in " + as_text(dimensions), mixed_calls(g, dimensions));
    }
    const Generator g(type);
    MUST(curandSetQuasiRandomGeneratorDimensions(g, 20000));
    MUST(curandSetGeneratorOffset(g, 0x5555555555555555));
    show(std::string(name) + " in 20000", draw(g, 40000, curandGenerateUniformDouble));
  }
}

// Means that are large give counts that can differ by rounding, so few of those are drawn.
void poisson() {
  for (const auto [name, type] : {kXorwow, kMrg, kPhilox}) {
    const Generator g(type);
    MUST(curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_LEGACY));
    std::vector<std::string> results;
    for (const double mean : {0.01, 4.0, 31.5, 777.0, 1999.0, 0.0, -1.0, 400001.0})
      results.push_back(draw(g, 5001, curandGeneratePoisson, mean));
    for (int round = 0; round < 3; ++round) {
      results.push_back(draw(g, 21, curandGeneratePoisson, 2000.0));
      bits(g, 4096 - 21);
    }
    show(std::string(name) + " Poisson", results);
  }
}

void changed_options() {
  for (const auto [name, type] : {kXorwow, kMrg, kPhilox}) {
    const Generator g(type);
    std::vector<std::string> results = {bits(g, 10)};
    const auto then = [&](curandStatus_t status) {
      MUST(status);
      results.push_back(bits(g, 10));
    };
    then(curandSetPseudoRandomGeneratorSeed(g, 0));
    then(curandSetPseudoRandomGeneratorSeed(g, 8));
    then(curandSetGeneratorOffset(g, 0));
    then(curandSetGeneratorOffset(g, 0));
    then(curandGenerateSeeds(g));
    then(curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_LEGACY));
    show(std::string(name) + " after changes", results);
  }
}

template <class Word, class Get>
void direction_vectors(Get get, int set) {
  Word(*vectors)[8 * sizeof(Word)];
  MUST(get(&vectors, curandDirectionVectorSet_t(set)));
  Word hash = 0;
  for (int dimension = 0; dimension < 20000; ++dimension)
    for (const Word vector : vectors[dimension]) hash = hash * 31 + vector + (hash >> 17);
  show("direction vectors", hash, int(get(&vectors, curandDirectionVectorSet_t(204 - set))));
}

void statuses() {
  for (const auto [name, type] : {kXorwow, kMrg, kPhilox, kMtgp, kSobol32, kSobol64}) {
    for (const bool on_host : {false, true}) {
      const Generator g(type, on_host);
      std::vector<int> results = {curandSetPseudoRandomGeneratorSeed(g, 1),
                                  curandSetGeneratorOffset(g, 1)};
      for (const int ordering : {0, 100, 102, 103, 104, 201, 101})
        results.push_back(curandSetGeneratorOrdering(g, curandOrdering_t(ordering)));
      for (const unsigned dimensions : {0, 20001, 2})
        results.push_back(curandSetQuasiRandomGeneratorDimensions(g, dimensions));
      show(std::string(name) + " statuses", results, bits(g, 0), bits(g, 3),
           draw(g, 0, curandGenerateLongLong));
    }
  }
  curandGenerator_t unmade;
  int value = 0;
  show("bad type", int(curandCreateGenerator(&unmade, curandRngType_t(7))));
  show("no generator", int(curandGenerate(nullptr, nullptr, 4)), int(curandGenerateSeeds(nullptr)),
       int(curandSetStream(nullptr, 0)), int(curandDestroyGenerator(nullptr)),
       int(curandCreateGenerator(nullptr, CURAND_RNG_PSEUDO_DEFAULT)));
  show("bad property", int(curandGetProperty(libraryPropertyType(3), &value)));
  MUST(curandGetVersion(&value));
  show("major version", value / 1000);
}

void graphs() {
  const cudaStream_t stream = new_stream();
  auto* output = static_cast<unsigned*>(device_buffer);
  for (const auto [name, type] : {kXorwow, kMrg, kPhilox, kMtgp, kSobol32}) {
    const Generator g(type);
    MUST(curandSetStream(g, stream));
    MUST(curandGenerate(g, output, 8));
    MUST(cudaStreamSynchronize(stream));
    cudaGraph_t graph;
    cudaGraphExec_t launchable;
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    const int status = curandGenerate(g, output, 8);
    MUST(cudaStreamEndCapture(stream, &graph));
    MUST(cudaGraphInstantiate(&launchable, graph));
    std::vector<unsigned> numbers;
    for (int i = 0; i < 3; ++i) {
      MUST(i < 2 ? int(cudaGraphLaunch(launchable, stream)) : curandGenerate(g, output, 8));
      MUST(cudaStreamSynchronize(stream));
      numbers.push_back(download(output, 8)[7]);
    }
    show(std::string(name) + " in a graph", status, numbers);
  }

  const Generator fresh(CURAND_RNG_PSEUDO_DEFAULT);
  cudaGraph_t graph;
  MUST(curandSetStream(fresh, stream));
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  const int status = curandGenerate(fresh, output, 8);
  show("a first call in a capture", status, cudaStreamEndCapture(stream, &graph));
}

int main() {
  device_buffer = device_zeros<double>(kMost);
  sequences();
  poisson();
  changed_options();
  direction_vectors<unsigned>(curandGetDirectionVectors32, 101);
  direction_vectors<unsigned long long>(curandGetDirectionVectors64, 103);
  statuses();
  graphs();
}
