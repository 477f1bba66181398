#include "libraries/curand/direction_vectors.h"

#include <bit>
#include <cstdint>
#include <cstdio>
#include <memory>

#include "libraries/status.h"
#include "os/installation.h"

namespace hostwarp::libraries::curand {
namespace {

// The numbers are in two of NumPy's array files, which cmake/FetchSobol.cmake pins by their hash.
// Both hold 64-bit integers, column by column, with a row for each dimension.
constexpr long kHeaderBytes = 128, kRows = 21201;

std::vector<uint64_t> readColumn(const char* relativePath, int column, int rows) {
  const std::string path = os::installedPath(relativePath);
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  std::vector<uint64_t> values(rows);
  if (!file || std::fseek(file.get(), kHeaderBytes + 8 * kRows * column, SEEK_SET) != 0 ||
      std::fread(values.data(), 8, rows, file.get()) != values.size())
    fail(kStatuses.notInitialized,
         "Sobol's direction numbers are not in " + path + "; build Hostwarp again with a network");
  return values;
}

int degreeOf(uint64_t polynomial) { return std::bit_width(polynomial) - 1; }

}  // namespace

template <class Word>
std::vector<Word> directionVectors(int dimensions) {
  constexpr int kBits = 8 * sizeof(Word);
  const std::vector<uint64_t> polynomials =
      readColumn("libexec/hostwarp/sobol/poly.npy", 0, dimensions);
  std::vector<std::vector<uint64_t>> initial;
  for (int bit = 0; bit < degreeOf(polynomials.back()); ++bit)
    initial.push_back(readColumn("libexec/hostwarp/sobol/vinit.npy", bit, dimensions));

  std::vector<Word> vectors(size_t{kBits} * dimensions);
  for (int dimension = 0; dimension < dimensions; ++dimension) {
    const int degree = degreeOf(polynomials[dimension]);
    Word* vector = &vectors[size_t{kBits} * dimension];
    for (int bit = 0; bit < kBits; ++bit) {
      if (degree == 0 || bit < degree) {
        vector[bit] = Word(degree == 0 ? 1 : initial[bit][dimension]) << (kBits - 1 - bit);
        continue;
      }
      vector[bit] = vector[bit - degree] >> degree;
      for (int back = 1; back <= degree; ++back)
        vector[bit] ^= vector[bit - back] * Word(polynomials[dimension] >> (degree - back) & 1);
    }
  }
  return vectors;
}

template std::vector<unsigned> directionVectors(int);
template std::vector<unsigned long long> directionVectors(int);

}  // namespace hostwarp::libraries::curand
