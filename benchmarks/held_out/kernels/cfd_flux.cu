// Fluxes between the cells of an unstructured mesh: gathered neighbours, walls, roots and
// divisions.
#include "bench.h"

#define FACES 4

typedef struct {
  float density, x, y, z, energy;
} State;

__host__ __device__ State stateOf(GLOBAL const float* fields, int cell, int n) {
  State s = {fields[cell], fields[n + cell], fields[2 * n + cell], fields[3 * n + cell],
             fields[4 * n + cell]};
  return s;
}

__host__ __device__ float squaredSpeed(State s) {
  return (s.x * s.x + s.y * s.y + s.z * s.z) / (s.density * s.density);
}
__host__ __device__ float pressure(State s) {
  return 0.4f * (s.energy - 0.5f * s.density * squaredSpeed(s));
}
__host__ __device__ float waveSpeed(State s) {
  return sqrtf(squaredSpeed(s)) + sqrtf(1.4f * pressure(s) / s.density);
}

__host__ __device__ State fluxOf(GLOBAL const float* fields, GLOBAL const int* neighbours,
                                 GLOBAL const float* normals, int cell, int n) {
  State own = stateOf(fields, cell, n), flux = {0, 0, 0, 0, 0};
  for (int face = 0; face < FACES; ++face) {
    int next = neighbours[face * n + cell];
    float nx = normals[face * n + cell], ny = normals[(FACES + face) * n + cell],
          nz = normals[(2 * FACES + face) * n + cell];
    float push = pressure(own);
    if (next >= 0) {
      State other = stateOf(fields, next, n);
      float damping =
          -0.1f * sqrtf(nx * nx + ny * ny + nz * nz) * (waveSpeed(own) + waveSpeed(other));
      float through = 0.5f * (nx * other.x + ny * other.y + nz * other.z) / other.density;
      push = 0.5f * (push + pressure(other));
      flux.density += damping * (own.density - other.density) + through * other.density;
      flux.x += damping * (own.x - other.x) + through * other.x;
      flux.y += damping * (own.y - other.y) + through * other.y;
      flux.z += damping * (own.z - other.z) + through * other.z;
      flux.energy += damping * (own.energy - other.energy) + through * (other.energy + push);
    }
    flux.x += nx * push;
    flux.y += ny * push;
    flux.z += nz * push;
  }
  return flux;
}

#if DEVICE_CODE
__global__ void fluxes(GLOBAL const float* fields, GLOBAL const int* neighbours,
                       GLOBAL const float* normals, GLOBAL float* out, int n) {
  int cell = blockIdx.x * blockDim.x + threadIdx.x;
  State flux = fluxOf(fields, neighbours, normals, cell, n);
  out[cell] = flux.density;
  out[n + cell] = flux.x;
  out[2 * n + cell] = flux.y;
  out[3 * n + cell] = flux.z;
  out[4 * n + cell] = flux.energy;
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int blocks = bench.pick(2, 507, 5070), n = 192 * blocks, passes = 40;
  auto values = bench.random.floats(5 * n, 1, 2);
  for (int cell = 0; cell < n; ++cell) values[4 * n + cell] += 8;
  std::vector<int> mesh(FACES * n);
  for (int i = 0; i < FACES * n; ++i)
    mesh[i] = bench.random.below(20) ? (i + bench.random.below(2000)) % n : -1;
  const auto directions = bench.random.floats(3 * FACES * n, -1, 1);
  auto fields = bench.input(values), normals = bench.input(directions);
  auto neighbours = bench.input(mesh);
  auto out = bench.output<float>(5 * n);

  bench.time([&] {
    for (int pass = 0; pass < passes; ++pass)
      LAUNCH(fluxes, blocks, 192, fields, neighbours, normals, out, n);
  });
  const auto component = [&](size_t i) {
    const State flux = fluxOf(values.data(), mesh.data(), directions.data(), i % n, n);
    const float parts[] = {flux.density, flux.x, flux.y, flux.z, flux.energy};
    return parts[i / n];
  };
  bench.check(out, component, {1e-4, 7});
}
#endif
