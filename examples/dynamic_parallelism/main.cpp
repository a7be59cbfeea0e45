// A CUDA C++ kernel launches kernels. The queue's later work waits for them too.

#include <cmath>
#include <rondo/cuda.hpp>
#include <vector>

#include "example.hpp"

namespace {

void dynamic_parallelism(const rondo::Device& device) {
    example::require(device.info().backend == rondo::Backend::cuda, "the CUDA back end");
    constexpr int side = 8;
    const rondo::Queue queue(device);
    const rondo::Program program =
        rondo::cuda::compile(device, example::source("dynamic_parallelism/rows.cu"), {.dynamic_parallelism = true});
    std::vector<float> values(std::size_t{side} * side);
    const rondo::Buffer<float> out(device, values.size());
    queue.fill(out, -1);
    queue.launch(program.kernel("fill_rows"), rondo::Range{side}.in_groups_of(side), out, side);
    queue.read(out, values);

    int wrong = 0;
    for (int i = 0; i < side; ++i) {
        for (int j = 0; j < side; ++j) wrong += std::abs(values[i * side + j] - (i + 0.1 * j)) <= 1e-5 ? 0 : 1;
    }
    example::check(wrong == 0, "8 kernels of 8 threads wrote i + 0.1 j");
}

}  // namespace

int main() {
    return example::run(dynamic_parallelism);
}
