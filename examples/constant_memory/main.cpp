// Evaluates a polynomial from `constant` memory.

#include <array>
#include <vector>

#include "example.hpp"

namespace {

void constant_memory(const rondo::Device& device) {
    constexpr int count = 1000;
    const rondo::Queue queue(device);
    const rondo::Program program(device, example::source("constant_memory/polynomial.cl"));
    const rondo::Buffer<int> coefficients(device, 3);
    const rondo::Buffer<int> out(device, count);
    queue.write(std::array{7, 5, 3}, coefficients);
    queue.launch(program.kernel("polynomial"), {count}, coefficients, /*degree=*/2, out);
    std::vector<int> values(count);
    queue.read(out, values);

    std::vector<int> expected(count);
    for (int x = 0; x < count; ++x) expected[x] = (x % 2 == 0 ? 1 : -1) * (3 * x * x + 5 * x + 7);
    example::check(values == expected, "the values are 3x² + 5x + 7, with alternating signs");
}

}  // namespace

int main() {
    return example::run(constant_memory);
}
