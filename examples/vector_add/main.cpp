// Adds two vectors. The launch runs exactly one work-item an element, so the kernel needs no bounds check.

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "example.hpp"

namespace {

void vector_add(const rondo::Device& device) {
    constexpr std::size_t count = 100'003;
    std::vector<int> a(count);
    std::vector<int> b(count);
    std::iota(a.begin(), a.end(), 0);
    std::iota(b.begin(), b.end(), 1000);

    const rondo::Queue queue(device);
    const rondo::Program program(device, example::source("vector_add/add.cl"));
    const rondo::Buffer<int> device_a(device, count);
    const rondo::Buffer<int> device_b(device, count);
    const rondo::Buffer<int> device_sum(device, count);
    queue.write(a, device_a);
    queue.write(b, device_b);
    queue.launch(program.kernel("add"), {count}, device_a, device_b, device_sum);
    std::vector<int> sum(count);
    queue.read(device_sum, sum);

    std::vector<int> expected(count);
    std::transform(a.begin(), a.end(), b.begin(), expected.begin(), std::plus());
    example::check(sum == expected, "all 100,003 sums equal the host's");
}

}  // namespace

int main() {
    return example::run(vector_add);
}
