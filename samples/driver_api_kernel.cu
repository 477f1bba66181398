// The module that driver_api.cpp loads. With extern "C", it can be looked up by this plain name.
extern "C" __global__ void saxpy(float a, const float* x, float* y, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] += a * x[i];
}
