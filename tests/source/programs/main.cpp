#include <cuda_runtime.h>

#include <cstdio>

#include "scale.h"

int main() { std::printf("%d\n", sumOfScaled(100)); }
