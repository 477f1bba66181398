// Distances on a sphere between pairs of places, in double: sines, cosines and an arcsine.
#include "bench.h"

typedef struct {
  double latitude, longitude;
} Place;

__host__ __device__ double kilometres(Place a, Place b) {
  double radian = 3.141592653589793 / 180;
  double north = sin((b.latitude - a.latitude) * radian / 2),
         east = sin((b.longitude - a.longitude) * radian / 2);
  return 2 * 6371.0 *
         asin(sqrt(north * north +
                   cos(a.latitude * radian) * cos(b.latitude * radian) * east * east));
}

#if DEVICE_CODE
__global__ void distances(GLOBAL const Place* places, GLOBAL double* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = kilometres(places[2 * i], places[2 * i + 1]);
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(500, 1'000'000, 10'000'000), passes = 8;
  std::vector<Place> pairs(2 * n);
  for (Place& place : pairs)
    place = {bench.random.between(-80, 80), bench.random.between(-180, 180)};
  auto places = bench.input(pairs);
  auto out = bench.output<double>(n);

  bench.time([&] {
    for (int pass = 0; pass < passes; ++pass)
      LAUNCH(distances, ceilDiv(n, 256), 256, places, out, n);
  });
  bench.check(out, [&](size_t i) { return kilometres(pairs[2 * i], pairs[2 * i + 1]); },
              {1e-9, 37});
}
#endif
