#include "libraries/curand/generator.h"

#include "libraries/curand/direction_vectors.h"
#include "libraries/host.h"

namespace hostwarp::libraries::curand {

struct Kind {
  curandRngType_t type;
  std::shared_ptr<Engine> (*seed)(Run&, const Seeding&);
  const Formulas& formulas;
  int lanes = 0, legacyLanes = 0;

  bool isQuasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }
  bool hasOffset() const { return type != CURAND_RNG_PSEUDO_MTGP32; }
  bool isPhilox() const { return type == CURAND_RNG_PSEUDO_PHILOX4_32_10; }
};

namespace {

constexpr Kind kKinds[] = {
    {CURAND_RNG_PSEUDO_XORWOW, seedXorwow, kXorwowFormulas, 4096, 4096},
    {CURAND_RNG_PSEUDO_MRG32K3A, seedMrg32k3a, kMrg32k3aFormulas, 81920, 4096},
    {CURAND_RNG_PSEUDO_MTGP32, seedMtgp32, kMtgp32Formulas, 192 * 256, 64 * 256},
    {CURAND_RNG_PSEUDO_PHILOX4_32_10, seedPhilox, kPhiloxFormulas, 65536, 65536},
    {CURAND_RNG_QUASI_SOBOL32, seedSobol<unsigned>, kSobol32Formulas},
    {CURAND_RNG_QUASI_SOBOL64, seedSobol<unsigned long long>, kSobol64Formulas},
};

const Kind& kindOf(curandRngType_t type) {
  if (type == CURAND_RNG_PSEUDO_DEFAULT) type = CURAND_RNG_PSEUDO_XORWOW;
  if (type == CURAND_RNG_QUASI_DEFAULT) type = CURAND_RNG_QUASI_SOBOL32;
  for (const Kind& kind : kKinds)
    if (kind.type == type) return kind;
  switch (type) {
    case CURAND_RNG_TEST:
      fail(CURAND_STATUS_TYPE_ERROR, "CURAND_RNG_TEST is not supported; choose another generator");
    case CURAND_RNG_PSEUDO_MT19937:
      fail(CURAND_STATUS_TYPE_ERROR, "MT19937 is not supported; choose another generator");
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64:
      fail(CURAND_STATUS_TYPE_ERROR,
           "scrambled Sobol is not supported, because its tables are NVIDIA's; use plain Sobol");
    default:
      fail(CURAND_STATUS_TYPE_ERROR);
  }
}

// The GPU allocates the lanes' states as it seeds them, and so spoils a capture.
void refuseCapture(cudaStream_t stream) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  HOSTWARP_RUNTIME(cudaStreamIsCapturing)(stream, &capture);
  if (capture == cudaStreamCaptureStatusNone) return;
  HOSTWARP_RUNTIME(cudaStreamSynchronize)(stream);
  fail(CURAND_STATUS_ALLOCATION_FAILED,
       "a generator's first call cannot be captured; generate some numbers before the capture");
}

}  // namespace

Generator::Generator(curandRngType_t type, bool isOnHost)
    : kind_(kindOf(type)),
      isOnHost_(isOnHost),
      ordering_(kind_.isQuasi() ? CURAND_ORDERING_QUASI_DEFAULT : CURAND_ORDERING_PSEUDO_DEFAULT) {}

const Formulas& Generator::formulas() const { return kind_.formulas; }

template <class Option>
void Generator::change(Option& option, Option value) {
  if (option != value) engine_ = nullptr;
  option = value;
}

void Generator::setSeed(uint64_t seed) {
  require(!kind_.isQuasi(), CURAND_STATUS_TYPE_ERROR);
  change(seed_, seed);
}

void Generator::setOffset(uint64_t offset) {
  require(kind_.hasOffset(), CURAND_STATUS_TYPE_ERROR);
  position_ = offset_ = offset;
  if (!kind_.isQuasi()) engine_ = nullptr;  // Sobol's has no state.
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
  if (!isOnHost_ && !kind_.isQuasi()) refuseCapture(stream_);
  const Seeding seeding{seed_, offset_, lanes(), ordering_ == CURAND_ORDERING_PSEUDO_SEEDED};
  runOnHost([&](Run& run) { engine_ = kind_.seed(run, seeding); });
  position_ = offset_;
}

void Generator::advance(uint64_t steps) {
  if (kind_.isPhilox()) {
    offset_ += (position_ % 4 + steps) / 4;  // It is set in values, but moves on in turns.
  } else if (kind_.hasOffset()) {
    offset_ += steps;
  }
  position_ += steps;
}

void Generator::generate(Distribution distribution, void* output, size_t count) {
  if (count == 0) return;
  require(distribution.formula.apply != nullptr, CURAND_STATUS_TYPE_ERROR);
  const size_t valuesAtOnce = kind_.isPhilox() ? 1 : distribution.formula.valuesAtOnce;
  const size_t valuesPerStep = valuesAtOnce * dimensions_;
  require(count % valuesPerStep == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  require(count <= PTRDIFF_MAX / distribution.valueBytes, CURAND_STATUS_OUT_OF_RANGE);
  if (!engine_) seedEngine();
  if (isOnHost_) {
    requireOnHost(output);
    runOnHost([&](Run& run) {
      engine_->generate(run, position_, distribution, static_cast<std::byte*>(output), count);
    });
  } else {
    submit(stream_, [=, engine = engine_, position = position_,
                     distribution = std::move(distribution)](Run& run) {
      run.requireAligned(output, valuesAtOnce * distribution.valueBytes);
      void* values = run.write(output, contiguous(count).ofSize(distribution.valueBytes));
      engine->generate(run, position, distribution, static_cast<std::byte*>(values), count);
    });
  }
  advance(count / valuesPerStep);
}

}  // namespace hostwarp::libraries::curand
