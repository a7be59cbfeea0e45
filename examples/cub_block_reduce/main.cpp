// Runs a CUDA C++ template kernel that uses CUB, on Rondo's buffers and queue.

#include <numeric>
#include <rondo/cuda.hpp>
#include <string>
#include <vector>

#include "example.hpp"

namespace {

void cub_block_reduce(const rondo::Device& device) {
    example::require(device.info().backend == rondo::Backend::cuda, "the CUDA back end");
    constexpr std::size_t threads = 256;
    constexpr std::size_t blocks = 100;
    std::vector<int> values(blocks * threads);
    std::iota(values.begin(), values.end(), 0);

    const std::string name = "block_sums<" + std::to_string(threads) + ">";
    const rondo::Program program =
        rondo::cuda::compile(device, example::source("cub_block_reduce/block_sums.cu"), {.symbols = {name}});
    const rondo::Queue queue(device);
    const rondo::Buffer<int> in(device, values.size());
    const rondo::Buffer<int> out(device, blocks);
    queue.write(values, in);
    queue.launch(program.kernel(name), rondo::Range{values.size()}.in_groups_of(threads), in, out);
    std::vector<int> sums(blocks);
    queue.read(out, sums);

    std::vector<int> expected(blocks);
    for (std::size_t i = 0; i < values.size(); ++i) expected[i / threads] += values[i];
    example::check(sums == expected, "the sums of 100 blocks equal the host's");
}

}  // namespace

int main() {
    return example::run(cub_block_reduce);
}
