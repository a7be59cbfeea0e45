#include "backends/cuda/context.hpp"

#include <utility>

#include "backends/cuda/image.hpp"
#include "backends/cuda/memory.hpp"
#include "backends/cuda/stream.hpp"
#include "backends/cuda/translate/translate.hpp"
#include "rondo/error.hpp"

namespace rondo::backend::cuda {

std::size_t device_attribute(CUdevice device, CUdevice_attribute attribute) {
    int value = 0;
    check(driver().cuDeviceGetAttribute(&value, attribute, device), "describe a device");
    return value;
}

Target target_for(int architecture) {
    return choose_target(architecture, compiler().architectures, compiler().version, driver().version);
}

CudaContext::CudaContext(CUcontext handle, CUdevice device, const DeviceInfo& info, std::shared_ptr<const void> owner)
    : owner_(std::move(owner)),
      handle_(handle),
      device_(device),
      target_(target_for(info.nvidia_architecture)),
      local_memory_(info.local_memory),
      hints_(make_memory_hints(handle, device)) {}

Limits CudaContext::limits() const {
    return {{device_attribute(device_, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
             device_attribute(device_, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
             device_attribute(device_, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)},
            device_attribute(device_, CU_DEVICE_ATTRIBUTE_MAX_PITCH)};
}

std::optional<std::size_t> CudaContext::free_memory() {
    const Current current(handle_);
    std::size_t free = 0;
    std::size_t total = 0;
    check(driver().cuMemGetInfo(&free, &total), "tell its free memory");
    return free;
}

std::unique_ptr<Memory> CudaContext::allocate(std::size_t bytes) {
    const Current current(handle_);
    CUdeviceptr pointer = 0;
    if (!check_allocation(driver().cuMemAlloc(&pointer, bytes), "allocate a buffer")) return nullptr;
    return std::make_unique<CudaMemory>(handle_, pointer, Ownership::owned);
}

std::unique_ptr<Memory> CudaContext::allocate_shared(std::size_t bytes) {
    const Current current(handle_);
    CUdeviceptr pointer = 0;
    if (!check_allocation(driver().cuMemAllocManaged(&pointer, bytes, CU_MEM_ATTACH_GLOBAL),
                          "allocate managed memory")) {
        return nullptr;
    }
    return std::make_unique<CudaMemory>(handle_, pointer, Ownership::owned);
}

std::unique_ptr<HostMemory> CudaContext::allocate_host(std::size_t bytes) {
    return allocate_pinned(handle_, bytes);
}

std::unique_ptr<Memory> CudaContext::memory_over_host(void* data) {
    // With unified addressing, pinned memory has one address on both sides.
    return std::make_unique<CudaMemory>(handle_, reinterpret_cast<CUdeviceptr>(data), Ownership::borrowed);
}

std::unique_ptr<Object> CudaContext::pin(const void* data, std::size_t bytes) {
    return lock_pages(handle_, data, bytes);
}

std::unique_ptr<Image> CudaContext::allocate_image(const ImageDescription& description) {
    return ArrayImage::allocate(handle_, description);
}

std::unique_ptr<Stream> CudaContext::make_stream(Priority priority) {
    const Current current(handle_);
    int lowest = 0;
    int highest = 0;
    check(driver().cuCtxGetStreamPriorityRange(&lowest, &highest), "make a stream");
    CUstream stream = nullptr;
    check(driver().cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING,
                                              priority == Priority::high ? highest : lowest),
          "make a stream");
    return cuda::make_stream(handle_, stream, Ownership::owned);
}

language::FeatureMacros CudaContext::feature_macros() const {
    return cuda::feature_macros(target_.architecture);
}

std::unique_ptr<CudaModule> CudaContext::load_code(Code code, CudaModule::Origin origin) const {
    return std::make_unique<CudaModule>(handle_, std::move(code), origin, local_memory_);
}

std::unique_ptr<Module> CudaContext::compile(const language::Source& source, const language::Outline& /*outline*/) {
    return load_code({compile_opencl_c(source, target_)}, CudaModule::Origin::opencl_c);
}

std::unique_ptr<Module> CudaContext::compile_in_background(const language::Source& source,
                                                           const language::Outline& /*outline*/) {
    return std::make_unique<UnloadedModule>(handle_, compile_opencl_c(source, target_), local_memory_);
}

std::unique_ptr<Module> CudaContext::load(const std::string& binary, const language::Source& /*source*/) {
    try {
        return load_code({binary}, CudaModule::Origin::opencl_c);
    } catch (const CompileError&) {
        return nullptr;
    }
}

}  // namespace rondo::backend::cuda
