// What NVTX's calls answer when no profiler listens, and the layout of what they take.
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtCuda.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <nvtx3/nvtx3.hpp>

#include <cstddef>

#include "simt_check.h"

int main() {
  NVTX3_FUNC_RANGE();
  const nvtx3::scoped_range range{"whole", nvtx3::rgb{1, 2, 3}, nvtx3::payload{4}};

  nvtxEventAttributes_t event = {};
  event.version = NVTX_VERSION;
  event.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  event.colorType = NVTX_COLOR_ARGB;
  event.payloadType = NVTX_PAYLOAD_TYPE_FLOAT;
  event.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
  show("event", std::vector<int>{event.version, event.size, event.colorType, event.payloadType,
                                 event.messageType, offsetof(nvtxEventAttributes_t, payload),
                                 offsetof(nvtxEventAttributes_t, message)});
  show("resource", std::vector<int>{NVTX_RESOURCE_ATTRIB_STRUCT_SIZE, NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX});

  const nvtxDomainHandle_t domain = nvtxDomainCreateA("ours");
  event.message.registered = nvtxDomainRegisterStringW(domain, L"step");
  show("handles", std::vector<int>{domain != nullptr, event.message.registered != nullptr});
  show("depths", std::vector<int>{nvtxRangePush("outer"), nvtxRangePushEx(&event), nvtxRangePop(), nvtxRangePop(),
                                  nvtxDomainRangePushEx(domain, &event), nvtxDomainRangePop(domain)});
  const nvtxRangeId_t started = nvtxRangeStartA("apart");
  show("range", started);
  nvtxRangeEnd(started);

  nvtxMarkA("here");
  nvtxNameOsThreadA(1, "main");
  nvtxNameCategory(1, "copies");
  nvtxNameCudaStreamA(cudaStreamPerThread, "own");
  nvtxNameCuDeviceA(0, "first");
  nvtxDomainDestroy(domain);
}
