// nvCOMP's batched LZ4, which is its fastest interface: it leaves each block in a slot of its own, and writes no frame.

#include <fmt/format.h>
#include <nvcomp/lz4.h>

#include <numeric>

#include "lz4/cases.hpp"
#include "lz4/data.hpp"
#include "rondo/cuda.hpp"
#include "support/raw_cuda.hpp"

namespace rondo::bench::lz4 {
namespace {

void check_nvcomp(nvcompStatus_t status) {
    if (status != nvcompSuccess)
        throw std::runtime_error(fmt::format("nvCOMP gave status {}", static_cast<int>(status)));
}

class NvcompBlocks {
public:
    explicit NvcompBlocks(std::string_view kind)
        : queue_(device_for(Backend::cuda)), data_(data_of(kind, size_for(queue_.device()))) {
        const Device& device = queue_.device();
        require_room(device, data_.size(), 4);
        const raw_cuda::Current current;
        std::size_t slot_size = 0;
        std::size_t compress_scratch = 0;
        std::size_t decompress_scratch = 0;
        check_nvcomp(
            nvcompBatchedLZ4CompressGetMaxOutputChunkSize(block_size, nvcompBatchedLZ4CompressDefaultOpts, &slot_size));
        check_nvcomp(nvcompBatchedLZ4CompressGetTempSizeAsync(count(), block_size, nvcompBatchedLZ4CompressDefaultOpts,
                                                              &compress_scratch, data_.size()));
        check_nvcomp(nvcompBatchedLZ4DecompressGetTempSizeAsync(
            count(), block_size, nvcompBatchedLZ4DecompressDefaultOpts, &decompress_scratch, data_.size()));
        slot_size = (slot_size + 15) / 16 * 16;

        plain_ = upload(queue_, data_);
        packed_ = Buffer<std::uint8_t>(device, count() * slot_size);
        scratch_ = Buffer<std::uint8_t>(device, std::max({compress_scratch, decompress_scratch, std::size_t{1}}));
        plain_addresses_ = addresses(plain_, block_size);
        packed_addresses_ = addresses(packed_, slot_size);
        for (auto* sizes : {&plain_sizes_, &packed_sizes_, &found_sizes_})
            *sizes = Buffer<std::size_t>(device, count());
        statuses_ = Buffer<int>(device, count());
        queue_.fill(plain_sizes_, block_size);
    }

    std::size_t size() const { return data_.size(); }

    void compress() const {
        const raw_cuda::Current current;
        check_nvcomp(nvcompBatchedLZ4CompressAsync(
            pointers(plain_addresses_), cuda::pointer(plain_sizes_), block_size, count(), cuda::pointer(scratch_),
            scratch_.size(), pointers(packed_addresses_), cuda::pointer(packed_sizes_),
            nvcompBatchedLZ4CompressDefaultOpts, statuses(), cuda::stream(queue_)));
        RONDO_BENCH_CU(cuStreamSynchronize, cuda::stream(queue_));
    }

    void decompress() const {
        const raw_cuda::Current current;
        check_nvcomp(nvcompBatchedLZ4DecompressAsync(
            pointers(packed_addresses_), cuda::pointer(packed_sizes_), cuda::pointer(plain_sizes_),
            cuda::pointer(found_sizes_), count(), cuda::pointer(scratch_), scratch_.size(), pointers(plain_addresses_),
            nvcompBatchedLZ4DecompressDefaultOpts, statuses(), cuda::stream(queue_)));
        RONDO_BENCH_CU(cuStreamSynchronize, cuda::stream(queue_));
    }

    std::size_t compressed_size() const {
        std::vector<std::size_t> sizes(count());
        queue_.read(packed_sizes_, sizes);
        return std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
    }

    void check_round_trip() const {
        compress();
        queue_.fill(plain_, 0xA5);
        decompress();
        check_equal(queue_, plain_, data_);
    }

private:
    std::size_t count() const { return data_.size() / block_size; }
    nvcompStatus_t* statuses() const { return reinterpret_cast<nvcompStatus_t*>(cuda::pointer(statuses_)); }
    static void* const* pointers(const Buffer<std::uintptr_t>& list) {
        return reinterpret_cast<void* const*>(cuda::pointer(list));
    }

    Buffer<std::uintptr_t> addresses(const Buffer<std::uint8_t>& memory, std::size_t pitch) const {
        std::vector<std::uintptr_t> list(count());
        for (std::size_t i = 0; i < count(); ++i)
            list[i] = reinterpret_cast<std::uintptr_t>(cuda::pointer(memory)) + i * pitch;
        Buffer<std::uintptr_t> buffer(queue_.device(), count());
        queue_.write(list, buffer);
        return buffer;
    }

    Queue queue_;
    const Bytes& data_;
    Buffer<std::uint8_t> plain_;
    Buffer<std::uint8_t> packed_;
    Buffer<std::uint8_t> scratch_;
    Buffer<std::uintptr_t> plain_addresses_;
    Buffer<std::uintptr_t> packed_addresses_;
    Buffer<std::size_t> plain_sizes_;
    Buffer<std::size_t> packed_sizes_;
    Buffer<std::size_t> found_sizes_;
    Buffer<int> statuses_;
};

Work nvcomp_compress_work(std::string_view kind) {
    const NvcompBlocks blocks(kind);
    blocks.compress();
    report_size(kind, "nvcomp", blocks.size(), blocks.compressed_size());
    return {.run = [=] { blocks.compress(); }, .amount = blocks.size(), .unit = "B"};
}

Work nvcomp_decompress_work(std::string_view kind) {
    const NvcompBlocks blocks(kind);
    blocks.check_round_trip();
    return {.run = [=] { blocks.decompress(); }, .amount = blocks.size(), .unit = "B"};
}

const Registration nvcomp_cases([] { add_peer("nvcomp", nvcomp_compress_work, nvcomp_decompress_work); });

}  // namespace
}  // namespace rondo::bench::lz4
