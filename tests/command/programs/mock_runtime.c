// Has the names by which a static runtime's version is told, and prints the version that answers.
#include <stdio.h>

void __cudaRegisterFatBinary(void) {}
#if MAJOR == 12
void cudaGetDeviceProperties_v2(void) {}
#endif

__attribute__((noipa)) int cudaRuntimeGetVersion(int* version) { return *version = -1; }
__attribute__((noipa)) int cudaHelperOfOurOwn(void) { return 7; }

int main(void) {
  int version = 0;
  cudaRuntimeGetVersion(&version);
  printf("%d %d\n", version / 1000, cudaHelperOfOurOwn());
  return 0;
}
