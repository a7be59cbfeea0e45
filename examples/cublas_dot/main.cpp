// Hands Rondo's buffers and queue to cuBLAS, whose work is then ordered with Rondo's.

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <memory>
#include <rondo/cuda.hpp>
#include <span>
#include <stdexcept>

#include "example.hpp"

namespace {

void check_cublas(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

void cublas_dot(const rondo::Device& device) {
    example::require(device.info().backend == rondo::Backend::cuda, "the CUDA back end");
    constexpr int count = 100'000;
    const rondo::Queue queue(device);
    const rondo::Buffer<float> x(device, count);
    const rondo::Buffer<float> y(device, count);
    const rondo::Buffer<float> dot(device, 1);

    // Rondo uses the primary context, as the runtime API does, and lists CUDA's devices first and in their order.
    if (cudaSetDevice(static_cast<int>(device.info().index)) != cudaSuccess) throw std::runtime_error("cudaSetDevice");
    cublasHandle_t handle = nullptr;
    check_cublas(cublasCreate(&handle));
    const std::shared_ptr<cublasContext> owner(handle, cublasDestroy);
    check_cublas(cublasSetStream(handle, rondo::cuda::stream(queue)));
    check_cublas(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));

    queue.fill(x, 2);
    queue.fill(y, 3);
    using rondo::cuda::pointer;
    check_cublas(cublasSdot(handle, count, pointer(x), 1, pointer(y), 1, pointer(dot)));
    queue.keep(x, y, dot);  // Rondo cannot see what foreign work uses.
    float result = 0;
    queue.read(dot, std::span(&result, 1));
    example::check(result == 6 * count, "the dot product of 100,000 twos and threes is 600,000");
}

}  // namespace

int main() {
    return example::run(cublas_dot);
}
