// Prints the sum of the numbers of three OpenMP threads, as this file sees them and as a C++ file
// does.
#include <cstdio>
#ifdef _OPENMP
#include <omp.h>
#endif

int threadNumber();

int main() {
  int here = 0, there = 0;
#pragma omp parallel num_threads(3) reduction(+ : here, there)
  {
    here += omp_get_thread_num();
    there += threadNumber();
  }
  printf("%d %d\n", here, there);
}
