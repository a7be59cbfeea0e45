
#include <utility>

#include "backends/cuda/context.hpp"
#include "backends/cuda/event.hpp"
#include "backends/cuda/image.hpp"
#include "backends/cuda/stream.hpp"
#include "native/wrapping.hpp"
#include "rondo/cuda.hpp"

namespace rondo {
namespace {

namespace native_cuda = backend::cuda;
using native_cuda::driver;

CUcontext cuda_context(const char* action, const Device& device) {
    return static_cast<native_cuda::CudaContext&>(detail::native_context(action, device, Backend::cuda)).handle();
}

bool is_primary(CUcontext context, CUdevice device) {
    unsigned flags = 0;
    int is_active = 0;
    native_cuda::check(driver().cuDevicePrimaryCtxGetState(device, &flags, &is_active), "describe a context");
    if (is_active == 0) return false;
    CUcontext primary = nullptr;
    native_cuda::check(driver().cuDevicePrimaryCtxRetain(&primary, device), "describe a context");
    driver().cuDevicePrimaryCtxRelease(device);
    return primary == context;
}

/// @throws InvalidArgument unless the driver has `bytes` of one allocation at `address`, for `context` to use.
void check_cuda_range(const char* action, CUcontext context, CUdeviceptr address, std::size_t bytes) {
    const std::size_t known = native_cuda::known_range_from(context, address).bytes;
    if (known == 0) detail::refuse("{}: {:#x} is not memory that CUDA knows; pass a device pointer", action, address);
    if (bytes > known)
        detail::refuse("{}: {} bytes were given, but the allocation has {} from there; pass a smaller count", action,
                       bytes, known);
}

}  // namespace

CUdeviceptr detail::cuda_address(const DeviceSpan& span) {
    const backend::Memory* memory = native_memory("cuda::pointer", span, Backend::cuda);
    return memory != nullptr ? memory->address + span.offset : 0;
}

detail::DeviceSpan detail::wrap_cuda_memory(const Device& device, CUdeviceptr address, std::size_t count,
                                            const DataType& type, std::shared_ptr<const void> owner) {
    const char* const action = "cuda::wrap_memory";
    CUcontext context = cuda_context(action, device);
    const std::size_t bytes = checked_bytes(action, count, type.size);
    check_cast(action, address, bytes, type.size, type.alignment);
    if (bytes != 0) check_cuda_range(action, context, address, bytes);
    auto memory = std::make_unique<native_cuda::CudaMemory>(context, address, native_cuda::Ownership::borrowed);
    return {std::make_shared<Memory>(Access::state(device), std::move(memory), 0, std::move(owner)), 0, count,
            type.size};
}

namespace cuda {

CUcontext context(const Device& device) {
    return cuda_context("cuda::context", device);
}

CUstream stream(const Queue& queue) {
    return native_cuda::handle_of(detail::native_stream("cuda::stream", queue, Backend::cuda).expose_stream());
}

CUevent event(const Event& event) {
    return native_cuda::handle_of(detail::native_marker("cuda::event", event, Backend::cuda));
}

CUarray array(const Image& image) {
    const backend::Image* native = detail::native_image("cuda::array", image, Backend::cuda);
    return native != nullptr ? static_cast<const native_cuda::ArrayImage*>(native)->array() : nullptr;
}

int ordinal(const Device& device) {
    const native_cuda::Current current(cuda_context("cuda::ordinal", device));
    CUdevice handle = 0;
    native_cuda::check(driver().cuCtxGetDevice(&handle), "describe a context");
    return handle;
}

void hold_back(CUstream stream, const Event& event) {
    const char* const action = "cuda::hold_back";
    CUevent native = native_cuda::handle_of(detail::native_marker(action, event, Backend::cuda));
    const native_cuda::Current current(cuda_context(action, detail::Access::state(event)->queue->device()));
    native_cuda::check(driver().cuStreamWaitEvent(stream, native, CU_EVENT_WAIT_DEFAULT), "wait for an event");
}

void wait_for_context(const Queue& queue) {
    const char* const action = "cuda::wait_for_context";
    CUcontext context = cuda_context(action, queue.device());
    const native_cuda::Current current(context);
    if (driver().record_context == nullptr) return native_cuda::check(driver().cuCtxSynchronize(), "finish its work");

    CUevent handle = nullptr;
    native_cuda::check(driver().cuEventCreate(&handle, CU_EVENT_DISABLE_TIMING), "make an event");
    const std::unique_ptr<CUevent_st, decltype(driver().cuEventDestroy)> all_work(handle, driver().cuEventDestroy);
    native_cuda::check(driver().record_context(context, handle), "record an event");
    auto submission = detail::native_stream(action, queue, Backend::cuda);
    native_cuda::check(
        driver().cuStreamWaitEvent(native_cuda::handle_of(submission.stream()), handle, CU_EVENT_WAIT_DEFAULT),
        "wait for an event");
}

Device wrap_context(CUcontext context, std::shared_ptr<const void> owner) {
    const char* const action = "cuda::wrap_context";
    if (const std::string reason = absence_reason(Backend::cuda); !reason.empty()) {
        detail::refuse<Unsupported>("{}: {}", action, reason);
    }
    if (context == nullptr) detail::refuse("{}: the context is null; make one first", action);
    const native_cuda::Current current(context);
    CUdevice device = 0;
    unsigned long long id = 0;  // identifies the context: CUDA may reuse a handle, but never an id
    native_cuda::check(driver().cuCtxGetId(context, &id), "describe a context");
    native_cuda::check(driver().cuCtxGetDevice(&device), "describe a context");
    const DeviceInfo& info = detail::native_device_info(action, Backend::cuda, device);
    if (is_primary(context, device)) return Device::open(info);
    return detail::wrapped_device(info, {id, device}, [&] {
        return std::make_unique<native_cuda::CudaContext>(context, device, info, std::move(owner));
    });
}

Queue wrap_stream(const Device& device, CUstream stream, std::shared_ptr<const void> owner) {
    const char* const action = "cuda::wrap_stream";
    CUcontext context = cuda_context(action, device);
    if (stream == CU_STREAM_PER_THREAD) {
        detail::refuse("{}: the per-thread stream is another one on each of a queue's threads; make a stream", action);
    }
    const native_cuda::Current current(context);
    CUcontext home = nullptr;
    native_cuda::check(driver().cuStreamGetCtx(stream, &home), "describe a stream");
    if (home != context) detail::refuse("{}: the stream is of another context; pass that to wrap_context", action);
    return detail::wrapped_queue(device, native_cuda::make_stream(context, stream, native_cuda::Ownership::borrowed),
                                 std::move(owner));
}

Event wrap_event(const Device& device, CUevent event) {
    const char* const action = "cuda::wrap_event";
    const native_cuda::Current current(cuda_context(action, device));
    if (event == nullptr) detail::refuse("{}: the event is null", action);
    // The program may record or destroy `event` later. So make a new queue wait for it as it is now, and return a mark
    // of that queue.
    const Queue relay(device);
    native_cuda::check(driver().cuStreamWaitEvent(stream(relay), event, CU_EVENT_WAIT_DEFAULT), "wait for an event");
    return relay.mark(Timing::off);
}

Image wrap_array(const Device& device, CUarray array, IntegerChannels integers, std::shared_ptr<const void> owner) {
    const char* const action = "cuda::wrap_array";
    CUcontext context = cuda_context(action, device);
    if (array == nullptr) detail::refuse("{}: the array is null", action);
    auto image = native_cuda::ArrayImage::wrap(context, array, integers == IntegerChannels::normalised);
    const backend::ImageDescription description = image->description();
    const bool writable = image->is_writable();
    return detail::wrapped_image(device, description, std::move(image), writable, std::move(owner));
}

}  // namespace cuda
}  // namespace rondo
