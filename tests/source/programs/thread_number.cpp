#include <omp.h>

int threadNumber() { return omp_get_thread_num(); }
