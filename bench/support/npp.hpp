#pragma once

// For peers that call NPP on the stream and the frames of a Rondo queue.

#include <fmt/format.h>
#include <nppi.h>

#include "rondo/cuda.hpp"
#include "rondo/video/frame.hpp"
#include "support/raw_cuda.hpp"

namespace rondo::bench::npp {

using video::DeviceFrame;

inline void check(NppStatus status) {
    if (status != NPP_SUCCESS) throw std::runtime_error(fmt::format("NPP's status is {}", static_cast<int>(status)));
}

template <class Sample = Npp8u>
Sample* first_of(const DeviceFrame& frame, std::size_t plane = 0) {
    return reinterpret_cast<Sample*>(cuda::pointer(frame.plane(plane).bytes));
}

inline int pitch_of(const DeviceFrame& frame) {
    return static_cast<int>(frame.plane(0).pitch);
}

inline NppiSize size_of(const DeviceFrame& frame) {
    return {static_cast<int>(frame.width()), static_cast<int>(frame.height())};
}

inline NppiRect all_of(const DeviceFrame& frame) {
    return {0, 0, size_of(frame).width, size_of(frame).height};
}

inline NppStreamContext context_of(const Queue& queue) {
    CUdevice device = 0;
    RONDO_BENCH_CU(cuCtxGetDevice, &device);
    const auto attribute = [&](CUdevice_attribute name) {
        int value = 0;
        RONDO_BENCH_CU(cuDeviceGetAttribute, &value, name, device);
        return value;
    };
    NppStreamContext context{};
    context.hStream = cuda::stream(queue);
    context.nCudaDeviceId = device;
    context.nMultiProcessorCount = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    context.nMaxThreadsPerMultiProcessor = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
    context.nMaxThreadsPerBlock = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    context.nSharedMemPerBlock = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
    context.nCudaDevAttrComputeCapabilityMajor = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    context.nCudaDevAttrComputeCapabilityMinor = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    RONDO_BENCH_CU(cuStreamGetFlags, context.hStream, &context.nStreamFlags);
    return context;
}

}  // namespace rondo::bench::npp
