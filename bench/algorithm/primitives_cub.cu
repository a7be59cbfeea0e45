// CUB on its own stream, with its scratch memory allocated beforehand.

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>
#include <memory>
#include <stdexcept>

#include "algorithm/primitive_cases.hpp"
#include "rondo/cuda.hpp"

namespace rondo::bench::primitives_cub {
namespace {

void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
struct IsLow {
    __device__ bool operator()(T x) const { return x < middle; }
    T middle;
};

struct TripleAndOne {
    __device__ std::uint32_t operator()(std::uint32_t x) const { return x * 3 + 1; }
};

template <class T>
struct Call {
    /// With null `scratch`, it only sets `bytes`.
    cudaError_t operator()(void* scratch, std::size_t& bytes) const {
        const IsLow<T> is_low{middle_value<T>};
        switch (primitive) {
            case Primitive::sum:
                return cub::DeviceReduce::Sum(scratch, bytes, in, out, count, stream);
            case Primitive::scan:
                return cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, count, stream);
            case Primitive::select:
                return cub::DeviceSelect::If(scratch, bytes, in, out, kept, count, is_low, stream);
            default:
                if constexpr (std::is_same_v<T, std::uint32_t>) return other_primitive(scratch, bytes);
                return cudaErrorNotSupported;
        }
    }

    cudaError_t other_primitive(void* scratch, std::size_t& bytes) const {
        const T middle = middle_value<T>;
        switch (primitive) {
            case Primitive::reduce:
                return cub::DeviceReduce::Reduce(scratch, bytes, in, out, count, ::cuda::maximum<T>(), T{0}, stream);
            case Primitive::argmin:
                return cub::DeviceReduce::ArgMin(scratch, bytes, in, out, kept, count, stream);
            case Primitive::partition:
                return cub::DevicePartition::If(scratch, bytes, in, out, kept, count, IsLow<T>{middle}, stream);
            case Primitive::unique:
                return cub::DeviceSelect::Unique(scratch, bytes, in, out, kept, count, stream);
            case Primitive::histogram:
                return cub::DeviceHistogram::HistogramEven(scratch, bytes, in, bins, int{histogram_bins + 1}, T{0},
                                                           middle, count, stream);
            default:
                return scratch ? cub::DeviceTransform::Transform(in, out, count, TripleAndOne{}, stream) : cudaSuccess;
        }
    }

    Primitive primitive;
    const T* in;
    T* out;
    std::int64_t* kept;
    std::uint32_t* bins;
    int count;
    cudaStream_t stream;
};

}  // namespace

template <class T>
Work prepare(Primitive primitive, std::size_t count) {
    const PrimitiveProblem<T> problem(device_for(Backend::cuda), primitive, count);
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    const std::shared_ptr<CUstream_st> owned_stream(stream, cudaStreamDestroy);
    const Call<T> call{primitive,
                       cuda::pointer(problem.in),
                       cuda::pointer(problem.out),
                       cuda::pointer(problem.kept.template as<std::int64_t>()),
                       cuda::pointer(problem.bins),
                       static_cast<int>(count),
                       stream};
    std::size_t needed = 1;
    check(call(nullptr, needed));
    const Buffer<std::byte> scratch(problem.queue.device(), needed);

    const auto run = [problem, owned_stream, scratch, call, memory = cuda::pointer(scratch)] {
        std::size_t bytes = scratch.size();
        check(call(memory, bytes));
        check(cudaStreamSynchronize(call.stream));
    };
    run();
    problem.check_peer();
    return problem.work(run);
}

namespace {

struct AddCase {
    template <class T>
    void operator()(const std::string& name, T, Primitive primitive, std::size_t count) const {
        add(name, "cub", [=] { return prepare<T>(primitive, count); });
    }
};

const Registration registration([] { for_each_primitive_case(AddCase{}); });

}  // namespace
}  // namespace rondo::bench::primitives_cub
