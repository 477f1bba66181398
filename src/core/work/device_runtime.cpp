#include "core/work/device_runtime.h"

#include <cuda_runtime_api.h>

#include <cstring>

#include "abi/check.h"
#include "check/checker.h"
#include "core/contexts/context.h"
#include "core/contexts/device_limits.h"
#include "core/error_texts.h"
#include "core/memory/checking.h"
#include "core/modules/module.h"
#include "core/work/device_node.h"

namespace hostwarp::core {
namespace {

using abi::Service;

uint64_t flatIndex(const abi::Dim3& index, const abi::Dim3& shape) {
  return (uint64_t{index.z} * shape.y + index.y) * shape.x + index.x;
}

// A copy of one of our constant strings, where every device can read it.
Address placeOnDevice(const char* text) {
  struct Strings {
    std::mutex mutex;
    std::shared_ptr<Heap> heap = Heap::onHost();
    std::map<const char*, HeapBlock> copies;
  };
  auto& strings = immortal<Strings>();
  const std::lock_guard lock(strings.mutex);
  HeapBlock& copy = strings.copies[text];
  if (!copy) {
    const size_t bytes = std::strlen(text) + 1;
    copy = strings.heap->allocate(bytes);
    std::memcpy(window().bytesAt(copy->begin), text, bytes);
  }
  return copy->begin;
}

BoxLayout layoutOf(const cudaPitchedPtr& box, const cudaPos& corner = {}) {
  const uint64_t slicePitch = box.pitch * box.ysize;
  const uint64_t offset = corner.x + corner.y * box.pitch + corner.z * slicePitch;
  return {reinterpret_cast<Address>(box.ptr) + offset, box.pitch, slicePitch};
}

Extent extentOf(const cudaExtent& extent) { return {extent.width, extent.height, extent.depth}; }

}  // namespace

DeviceRuntime::DeviceRuntime(const KernelLaunch& parent, Context& context, const Ancestry& ancestry,
                             DeviceReader reader)
    : parent_(parent),
      context_(context),
      graph_(ancestry.graph),
      reader_(std::move(reader)),
      children_(context, ancestry) {}

abi::u64 DeviceRuntime::serve(Service service, engine::ServiceArguments arguments,
                              const engine::ThreadPlace& place) {
  const Caller caller{flatIndex(place.block, parent_.shape.grid),
                      flatIndex(place.thread, parent_.shape.block)};
  Status status;
  try {
    return answer(service, arguments, caller);
  } catch (const Error& error) {
    status = error.status();
  } catch (const std::bad_alloc&) {
    status = CUDA_ERROR_OUT_OF_MEMORY;
  }
  const std::lock_guard lock(mutex_);
  lastErrors_[caller] = status;
  const bool givesBuffer =
      service == Service::GetParameterBuffer || service == Service::PrepareLaunch;
  return givesBuffer ? 0 : status.code();
}

abi::u64 DeviceRuntime::answer(Service service, engine::ServiceArguments arguments, Caller caller) {
  switch (service) {
    case Service::GetParameterBuffer:
      return addBuffer(arguments[0]);
    case Service::PrepareLaunch: {
      Configuration configuration =
          configure(arguments[0], arguments[1], arguments[2], arguments[3]);
      const uint64_t bytes = configuration.function->description().parameterBytes;
      return addBuffer(bytes, std::move(configuration));
    }
    case Service::LastError:
      return lastError(caller, arguments[0] != 0).code();
    case Service::ErrorName:
      return placeOnDevice(describeRuntimeError(static_cast<int>(arguments[0])).name);
    case Service::ErrorDescription:
      return placeOnDevice(describeRuntimeError(static_cast<int>(arguments[0])).description);
    default:
      perform(service, arguments, caller.first);
      return cudaSuccess;
  }
}

void DeviceRuntime::perform(Service service, engine::ServiceArguments arguments, uint64_t block) {
  const auto& a = arguments;
  const auto stream = [&](size_t index) { return DeviceStream{arguments[index], block}; };
  const auto node = [&] { return reinterpret_cast<cudaGraphDeviceNode_t>(a[0]); };
  switch (service) {
    case Service::Launch: {
      ParameterBuffer buffer = a[1] ? takeBuffer(a[1]) : ParameterBuffer{};
      buffer.configuration = configure(a[0], a[2], a[3], a[4]);
      return launch(std::move(buffer), stream(5));
    }
    case Service::LaunchPrepared:
      return launch(takeBuffer(a[0]), stream(1));

    case Service::CreateStream:
      require(a[1] <= cudaStreamNonBlocking);
      at<uint64_t>(a[0]) = children_.createStream();
      return;
    case Service::DestroyStream:
      return children_.destroyStream(a[0]);
    case Service::WaitForEvent:
      require(a[2] == cudaEventWaitDefault);
      return children_.waitFor(a[1], stream(0));
    case Service::CreateEvent:
      require(a[1] == cudaEventDisableTiming);
      at<uint64_t>(a[0]) = children_.createEvent();
      return;
    case Service::DestroyEvent:
      return children_.destroyEvent(a[0]);
    case Service::RecordEvent:
      require(a[2] == cudaEventRecordDefault);
      return children_.record(a[0], stream(1));

    case Service::Allocate:
      require(a[0] != 0 && a[1] != 0);
      at<Address>(a[0]) = context_.mallocHeap().allocate(a[1]);
      if (checker()) checker()->onMalloc(at<Address>(a[0]), a[1], "cudaMalloc in a kernel");
      return require(at<Address>(a[0]) != 0, CUDA_ERROR_OUT_OF_MEMORY);
    case Service::Release:
      return require(context_.mallocHeap().free(a[0]));
    case Service::CopyRows:
      return copy({a[0], a[1]}, {a[2], a[3]}, {a[4], a[5]}, a[6], stream(7));
    case Service::CopyBox: {
      const cudaMemcpy3DParms box = at<cudaMemcpy3DParms>(a[0]);
      require(!box.srcArray && !box.dstArray);
      return copy(layoutOf(box.dstPtr, box.dstPos), layoutOf(box.srcPtr, box.srcPos),
                  extentOf(box.extent), box.kind, stream(1));
    }
    case Service::FillRows:
      return fill({a[0], a[1]}, {a[3], a[4]}, a[2], stream(5));
    case Service::FillBox:
      return fill(layoutOf(at<cudaPitchedPtr>(a[0])), extentOf(at<cudaExtent>(a[2])), a[1],
                  stream(3));

    case Service::Device:
      at<int>(a[0]) = context_.device().ordinal();
      return;
    case Service::DeviceCount:
      at<int>(a[0]) = settings().devices;
      return;
    case Service::RuntimeVersion:
      at<int>(a[0]) = CUDART_VERSION;
      return;
    case Service::CacheConfig:
      at<CUfunc_cache>(a[0]) = context_.cachePreference;
      return;
    case Service::BankConfig:
      at<CUsharedconfig>(a[0]) = CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE;
      return;
    case Service::Limit:
      at<size_t>(a[0]) = context_.limits().get(static_cast<CUlimit>(a[1]));
      return;
    case Service::DeviceAttribute:
      at<int>(a[0]) = deviceAttribute(static_cast<CUdevice_attribute>(a[1]),
                                      Device::get(static_cast<int>(a[2])).ordinal());
      return;
    case Service::KernelAttributes:
      static_assert(sizeof(cudaFuncAttributes) == abi::kKernelAttributesBytes);
      at<cudaFuncAttributes>(a[0]) = kernelAt(a[1])->rules().attributes();
      return;
    case Service::Occupancy:
      at<int>(a[0]) = kernelAt(a[1])->rules().blocksPerMultiprocessor(a[2], a[3]);
      return;

    case Service::LaunchGraph:
      require(graph_ != nullptr, CUDA_ERROR_NOT_SUPPORTED);
      return graph_->launch(reinterpret_cast<CUgraphExec>(a[0]), a[1]);
    case Service::SetNodeArgument:
      return updateNode({node(),
                         cudaGraphKernelNodeFieldParam,
                         {.param = {reinterpret_cast<void*>(a[2]), a[1], a[3]}}});
    case Service::SetNodeGrid:
      return updateNode({node(), cudaGraphKernelNodeFieldGridDim, {.gridDim = at<dim3>(a[1])}});
    case Service::SetNodeEnabled:
      return updateNode({node(), cudaGraphKernelNodeFieldEnabled, {.isEnabled = a[1] != 0}});
    case Service::UpdateNodes:
      for (uint64_t i = 0; i < a[1]; ++i) updateNode((&at<cudaGraphKernelNodeUpdate>(a[0]))[i]);
      return;
    default:
      fail(CUDA_ERROR_NOT_SUPPORTED);
  }
}

Status DeviceRuntime::lastError(Caller caller, bool clear) {
  const std::lock_guard lock(mutex_);
  const auto found = lastErrors_.find(caller);
  if (found == lastErrors_.end()) return {};
  const Status status = found->second;
  if (clear) lastErrors_.erase(found);
  return status;
}

// Launches.

std::shared_ptr<Function> DeviceRuntime::kernelAt(Address address) const {
  Module& module = parent_.function->module();
  const image::Symbol* symbol = module.program().functionAt(address);
  std::shared_ptr<Function> kernel = symbol ? module.function(symbol->name) : nullptr;
  require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
  return kernel;
}

DeviceRuntime::Configuration DeviceRuntime::configure(Address kernel, Address grid, Address block,
                                                      uint64_t sharedBytes) const {
  const LaunchShape shape{at<abi::Dim3>(grid), at<abi::Dim3>(block), {}, sharedBytes};
  std::shared_ptr<Function> function = kernelAt(kernel);
  try {
    return {function, function->rules().check(shape, context_.multiprocessors())};
  } catch (const Error&) {
    fail(cudaErrorInvalidConfiguration);
  }
}

Address DeviceRuntime::addBuffer(uint64_t bytes, Configuration configuration) {
  require(bytes <= abi::kMaxParameterBytes);
  HeapBlock memory = context_.deviceMemory().allocate(std::max<uint64_t>(bytes, 1));
  const Address address = memory->begin;
  const std::lock_guard lock(mutex_);
  buffers_[address] = {std::move(memory), std::move(configuration)};
  return address;
}

DeviceRuntime::ParameterBuffer DeviceRuntime::takeBuffer(Address address) {
  const std::lock_guard lock(mutex_);
  auto entry = buffers_.extract(address);
  require(!entry.empty());
  return std::move(entry.mapped());
}

void DeviceRuntime::launch(ParameterBuffer buffer, DeviceStream stream) {
  auto& [function, shape] = buffer.configuration;
  require(function != nullptr);
  const image::KernelDescription& kernel = function->description();
  const Range memory = buffer.memory ? *buffer.memory : Range{};
  require(kernel.parameterBytes <= memory.size);
  Arguments arguments(kernel, {window().bytesAt(memory.begin), kernel.parameterBytes});
  children_.launch({std::move(function), shape, std::move(arguments)}, stream);
}

// Memory.

TransferBox DeviceRuntime::locate(const BoxLayout& layout, const Extent& extent,
                                  AccessRights access) const {
  if (std::shared_ptr<const Allocation> heap = context_.mallocHeap().holderOf(layout.address))
    return TransferBox::within(std::move(heap), layout, extent);
  TransferBox operand = TransferBox::locate(layout, extent, access);
  require(!operand.isPageable());
  return operand;
}

void DeviceRuntime::copy(const BoxLayout& to, const BoxLayout& from, const Extent& extent,
                         uint64_t kind, DeviceStream stream) {
  require(kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  if (extent.isEmpty()) return;
  Copy copy{locate(to, extent, AccessRights::ReadWrite), locate(from, extent, AccessRights::Read),
            extent};
  children_.submit(taskFor(std::move(copy), context_), stream);
}

void DeviceRuntime::fill(const BoxLayout& to, const Extent& extent, uint64_t value,
                         DeviceStream stream) {
  if (extent.isEmpty()) return;
  Fill fill{locate(to, extent, AccessRights::ReadWrite), extent, static_cast<uint8_t>(value)};
  children_.submit(taskFor(std::move(fill), context_), stream);
}

// Graphs.

void DeviceRuntime::updateNode(const cudaGraphKernelNodeUpdate& update) const {
  const auto& data = update.updateData;
  const auto node = [&] { return DeviceNode::get(update.node, CUDA_ERROR_INVALID_VALUE); };
  switch (update.field) {
    case cudaGraphKernelNodeFieldGridDim:
      return node()->setGrid({data.gridDim.x, data.gridDim.y, data.gridDim.z});
    case cudaGraphKernelNodeFieldEnabled:
      return node()->setEnabled(data.isEnabled != 0);
    case cudaGraphKernelNodeFieldParam: {
      require(data.param.size <= abi::kMaxParameterBytes);
      const std::byte* value = &at<std::byte>(reinterpret_cast<Address>(data.param.pValue));
      const std::vector<std::byte> bytes(value, value + data.param.size);
      return node()->setArgument(data.param.offset, bytes);
    }
    default:
      fail(CUDA_ERROR_INVALID_VALUE);
  }
}

}  // namespace hostwarp::core
