#include "rondo/algorithm/histogram.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "algorithm/checks.hpp"
#include "algorithm/tables.hpp"
#include "algorithm/tile_totals.hpp"
#include "embedded_files.hpp"
#include "rondo/error.hpp"

namespace rondo::algorithm {

namespace {

constexpr std::size_t most_local_counters = 8192;
constexpr std::size_t most_elements_in_group = std::size_t{1} << 31;
/// A copy of each bin for each lane of a GPU; on a CPU, enough that an increment does not wait for the one before it.
constexpr std::size_t most_copies_in_group = 32;
constexpr std::size_t most_copies_alone = 4;

void run_histogram(const Queue& queue, const AnyInput& in, const AnyOutput& bins, const Op& bin_of,
                   const Tuning& tuning) {
    const char* action = "histogram";
    check_device(action, queue, "the input", in.bytes);
    check_device(action, queue, "the bins' buffer", bins.bytes);
    check_apart(action, "the input", in.bytes, "the bins", bins.bytes);
    check_tables(action, queue, bin_of, bins.bytes);

    const DeviceInfo& info = queue.device().info();
    const std::size_t room = std::min(most_local_counters, std::bit_floor(info.local_memory / 6));
    const std::size_t counters = bins.size() <= room ? room : 0;
    const TableRow& row = table_row(Table::histogram, info, tuning);
    Shape shape = fit_shape(action, info, tuning, row.shape(in.type->data.size), {});
    Recipe recipe(action, "histogram.cl");
    recipe.type("Input", *in.type).unary("bin_of", bin_of, element_type<std::int64_t>, *in.type);
    recipe.define("COUNTERS", counters).define("BIN_WORDS", bins.type->data.size / 4);
    recipe.define("PACK", pack_size(shape.items, in.type->data.size));
    const Program program = build_for_shape(queue.device(), recipe, tuning, shape);

    const std::size_t tiles = count_tiles(action, in.size(), shape);
    queue.fill(bins.bytes, std::byte{0});
    if (in.empty() || bins.empty()) return;

    const std::size_t groups = std::min(
        tiles, std::max(info.compute_units * row.groups_per_unit, divide_up(in.size(), most_elements_in_group)));
    const std::size_t copies = std::clamp<std::size_t>(counters / bins.size(), 1,
                                                       shape.group_size > 1 ? most_copies_in_group : most_copies_alone);
    const auto copy_bits = static_cast<std::uint32_t>(std::bit_width(copies) - 1);
    recipe.launch(queue, program.kernel("count_tiles"), shape.range(groups), in.bytes, std::uint64_t{in.size()},
                  bins.bytes, std::uint64_t{bins.size()}, copy_bits);
}

Op even_bins_op(const char* call) {
    return Op{call}.with_definitions(std::string(embedded_files().at("kernels/algorithm/even_bins.cl")));
}

template <class T>
void check_bin_range(T lower, T upper) {
    if (lower < upper) return;
    throw InvalidArgument(fmt::format("histogram: no value lies in [{}, {}); give the lower end first", lower, upper));
}

/// Offsets from `lower` are taken modulo 2^64, which puts the values below it past the range too.
template <class T>
Op integer_bins(T lower, T upper, std::uint64_t bins) {
    check_bin_range(lower, upper);
    const std::uint64_t range = static_cast<std::uint64_t>(upper) - static_cast<std::uint64_t>(lower);
    const std::uint64_t rest = bins % range;
    const auto scale = static_cast<std::uint64_t>((__uint128_t{rest} << 64) / range);
    const Vec<std::uint64_t, 8> numbers{static_cast<std::uint64_t>(lower), range, bins / range, rest, scale};
    return even_bins_op("integer_bin((ulong)x - n.s0, n.s1, n.s2, n.s3, n.s4)").with("n", numbers);
}

template <class T>
Op floating_bins(const char* call, T lower, T upper, std::size_t bins) {
    check_bin_range(lower, upper);
    const T width = (upper - lower) / static_cast<T>(std::max<std::size_t>(bins, 1));
    if (!std::isnormal(width)) {
        throw InvalidArgument(fmt::format("histogram: {} bins over [{}, {}) would be {} wide; choose another range",
                                          bins, lower, upper, width));
    }
    return even_bins_op(call)
        .with("n", Vec<T, 4>{lower, upper, width, 1 / width})
        .with("bins", static_cast<std::int64_t>(bins));
}

}  // namespace

}  // namespace rondo::algorithm

namespace rondo::detail {

void histogram(const Queue& queue, const AnyInput& in, const AnyOutput& bins, const Op& bin_of, const Tuning& tuning) {
    algorithm::run_histogram(queue, in, bins, bin_of, tuning);
}

Op even_bins(std::int64_t lower, std::int64_t upper, std::size_t bins) {
    return algorithm::integer_bins(lower, upper, bins);
}

Op even_bins(std::uint64_t lower, std::uint64_t upper, std::size_t bins) {
    return algorithm::integer_bins(lower, upper, bins);
}

Op even_bins(float lower, float upper, std::size_t bins) {
    return algorithm::floating_bins("float_bin(x, n.s0, n.s1, n.s2, n.s3, bins)", lower, upper, bins);
}

Op even_bins(double lower, double upper, std::size_t bins) {
    return algorithm::floating_bins("double_bin(x, n.s0, n.s1, n.s2, n.s3, bins)", lower, upper, bins);
}

}  // namespace rondo::detail
