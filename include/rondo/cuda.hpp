#pragma once

// The way out to CUDA, and in. Each call throws InvalidArgument for a handle of the other back end.
//
// When a Rondo call returns, its work is on the native stream. Work that the program puts there is ordered with it, and
// covered by Queue::mark and by a ring's reuse of slots; Queue::keep keeps alive what it uses.

#include <cuda.h>

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rondo/program.hpp"
#include "rondo/queue.hpp"

namespace rondo::detail {
RONDO_API CUdeviceptr cuda_address(const DeviceSpan& span);
RONDO_API DeviceSpan wrap_cuda_memory(const Device& device, CUdeviceptr address, std::size_t count,
                                      const DataType& type, std::shared_ptr<const void> owner);
RONDO_API DeviceSpan cuda_symbol(const Program& program, std::string_view name);
}  // namespace rondo::detail

namespace rondo::cuda {

// Native handles, valid while the Rondo handle lives.

RONDO_API CUcontext context(const Device& device);
/// Also a `cudaStream_t`.
RONDO_API CUstream stream(const Queue& queue);
RONDO_API CUevent event(const Event& event);
RONDO_API CUarray array(const Image& image);
/// The device's number in CUDA's runtime API.
RONDO_API int ordinal(const Device& device);

// Ordering with the program's streams. Neither call exposes a queue's own stream, so a Replay keeps its graphs.

/// Holds later work on `stream` back until `event`. It may be any stream of the event's context, a default one too.
RONDO_API void hold_back(CUstream stream, const Event& event);
/// Holds later work on `queue` back until the work so far on every stream of its context has ended. With a driver
/// before CUDA 12.5, the host waits for that. Do not call it while a stream of the context is being captured.
RONDO_API void wait_for_context(const Queue& queue);

/// The device address of the first element; a slice's offset is included.
template <class T>
T* pointer(const Buffer<T>& buffer) {
    return reinterpret_cast<T*>(
        detail::cuda_address(detail::device_span(buffer)));  // NOLINT(performance-no-int-to-ptr)
}

// The program's own objects. They are borrowed, never destroyed: each must outlive its Rondo handles and their work,
// or be kept alive by `owner`, which is held for as long.

/// For a primary context (the runtime API's), the device that Device::open gives.
RONDO_API Device wrap_context(CUcontext context, std::shared_ptr<const void> owner = nullptr);
/// `stream` must belong to the context of `device`.
RONDO_API Queue wrap_stream(const Device& device, CUstream stream, std::shared_ptr<const void> owner = nullptr);
/// The point that `event` was last recorded at. It may be recorded again or destroyed on return.
RONDO_API Event wrap_event(const Device& device, CUevent event);
/// How an array's 8- and 16-bit channels are read.
enum class IntegerChannels : std::uint8_t { normalised, unchanged };
/// Kernels can write the image if `array` was made for surfaces.
RONDO_API Image wrap_array(const Device& device, CUarray array, IntegerChannels integers,
                           std::shared_ptr<const void> owner = nullptr);

/// `count` elements of device memory, without a copy.
template <Element T>
Buffer<T> wrap_memory(const Device& device, T* pointer, std::size_t count,
                      std::shared_ptr<const void> owner = nullptr) {
    return detail::buffer_over<T>(detail::wrap_cuda_memory(device, reinterpret_cast<CUdeviceptr>(pointer), count,
                                                           data_type_of<T>, std::move(owner)));
}

// Native programs. Their kernels run through Queue::launch, with the range as the grid: it cannot start at an offset,
// and is never padded. Arguments are checked by their sizes alone, so a scalar must have the parameter's own type.
// A Local after the last of them sets the dynamic shared memory.

struct CompileOptions {
    std::map<std::string, std::string> defines;
    /// The toolkit's own headers, CUB's among them, are always found.
    std::vector<std::filesystem::path> include_paths;
    std::map<std::string, std::string> headers;
    /// The kernels and symbols that are not `extern "C"`, as the program will ask for them: "scale<float>".
    std::vector<std::string> symbols;
    /// Links the device run time, so that kernels can launch kernels.
    bool dynamic_parallelism = false;
    std::vector<std::string> nvrtc_options;
    /// What errors call the source.
    std::string name = "<source>";
};

/// Builds CUDA C++. @throws CompileError with NVRTC's log.
RONDO_API Program compile(const Device& device, std::string_view source, const CompileOptions& options = {});
/// @throws CompileError if the driver refuses the code.
RONDO_API Program load_ptx(const Device& device, std::string_view ptx);
RONDO_API Program load_cubin(const Device& device, std::span<const std::byte> cubin);

/// A `__constant__` or `__device__` variable of a native program, as a buffer to write, read or copy.
template <Element T>
Buffer<T> symbol(const Program& program, std::string_view name) {
    return detail::buffer_over<std::byte>(detail::cuda_symbol(program, name)).template as<T>();
}

}  // namespace rondo::cuda
