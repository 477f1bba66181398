#include "libraries/curand/generator.h"

#include <algorithm>

#include "libraries/curand/direction_vectors.h"
#include "libraries/host.h"

namespace hostwarp::libraries::curand {

struct GeneratorType {
  curandRngType_t type;
  std::shared_ptr<Engine> (*seed)(Run&, const Seeding&);
  const Formulas& formulas;
  int lanes = 0, legacyLanes = 0;

  bool isQuasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }
  bool isMtgp32() const { return type == CURAND_RNG_PSEUDO_MTGP32; }
  bool isPhilox() const { return type == CURAND_RNG_PSEUDO_PHILOX4_32_10; }
};

namespace {

// These can be created, since a program may offer several generators and use only one.
std::shared_ptr<Engine> refuseMt19937(Run& /*run*/, const Seeding& /*seeding*/) {
  fail(CURAND_STATUS_TYPE_ERROR, "MT19937 is not supported; choose another generator");
}

std::shared_ptr<Engine> refuseScrambled(Run& /*run*/, const Seeding& /*seeding*/) {
  fail(CURAND_STATUS_TYPE_ERROR,
       "scrambled Sobol is not supported, because its tables are NVIDIA's; use plain Sobol");
}

constexpr GeneratorType kKinds[] = {
    {CURAND_RNG_PSEUDO_XORWOW, seedXorwow, kXorwowFormulas, 4096, 4096},
    {CURAND_RNG_PSEUDO_MRG32K3A, seedMrg32k3a, kMrg32k3aFormulas, 81920, 4096},
    {CURAND_RNG_PSEUDO_MTGP32, seedMtgp32, kMtgp32Formulas, 192 * 256, 64 * 256},
    {CURAND_RNG_PSEUDO_PHILOX4_32_10, seedPhilox, kPhiloxFormulas, 65536, 65536},
    {CURAND_RNG_QUASI_SOBOL32, seedSobol<unsigned>, kSobol32Formulas},
    {CURAND_RNG_QUASI_SOBOL64, seedSobol<unsigned long long>, kSobol64Formulas},
    {CURAND_RNG_PSEUDO_MT19937, refuseMt19937, kMtgp32Formulas},
    {CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, refuseScrambled, kSobol32Formulas},
    {CURAND_RNG_QUASI_SCRAMBLED_SOBOL64, refuseScrambled, kSobol64Formulas},
};

const GeneratorType& kindOf(curandRngType_t type) {
  if (type == CURAND_RNG_PSEUDO_DEFAULT) type = CURAND_RNG_PSEUDO_XORWOW;
  if (type == CURAND_RNG_QUASI_DEFAULT) type = CURAND_RNG_QUASI_SOBOL32;
  for (const GeneratorType& kind : kKinds)
    if (kind.type == type) return kind;
  if (type == CURAND_RNG_TEST)
    fail(CURAND_STATUS_TYPE_ERROR, "CURAND_RNG_TEST is not supported; choose another generator");
  fail(CURAND_STATUS_TYPE_ERROR);
}

// The GPU waits for seeding to end, and so spoils a capture.
void refuseCapture(cudaStream_t stream, curandStatus_t status) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  HOSTWARP_RUNTIME(cudaStreamIsCapturing)(stream, &capture);
  if (capture == cudaStreamCaptureStatusNone) return;
  HOSTWARP_RUNTIME(cudaStreamSynchronize)(stream);
  fail(status, "seeding cannot be captured; call curandGenerateSeeds before the capture");
}

}  // namespace

Generator::Generator(curandRngType_t type, bool isOnHost)
    : kind_(kindOf(type)),
      isOnHost_(isOnHost),
      ordering_(kind_.isQuasi() ? CURAND_ORDERING_QUASI_DEFAULT : CURAND_ORDERING_PSEUDO_DEFAULT) {}

const Formulas& Generator::formulas() const { return kind_.formulas; }

template <class Option>
void Generator::change(Option& option, Option value) {
  needsSeeding_ |= option != value;
  option = value;
}

void Generator::setSeed(uint64_t seed) {
  require(!kind_.isQuasi(), CURAND_STATUS_TYPE_ERROR);
  change(seed_, seed);
}

void Generator::setOffset(uint64_t offset) {
  require(!kind_.isMtgp32(), CURAND_STATUS_TYPE_ERROR);
  source_.position = offset_ = offset;
  needsSeeding_ |= !kind_.isQuasi();  // Sobol's engine has no state.
}

void Generator::setOrdering(curandOrdering_t ordering) {
  const bool isPseudo =
      ordering == CURAND_ORDERING_PSEUDO_BEST || ordering == CURAND_ORDERING_PSEUDO_DEFAULT ||
      ordering == CURAND_ORDERING_PSEUDO_LEGACY ||
      (ordering == CURAND_ORDERING_PSEUDO_SEEDED && kind_.type == CURAND_RNG_PSEUDO_XORWOW) ||
      (ordering == CURAND_ORDERING_PSEUDO_DYNAMIC && !isOnHost_);
  require(kind_.isQuasi() ? ordering == CURAND_ORDERING_QUASI_DEFAULT : isPseudo,
          CURAND_STATUS_OUT_OF_RANGE);
  change(ordering_, ordering);
}

void Generator::setDimensions(unsigned dimensions) {
  require(kind_.isQuasi(), CURAND_STATUS_TYPE_ERROR);
  require(dimensions >= 1 && dimensions <= kMostDimensions, CURAND_STATUS_OUT_OF_RANGE);
  change(dimensions_, dimensions);
}

int Generator::lanes() const {
  if (kind_.isQuasi()) return dimensions_;
  return ordering_ == CURAND_ORDERING_PSEUDO_LEGACY ? kind_.legacyLanes : kind_.lanes;
}

// Work that is still in a stream keeps the engine that it was given.
void Generator::seedEngine() {
  if (!isOnHost_ && !kind_.isQuasi())
    refuseCapture(stream_,
                  source_.engine ? CURAND_STATUS_LAUNCH_FAILURE : CURAND_STATUS_ALLOCATION_FAILED);
  const Seeding seeding{seed_, offset_, lanes(), ordering_ == CURAND_ORDERING_PSEUDO_SEEDED};
  Source seeded = {nullptr, offset_, seeding.lanes};
  runOnHost([&](Run& run) { seeded.engine = kind_.seed(run, seeding); });
  if (kind_.isMtgp32() && !isOnHost_ && source_.leftInRound() != 0) leftOver_ = source_;
  source_ = seeded;
  needsSeeding_ = false;
}

void Generator::advance(uint64_t steps) {
  if (kind_.isPhilox()) {
    offset_ += (source_.position % 4 + steps) / 4;  // It is set in values, but moves on in turns.
  } else if (!kind_.isMtgp32()) {
    offset_ += steps;
  }
  source_.position += steps;
}

size_t Generator::valuesAtOnce(const Distribution& distribution) const {
  return kind_.isPhilox() ? 1 : distribution.formula.valuesAtOnce;
}

void Generator::generate(const Distribution& distribution, void* output, size_t count) {
  if (count == 0) return;
  require(distribution.formula.apply != nullptr, CURAND_STATUS_TYPE_ERROR);
  const size_t valuesPerStep = valuesAtOnce(distribution) * dimensions_;
  require(count % valuesPerStep == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  require(count <= PTRDIFF_MAX / distribution.valueBytes, CURAND_STATUS_OUT_OF_RANGE);
  if (needsSeeding_) seedEngine();
  const size_t old = std::min(leftOver_.leftInRound(), count);
  draw(leftOver_, distribution, output, old);
  leftOver_.position += old;
  draw(source_, distribution, static_cast<std::byte*>(output) + old * distribution.valueBytes,
       count - old);
  advance((count - old) / valuesPerStep);
}

void Generator::draw(const Source& source, const Distribution& distribution, void* output,
                     size_t count) const {
  if (count == 0) return;
  const auto fill = [=](Run& run, void* values) {
    source.engine->generate(run, source.position, distribution, static_cast<std::byte*>(values),
                            count);
  };
  if (isOnHost_) {
    requireOnHost(output);
    return runOnHost([&](Run& run) { fill(run, output); });
  }
  submit(stream_,
         [=, valueBytes = distribution.valueBytes, atOnce = valuesAtOnce(distribution)](Run& run) {
           run.requireAligned(output, atOnce * valueBytes);
           fill(run, run.write(output, contiguous(count).ofSize(valueBytes)));
         });
}

}  // namespace hostwarp::libraries::curand
