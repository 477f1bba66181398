// Data-parallel training of a linear model. Each device has the weights and a shard of the
// examples. An all-reduce averages their gradients, so that all take the same step.
//
//   hostwarp-cc data_parallel.cu -lnccl -o data_parallel
//   hostwarp run --devices 4 ./data_parallel
#include <nccl.h>

#include <cmath>
#include <random>
#include <vector>

#include "check.h"

constexpr int kFeatures = 32, kExamplesPerDevice = 256, kSteps = 60;
constexpr float kRate = 0.5f;

inline void checkStatus(ncclResult_t status, const char* call) {
  if (status != ncclSuccess) fail(call, ncclGetErrorString(status));
}

struct Shard {
  float inputs[kExamplesPerDevice][kFeatures], targets[kExamplesPerDevice];
};

// Of half the mean squared error. One block, with a thread for each example.
__global__ void computeGradient(const Shard* shard, const float* weights, float* gradient) {
  __shared__ float errors[kExamplesPerDevice];
  const int thread = threadIdx.x;
  float prediction = 0;
  for (int i = 0; i < kFeatures; ++i) prediction += weights[i] * shard->inputs[thread][i];
  errors[thread] = prediction - shard->targets[thread];
  __syncthreads();

  if (thread >= kFeatures) return;
  float sum = 0;
  for (int i = 0; i < kExamplesPerDevice; ++i) sum += errors[i] * shard->inputs[i][thread];
  gradient[thread] = sum / kExamplesPerDevice;
}

__global__ void descend(float* weights, const float* gradient) {
  weights[threadIdx.x] -= kRate * gradient[threadIdx.x];
}

float trueWeight(int feature) { return 0.1f * feature - 1; }

struct Replica {
  int device;
  cudaStream_t stream;
  Shard* shard;
  float *weights, *gradient;
};

Replica makeReplica(int device) {
  std::mt19937 random(device);
  std::normal_distribution<float> normal;
  Shard shard{};
  for (int example = 0; example < kExamplesPerDevice; ++example) {
    for (int i = 0; i < kFeatures; ++i) {
      shard.inputs[example][i] = normal(random);
      shard.targets[example] += trueWeight(i) * shard.inputs[example][i];
    }
  }
  Replica replica{device, nullptr, nullptr, nullptr, nullptr};
  CHECK(cudaSetDevice(device));
  CHECK(cudaStreamCreate(&replica.stream));
  CHECK(cudaMalloc(&replica.shard, sizeof shard));
  CHECK(cudaMalloc(&replica.weights, kFeatures * sizeof(float)));
  CHECK(cudaMalloc(&replica.gradient, kFeatures * sizeof(float)));
  CHECK(cudaMemcpy(replica.shard, &shard, sizeof shard, cudaMemcpyHostToDevice));
  CHECK(cudaMemset(replica.weights, 0, kFeatures * sizeof(float)));
  return replica;
}

void step(const std::vector<Replica>& replicas, const std::vector<ncclComm_t>& communicators) {
  for (const Replica& replica : replicas) {
    CHECK(cudaSetDevice(replica.device));
    computeGradient<<<1, kExamplesPerDevice, 0, replica.stream>>>(replica.shard, replica.weights,
                                                                  replica.gradient);
  }
  // One thread calls for every rank, so the calls must be in a group.
  CHECK(ncclGroupStart());
  for (const Replica& replica : replicas) {
    CHECK(ncclAllReduce(replica.gradient, replica.gradient, kFeatures, ncclFloat, ncclAvg,
                        communicators[replica.device], replica.stream));
  }
  CHECK(ncclGroupEnd());
  for (const Replica& replica : replicas) {
    CHECK(cudaSetDevice(replica.device));
    descend<<<1, kFeatures, 0, replica.stream>>>(replica.weights, replica.gradient);
  }
  CHECK(cudaGetLastError());
}

std::vector<float> finish(const Replica& replica) {
  std::vector<float> weights(kFeatures);
  CHECK(cudaSetDevice(replica.device));
  CHECK(cudaMemcpy(weights.data(), replica.weights, kFeatures * sizeof(float),
                   cudaMemcpyDeviceToHost));
  CHECK(cudaFree(replica.shard));
  CHECK(cudaFree(replica.weights));
  CHECK(cudaFree(replica.gradient));
  CHECK(cudaStreamDestroy(replica.stream));
  return weights;
}

int main() {
  int devices = 0;
  CHECK(cudaGetDeviceCount(&devices));
  std::vector<ncclComm_t> communicators(devices);
  CHECK(ncclCommInitAll(communicators.data(), devices, nullptr));
  std::vector<Replica> replicas;
  for (int device = 0; device < devices; ++device) replicas.push_back(makeReplica(device));

  for (int i = 0; i < kSteps; ++i) step(replicas, communicators);

  const std::vector<float> weights = finish(replicas[0]);
  bool areIdentical = true;
  for (int device = 1; device < devices; ++device)
    areIdentical &= finish(replicas[device]) == weights;
  for (ncclComm_t communicator : communicators) CHECK(ncclCommDestroy(communicator));

  int learnt = 0;
  for (int i = 0; i < kFeatures; ++i) learnt += std::abs(weights[i] - trueWeight(i)) < 1e-3f;
  std::printf("%d of %d weights learnt, %s on %d device(s)\n", learnt, kFeatures,
              areIdentical ? "identical" : "different", devices);
  return learnt == kFeatures && areIdentical ? EXIT_SUCCESS : EXIT_FAILURE;
}
