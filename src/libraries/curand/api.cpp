// The functions of curand.h.
#include <curand.h>

#include "libraries/curand/direction_vectors.h"
#include "libraries/curand/generator.h"
#include "libraries/curand/poisson.h"
#include "libraries/entry.h"
#include "libraries/handles.h"
#include "libraries/host.h"

namespace hostwarp::libraries {

const Statuses kStatuses = {
    .notSupported = CURAND_STATUS_ARCH_MISMATCH,
    .notInitialized = CURAND_STATUS_INITIALIZATION_FAILED,
    .outOfMemory = CURAND_STATUS_ALLOCATION_FAILED,
    .invalidValue = CURAND_STATUS_NOT_INITIALIZED,
    .executionFailed = CURAND_STATUS_LAUNCH_FAILURE,
    .internalError = CURAND_STATUS_INTERNAL_ERROR,
};

namespace curand {
namespace {

using Generators = Handles<Generator, curandGenerator_t, CURAND_STATUS_NOT_INITIALIZED>;

template <bool kIsOnHost>
void create(curandGenerator_t* handle, curandRngType_t type) {
  curandGenerator_t& result = onHost(handle);
  if (!kIsOnHost) useDevice();
  result = Generators::create(type, kIsOnHost);
}

template <class Value, Formula Formulas::* kFormula>
void generate(curandGenerator_t handle, Value* output, size_t count) {
  const auto generator = Generators::get(handle);
  generator->generate({generator->formulas().*kFormula, sizeof(Value)}, output, count);
}

template <class Real, Formula Formulas::* kFormula, bool kIsLogNormal>
void generateNormal(curandGenerator_t handle, Real* output, size_t count, Real mean,
                    Real deviation) {
  const auto generator = Generators::get(handle);
  const auto scale = [=](const void* from, void* to, int64_t values) {
    scaleNormals(static_cast<const Real*>(from), static_cast<Real*>(to), values, mean, deviation,
                 kIsLogNormal);
  };
  generator->generate({generator->formulas().*kFormula, sizeof(Real), scale}, output, count);
}

template <class Word, curandDirectionVectorSet_t kPlain, curandDirectionVectorSet_t kScrambled>
void getDirectionVectors(Word (**vectors)[8 * sizeof(Word)], curandDirectionVectorSet_t set) {
  if (set == kScrambled)
    fail(CURAND_STATUS_OUT_OF_RANGE,
         "the scrambled vectors are not supported, because they are NVIDIA's; use the plain ones");
  require(set == kPlain, CURAND_STATUS_OUT_OF_RANGE);
  // The program may use it until it ends.
  static auto& table = *new std::vector<Word>(directionVectors<Word>(kMostDimensions));
  onHost(vectors) = reinterpret_cast<Word(*)[8 * sizeof(Word)]>(table.data());
}

}  // namespace

HOSTWARP_FUNCTION(curandGetVersion, int* version) { onHost(version) = CURAND_VERSION; }

HOSTWARP_FUNCTION(curandGetProperty, libraryPropertyType property, int* value) {
  constexpr int kVersion[] = {CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH};
  require(unsigned(property) <= PATCH_LEVEL, CURAND_STATUS_OUT_OF_RANGE);
  onHost(value) = kVersion[property];
}

HOSTWARP_DEFINE(curandCreateGenerator, create<false>);
HOSTWARP_DEFINE(curandCreateGeneratorHost, create<true>);

HOSTWARP_FUNCTION(curandDestroyGenerator, curandGenerator_t generator) {
  Generators::destroy(generator);
}

HOSTWARP_FUNCTION(curandSetStream, curandGenerator_t generator, cudaStream_t stream) {
  Generators::get(generator)->setStream(stream);
}

HOSTWARP_FUNCTION(curandSetPseudoRandomGeneratorSeed, curandGenerator_t generator, uint64_t seed) {
  Generators::get(generator)->setSeed(seed);
}

HOSTWARP_FUNCTION(curandSetGeneratorOffset, curandGenerator_t generator, uint64_t offset) {
  Generators::get(generator)->setOffset(offset);
}

HOSTWARP_FUNCTION(curandSetGeneratorOrdering, curandGenerator_t generator,
                  curandOrdering_t ordering) {
  Generators::get(generator)->setOrdering(ordering);
}

HOSTWARP_FUNCTION(curandSetQuasiRandomGeneratorDimensions, curandGenerator_t generator,
                  unsigned dimensions) {
  Generators::get(generator)->setDimensions(dimensions);
}

HOSTWARP_FUNCTION(curandGenerateSeeds, curandGenerator_t generator) {
  Generators::get(generator)->seedEngine();
}

HOSTWARP_DEFINE(curandGenerate, generate<unsigned, &Formulas::bits32>);
HOSTWARP_DEFINE(curandGenerateLongLong, generate<unsigned long long, &Formulas::bits64>);
HOSTWARP_DEFINE(curandGenerateUniform, generate<float, &Formulas::uniformFloat>);
HOSTWARP_DEFINE(curandGenerateUniformDouble, generate<double, &Formulas::uniformDouble>);
HOSTWARP_DEFINE(curandGenerateNormal, generateNormal<float, &Formulas::normalFloat, false>);
HOSTWARP_DEFINE(curandGenerateNormalDouble, generateNormal<double, &Formulas::normalDouble, false>);
HOSTWARP_DEFINE(curandGenerateLogNormal, generateNormal<float, &Formulas::normalFloat, true>);
HOSTWARP_DEFINE(curandGenerateLogNormalDouble,
                generateNormal<double, &Formulas::normalDouble, true>);

HOSTWARP_FUNCTION(curandGeneratePoisson, curandGenerator_t handle, unsigned* output, size_t count,
                  double mean) {
  const auto generator = Generators::get(handle);
  require(mean > 0 && mean <= 400000, CURAND_STATUS_OUT_OF_RANGE);
  if (!generator->formulas().poissonUniform.apply)
    fail(CURAND_STATUS_TYPE_ERROR,
         "this generator is not supported; use XORWOW, MRG32k3a or Philox");
  generator->generate(poissonDistribution(generator->formulas(), mean), output, count);
}

HOSTWARP_DEFINE(curandGetDirectionVectors32,
                getDirectionVectors<unsigned, CURAND_DIRECTION_VECTORS_32_JOEKUO6,
                                    CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6>);
HOSTWARP_DEFINE(curandGetDirectionVectors64,
                getDirectionVectors<unsigned long long, CURAND_DIRECTION_VECTORS_64_JOEKUO6,
                                    CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6>);

}  // namespace curand
}  // namespace hostwarp::libraries
