#include "libraries/curand/engine.h"

#include <algorithm>

namespace hostwarp::libraries::curand {

void Distribution::convert(const uint32_t* words, std::byte* output, int64_t count) const {
  if (!finish) return formula.apply(words, output, count);
  alignas(64) std::byte values[sizeof(double) * kChunkTurns * kMostValues];
  formula.apply(words, values, count);
  finish(values, output, count);
}

void InterleavedEngine::generate(Run& run, uint64_t position, const Distribution& distribution,
                                 std::byte* output, int64_t count) {
  const int valuesPerTurn = distribution.formula.valuesAtOnce;
  takeTurns(run, position, count / valuesPerTurn, valuesPerTurn, distribution, output);
}

// A tile has some chunks of lanes to itself, and takes them through all their turns.
void InterleavedEngine::takeTurns(Run& run, uint64_t firstTurn, int64_t turns, int valuesPerTurn,
                                  const Distribution& distribution, std::byte* output) {
  const int64_t begin = firstTurn % lanes_, end = begin + turns;
  const int64_t firstChunk = begin / kChunkTurns, chunksPerRound = lanes_ / kChunkTurns;
  const int64_t chunks = std::min((end - 1) / kChunkTurns + 1 - firstChunk, chunksPerRound);
  const int64_t tiles =
      std::min({turns * valuesPerTurn / kTileValues + 1, chunks, int64_t{2} * run.workers()});
  run.forEach(tiles, [&](int64_t tile) {
    alignas(64) uint32_t words[kChunkTurns * kMostWords];
    for (int64_t round = firstChunk; round * kChunkTurns < end; round += chunksPerRound) {
      for (int64_t i = chunks * tile / tiles; i < chunks * (tile + 1) / tiles; ++i) {
        const int64_t from = std::max((round + i) * kChunkTurns, begin);
        const int64_t count = std::min((round + i + 1) * kChunkTurns, end) - from;
        if (count <= 0) return;
        draw(from % lanes_, count, valuesPerTurn * distribution.formula.wordsPerValue, words);
        distribution.convert(words,
                             output + (from - begin) * valuesPerTurn * distribution.valueBytes,
                             count * valuesPerTurn);
      }
    }
  });
}

}  // namespace hostwarp::libraries::curand
