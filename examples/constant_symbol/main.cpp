// Writes the `__constant__` variable of a CUDA C++ program between launches.

#include <fmt/format.h>

#include <array>
#include <numeric>
#include <rondo/cuda.hpp>
#include <vector>

#include "example.hpp"

namespace {

void constant_symbol(const rondo::Device& device) {
    example::require(device.info().backend == rondo::Backend::cuda, "the CUDA back end");
    constexpr int count = 256;
    const rondo::Queue queue(device);
    const rondo::Program program =
        rondo::cuda::compile(device, example::source("constant_symbol/look_up.cu"), {.symbols = {"table"}});
    const rondo::Buffer<int> symbol = rondo::cuda::symbol<int>(program, "table");
    const rondo::Buffer<int> out(device, count);

    for (const int first : {100, 200}) {
        std::array<int, 16> table{};
        std::iota(table.begin(), table.end(), first);
        queue.write(table, symbol);
        queue.launch(program.kernel("look_up"), rondo::Range{count}.in_groups_of(64), out);
        std::vector<int> values(count);
        queue.read(out, values);

        std::vector<int> expected(count);
        for (int i = 0; i < count; ++i) expected[i] = first + i % 16;
        example::check(values == expected, fmt::format("the kernel sees the table that starts at {}", first));
    }
}

}  // namespace

int main() {
    return example::run(constant_symbol);
}
