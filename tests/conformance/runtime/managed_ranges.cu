// Advice holds for whole pages, and a range has an attribute only if all its pages do.
// skip: check
// The bad ranges are deliberate, and the checker would report them.
#include "api_check.h"

static std::vector<int> attribute(cudaMemRangeAttribute which, char* data, size_t bytes, size_t count = 1) {
  std::vector<int> values(count, -99);
  MUST(cudaMemRangeGetAttribute(values.data(), count * sizeof(int), which, data, bytes));
  return values;
}

int main() {
  const size_t half = 64 * 1024;
  const cudaMemLocation device = {cudaMemLocationTypeDevice, 0}, missing = {cudaMemLocationTypeDevice, 99},
                        host = {cudaMemLocationTypeHost, 0};
  char* data;
  MUST(cudaMallocManaged(&data, 2 * half));
  MUST(cudaMemAdvise(data, half, cudaMemAdviseSetAccessedBy, device));
  MUST(cudaMemAdvise(data, half, cudaMemAdviseSetPreferredLocation, host));
  MUST(cudaMemAdvise(data + half, half, cudaMemAdviseSetReadMostly, device));
  for (auto [name, start, bytes] : {std::tuple{"first half", data, half}, {"second half", data + half, half}, {"all", data, 2 * half}})
    show(std::string(name) + ": read-mostly, preferred, its type, accessed by",
         attribute(cudaMemRangeAttributeReadMostly, start, bytes),
         attribute(cudaMemRangeAttributePreferredLocation, start, bytes),
         attribute(cudaMemRangeAttributePreferredLocationType, start, bytes),
         attribute(cudaMemRangeAttributeAccessedBy, start, bytes, 2));

  show("prefetch past the end", cudaMemPrefetchAsync(data, 2 * half + 1, device, 0));
  show("prefetch nothing", cudaMemPrefetchAsync(data, 0, device, 0));
  show("prefetch to a missing device", cudaMemPrefetchAsync(data, 8, missing, 0));
  show("prefer a missing device", cudaMemAdvise(data, 8, cudaMemAdviseSetPreferredLocation, missing));
  show("attach to the legacy stream alone", cudaStreamAttachMemAsync(0, data, 0, cudaMemAttachSingle));
  show("attach a part", cudaStreamAttachMemAsync(0, data, 8, cudaMemAttachGlobal));
  show("free in stream order", cudaFreeAsync(data, 0));
  show("free as pinned memory", cudaFreeHost(data));
  show("free", cudaFree(data));
}
