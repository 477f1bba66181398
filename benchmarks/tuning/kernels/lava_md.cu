// Forces between the particles of neighbouring boxes, in double, with an exponential for each pair.
#include "bench.h"

#define PARTICLES 100
#define NEIGHBOURS 27

typedef struct {
  double v, x, y, z;
} Four;

__host__ __device__ Four pull(Four a, Four b, double charge) {
  double potential = charge * exp(-0.5 * (a.v + b.v - (a.x * b.x + a.y * b.y + a.z * b.z)));
  Four force = {potential, 2 * potential * (a.x - b.x), 2 * potential * (a.y - b.y),
                2 * potential * (a.z - b.z)};
  return force;
}

#if DEVICE_CODE
__global__ void interact(GLOBAL const Four* places, GLOBAL const double* charges,
                         GLOBAL const int* neighbours, GLOBAL double* forces) {
  __shared__ Four home[PARTICLES], away[PARTICLES];
  __shared__ double charge[PARTICLES];
  int first = blockIdx.x * PARTICLES;
  for (int i = threadIdx.x; i < PARTICLES; i += blockDim.x) home[i] = places[first + i];
  for (int k = 0; k < NEIGHBOURS; ++k) {
    int other = neighbours[blockIdx.x * NEIGHBOURS + k] * PARTICLES;
    for (int i = threadIdx.x; i < PARTICLES; i += blockDim.x) {
      away[i] = places[other + i];
      charge[i] = charges[other + i];
    }
    __syncthreads();
    for (int i = threadIdx.x; i < PARTICLES; i += blockDim.x)
      for (int j = 0; j < PARTICLES; ++j) {
        Four force = pull(home[i], away[j], charge[j]);
        forces[4 * (first + i)] += force.v;
        forces[4 * (first + i) + 1] += force.x;
        forces[4 * (first + i) + 2] += force.y;
        forces[4 * (first + i) + 3] += force.z;
      }
    __syncthreads();
  }
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int boxes = bench.pick(2, 64, 640), n = boxes * PARTICLES;
  std::vector<Four> particles(n);
  const auto draw = [&] { return bench.random.between(0.1f, 1); };
  for (Four& particle : particles) particle = {draw(), draw(), draw(), draw()};
  const auto qs = bench.random.numbers<double>(n, 1, 4);
  const auto near = bench.random.ints(boxes * NEIGHBOURS, 0, boxes);
  auto places = bench.input(particles);
  auto neighbours = bench.input(near);
  auto charges = bench.input(qs), forces = bench.output<double>(4 * n, 0);

  bench.time([&] { LAUNCH(interact, boxes, 128, places, charges, neighbours, forces); });
  const auto component = [&](size_t i) {
    double sum = 0;
    for (int pair = 0; pair < NEIGHBOURS * PARTICLES; ++pair) {
      const int j =
          near[i / 4 / PARTICLES * NEIGHBOURS + pair / PARTICLES] * PARTICLES + pair % PARTICLES;
      const Four force = pull(particles[i / 4], particles[j], qs[j]);
      const double parts[] = {force.v, force.x, force.y, force.z};
      sum += parts[i % 4];
    }
    return sum;
  };
  bench.check(forces, component, {1e-10, 97});
}
#endif
