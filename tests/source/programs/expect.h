// Prints the name of each part of a program that gives a wrong value.
#pragma once

#include <cstdio>

__managed__ int result;

inline void expect(int value, const char* part) {
  if (cudaDeviceSynchronize() != cudaSuccess || result != value) printf("%s: %d\n", part, result);
  result = 0;
}
