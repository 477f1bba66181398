// Sobol's generators. The output holds all the numbers of one dimension, then all of the next.
#include <algorithm>
#include <cstring>

#include "libraries/curand/device_api.h"
#include "libraries/curand/direction_vectors.h"
#include "libraries/curand/engine.h"

namespace hostwarp::libraries::curand {
namespace {

// Its position counts points.
template <class Word>
class SobolEngine final : public Engine {
 public:
  explicit SobolEngine(int dimensions)
      : dimensions_(dimensions), vectors_(directionVectors<Word>(dimensions)) {}

  void generate(Run& run, uint64_t position, const Distribution& distribution, std::byte* output,
                int64_t count) override {
    const int64_t points = count / dimensions_;
    run.forEach((count + kTileValues - 1) / kTileValues, [&](int64_t tile) {
      const int64_t end = std::min((tile + 1) * kTileValues, count);
      for (int64_t first = tile * kTileValues; first < end;) {
        const int64_t dimension = first / points, last = std::min((dimension + 1) * points, end);
        fill(dimension, position + first % points, last - first, distribution,
             output + first * distribution.valueBytes);
        first = last;
      }
    });
  }

 private:
  using State = __hostwarp::Sobol<Word>;

  void fill(int64_t dimension, Word firstPoint, int64_t count, const Distribution& distribution,
            std::byte* output) const {
    State state;
    __hostwarp::startSobol<Word>(&state, &vectors_[dimension * State::kBits], 0, firstPoint);
    alignas(64) uint32_t words[kChunkTurns * sizeof(Word) / 4];
    for (int64_t done = 0; done < count; done += kChunkTurns) {
      const int64_t chunk = std::min<int64_t>(kChunkTurns, count - done);
      for (int64_t i = 0; i < chunk; ++i) {
        const Word number = ::curand(&state);
        std::memcpy(&words[i * sizeof(Word) / 4], &number, sizeof number);
      }
      distribution.convert(words, output + done * distribution.valueBytes, chunk);
    }
  }

  const int dimensions_;
  const std::vector<Word> vectors_;
};

}  // namespace

template <class Word>
std::shared_ptr<Engine> seedSobol(Run& /*run*/, const Seeding& seeding) {
  return std::make_shared<SobolEngine<Word>>(seeding.lanes);
}

template std::shared_ptr<Engine> seedSobol<unsigned>(Run&, const Seeding&);
template std::shared_ptr<Engine> seedSobol<unsigned long long>(Run&, const Seeding&);

}  // namespace hostwarp::libraries::curand
