#include <span>

#include "selftest/support.hpp"

namespace rondo::selftest {
namespace {

using WordSpan = std::span<const std::uint32_t>;

/// What a work-item's three results should be, from the values of its group and of its sub-group.
using GroupReference = Words (*)(WordSpan group, std::size_t id, WordSpan sub_group, std::size_t lane);

/// The groups end in a short sub-group.
void check_group_kernel(const Queue& queue, std::string_view name, GroupReference reference) {
    const Kernel kernel = kernel_of(queue, "groups.cl", name);
    const std::size_t size = std::min<std::size_t>(kernel.max_group_size(), 123);
    Words in = random_values<std::uint32_t>(50 * size, 10);
    for (std::uint32_t& map : in) map |= 1U << 16;  // An even scale would soon wipe out the maps before it.
    const Buffer<std::uint32_t> out(queue.device(), 3 * in.size());
    queue.launch(kernel, Range{in.size()}.in_groups_of(size), to_device(queue, in), out);

    Words expected;
    for (std::size_t i = 0; i < in.size(); ++i) {
        const std::size_t id = i % size;
        const std::size_t lane = id % 32;
        const WordSpan sub_group(&in[i - lane], std::min<std::size_t>(32, size - (id - lane)));
        std::ranges::copy(reference({&in[i - id], size}, id, sub_group, lane), std::back_inserter(expected));
    }
    expect_equal("three results for each work-item", to_host(queue, out), expected);
}

Words exchanged(WordSpan /*group*/, std::size_t /*id*/, WordSpan sub_group, std::size_t lane) {
    Words results{sub_group[(lane ^ 21) < sub_group.size() ? lane ^ 21 : lane], 0, 0};
    for (std::size_t other = 0; other < sub_group.size(); ++other) {
        if (sub_group[other] % 2 == 1) results[1] |= 1U << other;
        if (sub_group[other] % 4 == sub_group[lane] % 4) results[2] |= 1U << other;
    }
    return results;
}

std::uint32_t composed(WordSpan maps) {
    std::uint32_t scale = 1;
    std::uint32_t shift = 0;
    for (const std::uint32_t map : maps) {
        scale *= map >> 16;
        shift = shift * (map >> 16) + map;
    }
    return scale << 16 | (shift & 0xffff);
}

Words combined(WordSpan group, std::size_t id, WordSpan sub_group, std::size_t lane) {
    return {composed(sub_group.first(lane + 1)), composed(group.first(id + 1)), composed(group)};
}

}  // namespace

Part group_part() {
    return {"groups",
            {{"shuffles and votes", [](const Queue& queue) { check_group_kernel(queue, "exchange", exchanged); }},
             {"scans and reductions", [](const Queue& queue) { check_group_kernel(queue, "combine", combined); }}}};
}

}  // namespace rondo::selftest
