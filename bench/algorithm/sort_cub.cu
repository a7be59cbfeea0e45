// CUB and cuSPARSE on the cases of sort.cpp. They work on Rondo's buffers and streams, and have their scratch memory
// beforehand.

#include <cusparse.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <memory>
#include <stdexcept>

#include "algorithm/sort_cases.hpp"
#include "rondo/cuda.hpp"

namespace rondo::bench {
namespace {

using rondo::cuda::pointer;

void check_peer(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

void check_peer(cusparseStatus_t status) {
    if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

/// `call(scratch, bytes, stream)` follows CUB's convention: without scratch memory, it only sets `bytes`.
template <class Call>
std::function<void()> with_scratch(const Queue& queue, Call call) {
    const cudaStream_t stream = rondo::cuda::stream(queue);
    std::size_t bytes = 0;
    check_peer(call(nullptr, bytes, stream));
    const Buffer<std::byte> scratch(queue.device(), bytes + 1);
    return [queue, call, stream, scratch] {
        std::size_t size = scratch.size();
        check_peer(call(pointer(scratch), size, stream));
        check_peer(cudaStreamSynchronize(stream));
    };
}

template <class Key>
Work cub_sort(const SortCase& sort) {
    const std::size_t count = sort.count;
    const Device device = device_for(Backend::cuda);
    const SortInput<Key> input(device, sort);
    const Buffer<Key> spare_keys(device, count);
    const Buffer<std::uint32_t> spare_values(device, input.values.size());
    const auto call = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
        cub::DoubleBuffer<Key> keys(pointer(input.keys), pointer(spare_keys));
        const int size = static_cast<int>(count);
        if (sort.value_bytes == 0) {
            return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, size, 0, 8 * sizeof(Key), stream);
        }
        if constexpr (sizeof(Key) == 8) {
            if (sort.value_bytes == 8) {
                cub::DoubleBuffer<Key> values(pointer(input.values.template as<Key>()),
                                              pointer(spare_values.as<Key>()));
                return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, size, 0, 64, stream);
            }
        }
        cub::DoubleBuffer<std::uint32_t> values(pointer(input.values), pointer(spare_values));
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, size, 0, 8 * sizeof(Key), stream);
    };
    return {.run = with_scratch(input.queue, call), .reset = [=] { input.reset(); }};
}

template <class Key>
Work cub_segmented_sort(std::size_t length, bool by_radix) {
    const Device device = device_for(Backend::cuda);
    const SortInput<Key> input(device, segmented_items);
    const Buffer<Key> spare_keys(device, segmented_items);
    const auto offsets = make_offsets(input.queue, length);
    const auto call = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
        cub::DoubleBuffer<Key> keys(pointer(input.keys), pointer(spare_keys));
        const int segments = static_cast<int>(offsets.size() - 1);
        const std::int32_t* begins = pointer(offsets);
        if (by_radix) {
            return cub::DeviceSegmentedRadixSort::SortKeys(scratch, bytes, keys, segmented_items, segments, begins,
                                                           begins + 1, 0, 8 * sizeof(Key), stream);
        }
        return cub::DeviceSegmentedSort::StableSortKeys(scratch, bytes, keys, segmented_items, segments, begins,
                                                        begins + 1, stream);
    };
    return {.run = with_scratch(input.queue, call), .reset = [=] { input.reset(); }};
}

template <class T>
Work cub_segmented_reduce(std::size_t length) {
    const Queue queue(device_for(Backend::cuda));
    const auto in = random_buffer<T>(queue, segmented_items);
    const auto offsets = make_offsets(queue, length);
    const Buffer<T> out(queue.device(), offsets.size() - 1);
    const auto call = [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
        return cub::DeviceSegmentedReduce::Sum(scratch, bytes, pointer(in), pointer(out), static_cast<int>(out.size()),
                                               pointer(offsets), pointer(offsets) + 1, stream);
    };
    return {.run = with_scratch(queue, call)};
}

/// A product that cuSPARSE has preprocessed.
template <class T>
class SparseProduct {
public:
    SparseProduct(MatrixKind kind, cusparseSpMVAlg_t algorithm)
        : queue_(device_for(Backend::cuda)),
          matrix_(make_matrix<T>(queue_, kind)),
          x_(random_buffer<T>(queue_, matrix_.columns)),
          y_(queue_.device(), matrix_.rows),
          algorithm_(algorithm) {
        check_peer(cusparseCreate(&handle_));
        check_peer(cusparseSetStream(handle_, rondo::cuda::stream(queue_)));
        check_peer(cusparseCreateConstCsr(&a_, matrix_.rows, matrix_.columns, matrix_.values.size(),
                                          pointer(matrix_.row_offsets), pointer(matrix_.column_indices),
                                          pointer(matrix_.values), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                          CUSPARSE_INDEX_BASE_ZERO, type));
        check_peer(cusparseCreateDnVec(&in_, x_.size(), pointer(x_), type));
        check_peer(cusparseCreateDnVec(&out_, y_.size(), pointer(y_), type));
        std::size_t bytes = 0;
        call(cusparseSpMV_bufferSize, &bytes);
        scratch_ = Buffer<std::byte>(queue_.device(), bytes + 1);
        call(cusparseSpMV_preprocess, pointer(scratch_));
    }
    SparseProduct(const SparseProduct&) = delete;
    SparseProduct& operator=(const SparseProduct&) = delete;

    ~SparseProduct() {
        cusparseDestroyDnVec(out_);
        cusparseDestroyDnVec(in_);
        cusparseDestroySpMat(a_);
        cusparseDestroy(handle_);
    }

    void run() const {
        call(cusparseSpMV, pointer(scratch_));
        check_peer(cudaStreamSynchronize(rondo::cuda::stream(queue_)));
    }

private:
    static constexpr cudaDataType type = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;

    template <class Function, class Last>
    void call(Function function, Last last) const {
        const T alpha = 1;
        const T beta = 0;
        check_peer(
            function(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha, a_, in_, &beta, out_, type, algorithm_, last));
    }

    Queue queue_;
    CsrMatrix<T> matrix_;
    Buffer<T> x_;
    Buffer<T> y_;
    Buffer<std::byte> scratch_;
    cusparseSpMVAlg_t algorithm_;
    cusparseHandle_t handle_ = nullptr;
    cusparseConstSpMatDescr_t a_ = nullptr;
    cusparseDnVecDescr_t in_ = nullptr;
    cusparseDnVecDescr_t out_ = nullptr;
};

template <class T>
Work cusparse_spmv(MatrixKind kind, cusparseSpMVAlg_t algorithm) {
    return {.run = [product = std::make_shared<SparseProduct<T>>(kind, algorithm)] { product->run(); }};
}

const Registration cub_sorts([] {
    for_each_sort_case([](const std::string& name, auto key, const SortCase& sort) {
        add(name, "cub", [=] { return cub_sort<decltype(key)>(sort); });
    });
    for_each_segmented_case("reduce", [](const std::string& name, auto item, std::size_t length) {
        add(name, "cub", [=] { return cub_segmented_reduce<decltype(item)>(length); });
    });
    for_each_segmented_case("sort", [](const std::string& name, auto key, std::size_t length) {
        add(name, "cub", [=] { return cub_segmented_sort<decltype(key)>(length, false); });
        // It gives each segment a group, which takes most of a second where they are millions.
        if (length < 256) return;
        add(name, "cub-radix", [=] { return cub_segmented_sort<decltype(key)>(length, true); });
    });
    for_each_spmv_case([](const std::string& name, auto value, MatrixKind kind) {
        add(name, "cusparse", [=] { return cusparse_spmv<decltype(value)>(kind, CUSPARSE_SPMV_CSR_ALG1); });
        add(name, "cusparse-repeatable", [=] { return cusparse_spmv<decltype(value)>(kind, CUSPARSE_SPMV_CSR_ALG2); });
    });
});

}  // namespace
}  // namespace rondo::bench
