// A copy's kind is held against its pointers only so far: what it calls device memory must not be pageable.
// skip: check
// The mislabelled copies are deliberate, and the checker would report them.
#include "api_check.h"

int main() {
  char pageable[128] = {}, *managed;
  MUST(cudaMallocManaged(&managed, 128));
  char* device = device_zeros<char>(4096);
  const std::pair<const char*, char*> places[] = {
      {"pageable", pageable}, {"pinned", pinned_zeros<char>(128)}, {"device", device}, {"managed", managed}};
  const char* kinds[] = {"HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice"};
  for (int kind = 0; kind < 4; ++kind)
    for (const auto& [name, from] : places) {
      std::vector<int> codes;
      for (const auto& to : places) codes.push_back(cudaMemcpy(to.second + 64, from, 8, cudaMemcpyKind(kind)));
      show(std::string(kinds[kind]) + " from " + name + " to each", codes);
    }
  show("no bytes of an unknown kind", cudaMemcpy(device, pageable, 0, cudaMemcpyKind(17)));

  const auto any = cudaMemcpyDefault;
  show("one row wider than its pitches", cudaMemcpy2D(device, 4, pageable, 4, 8, 1, any));
  show("one row with no pitches", cudaMemcpy2D(device, 0, pageable, 0, 8, 1, any));
  show("rows past the allocation", cudaMemcpy2D(device, 1024, pageable, 8, 8, 5, any));
  show("fill rows wider than the pitch", cudaMemset2D(device, 4, 0, 8, 2));
  show("fill one such row", cudaMemset2D(device, 4, 0, 8, 1));

  cudaMemcpy3DParms box = {};
  box.kind = any;
  box.srcPtr = make_cudaPitchedPtr(pageable, 8, 8, 4);
  box.dstPtr = make_cudaPitchedPtr(device, 16, 16, 4);
  box.extent = make_cudaExtent(9, 2, 2);
  show("box wider than a pitch", cudaMemcpy3D(&box));
  box.extent = make_cudaExtent(8, 5, 2);
  show("box higher than a slice", cudaMemcpy3D(&box));
  box.extent = make_cudaExtent(8, 2, 2);
  box.dstPos.x = 9;
  show("box pushed past the pitch", cudaMemcpy3D(&box));

  std::memcpy(pageable, "abcdefgh", 8);
  void* to[] = {device, device + 4};
  const void* from[] = {pageable + 4, pageable};
  size_t sizes[] = {4, 4}, first = 0;
  cudaMemcpyAttributes attributes = {cudaMemcpySrcAccessOrderStream};
  show("batch in the legacy stream", cudaMemcpyBatchAsync(to, from, sizes, 2, &attributes, &first, 1, 0));
  cudaStream_t stream = new_stream(cudaStreamDefault);
  show("batch", cudaMemcpyBatchAsync(to, from, sizes, 2, &attributes, &first, 1, stream));
  show("bytes", std::string(download(device, 8).data(), 8));
}
