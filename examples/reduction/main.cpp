// Sums floats in two launches of a kernel with `local` memory and barriers. rondo::sum does this ready-made.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>
#include <span>
#include <vector>

#include "example.hpp"

namespace {

float sum_on_device(const rondo::Queue& queue, const rondo::Kernel& sum, const rondo::Buffer<const float>& values) {
    constexpr std::size_t groups = 1024;
    const std::size_t group_size = std::min<std::size_t>(256, std::bit_floor(sum.max_group_size()));
    const rondo::Local<float> partial(group_size);
    const auto sums = queue.scratch<float>(groups);
    const auto total = queue.scratch<float>(1);

    queue.launch(sum, rondo::Range{groups * group_size}.in_groups_of(group_size), values, values.size(), sums, partial);
    queue.launch(sum, rondo::Range{group_size}.in_groups_of(group_size), sums, groups, total, partial);
    float result = 0;
    queue.read(total, std::span(&result, 1));
    return result;
}

void reduction(const rondo::Device& device) {
    std::vector<float> values(26'000'000);
    std::minstd_rand random(1);
    std::uniform_real_distribution<float> unit;
    for (float& value : values) value = unit(random);

    const rondo::Queue queue(device);
    const rondo::Kernel sum = rondo::Program(device, example::source("reduction/sum.cl")).kernel("sum");
    const rondo::Buffer<float> buffer(device, values.size());
    queue.write(values, buffer);

    for (const int count : {100'000, 400'001, 1'600'000, 6'400'003, 26'000'000}) {
        const double expected = std::accumulate(values.begin(), values.begin() + count, 0.0);
        const float result = sum_on_device(queue, sum, buffer.slice(0, count));
        example::check(std::abs(result / expected - 1) <= 1e-5,
                       fmt::format("the sum of {} floats, {}, is within 1e-5 of {:.3f}", count, result, expected));
    }
}

}  // namespace

int main() {
    return example::run(reduction);
}
