#include "algorithm/sort_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "algorithm/conversion.hpp"
#include "algorithm/fault_report.hpp"
#include "algorithm/integer_types.hpp"

namespace rondo::algorithm {

namespace {

// These must match the sort's kernels in kernels/algorithm/.
constexpr std::size_t radix_digits = 256;
constexpr std::size_t most_radix_passes = 8;
constexpr std::size_t census_bytes = 12;
constexpr std::size_t long_segment_bytes = 24;
constexpr std::size_t survey_bytes = 32;
constexpr std::size_t samples_per_root_of_count = 4;
constexpr std::size_t table_words_per_sample = 8;
constexpr std::size_t largest_radix_tile = 65536;
constexpr Shape largest_merge_shape{1024, 31};
constexpr std::size_t least_local_memory_for_tiles = std::size_t{16} * 1024;

constexpr std::size_t work_items_per_unit = 2048;
constexpr std::size_t most_segments_each = 8;

LocalUse radix_local_use(const DeviceInfo& info, const SortPlan& plan) {
    constexpr std::size_t sub_group_counters = radix_digits * 4;
    const bool has_short_sub_group = plan.request.tuning.group_size % 32 != 0 || !info.has_native_sub_groups;
    const std::size_t scan_bytes = info.has_native_sub_groups ? 1 : 4 + plan.index_bytes;
    const std::size_t fixed = radix_digits * plan.index_bytes + (has_short_sub_group ? sub_group_counters : 0) + 64;
    return {std::max(plan.request.key->data.size, plan.value_bytes), sub_group_counters / 32 + scan_bytes, fixed};
}

LocalUse merge_local_use(const SortPlan& plan) {
    const ElementType& key = *plan.request.key;
    const bool tracks_origins = plan.value_bytes != 0 || is_floating(key);
    return {std::max<std::size_t>(key.data.size, 4) + (tracks_origins ? 2 : 0), 4, 64};
}

bool has_wide_atomics(const DeviceInfo& info) {
    return std::find(info.extensions.begin(), info.extensions.end(), "cl_khr_int64_base_atomics") !=
           info.extensions.end();
}

}  // namespace

SortPlan::SortPlan(const DeviceInfo& info, const SortRequest& wanted) : request(wanted), layout(wanted.action) {
    if (request.value != nullptr) {
        const DataType& value = request.value->data;
        gathers = value.size > 8 || value.size != value.alignment;
        const std::size_t position_bytes = request.count <= std::numeric_limits<std::uint32_t>::max() ? 4 : 8;
        value_bytes = gathers ? position_bytes : value.size;
    }
    index_bytes = request.count <= request.most_narrow_keys ? 4 : 8;
    // An odd number of passes ends with a copy of the whole spare buffer, which would overwrite the short segments. So
    // one-byte keys in segments take a second pass, which only moves them back.
    passes = std::max<std::size_t>(request.key->data.size, request.segments ? 2 : 1);
    choose_shapes(info);
    is_trivial = request.segments ? *request.segments == 0 : request.count <= 1;
    if (!is_trivial) lay_out();
}

void SortPlan::choose_shapes(const DeviceInfo& info) {
    const Tuning& tuning = request.tuning;
    const std::size_t count = request.count;
    const SortSizes sizes{request.key->data.size, value_bytes, count, request.segments.has_value(), info.local_memory};
    const bool allows_tiles = info.local_memory >= least_local_memory_for_tiles;
    if (!allows_tiles && tuning.group_size > 1) {
        throw InvalidArgument(fmt::format("{}: groups of {} need {} bytes of local memory, but {} has {}; use 1",
                                          request.action, tuning.group_size, least_local_memory_for_tiles, info.name,
                                          info.local_memory));
    }
    const bool allows_groups = allows_tiles && std::min(info.max_group_size, info.max_group_extent[0]) > 1;
    const DeviceClass device = allows_groups ? class_for(info, tuning) : DeviceClass::cpu;
    const SortTuning row = sort_tuning(device, sizes);
    by_runs = device == DeviceClass::cpu;

    LocalUse use = by_runs ? LocalUse{} : radix_local_use(info, *this);
    use.is_sized_at_launch = true;
    radix = fit_shape(request.action, info, tuning, row.radix, use);
    if (!by_runs && radix.tile() > largest_radix_tile) {
        throw InvalidArgument(fmt::format("{}: groups of {} with {} items each make a tile of more than {}; lower them",
                                          request.action, radix.group_size, radix.items, largest_radix_tile));
    }
    merge = radix;
    if (!by_runs) {
        Shape preferred = row.merge;
        if (tuning.group_size != 0) preferred.group_size = std::min(tuning.group_size, largest_merge_shape.group_size);
        if (tuning.items != 0) preferred.items = std::min(tuning.items, largest_merge_shape.items);
        merge = fit_shape(request.action, info, {}, preferred, merge_local_use(*this));
    }

    uses_radix = count > merge.tile() * (request.segments ? 1 : row.most_merged_tiles);
    is_single_pass =
        !by_runs && algorithm::is_single_pass(info, tuning) && (index_bytes == 4 || has_wide_atomics(info));
    skips_passes = uses_radix && is_single_pass && !request.segments && request.key->data.size == 8 &&
                   count >= request.fewest_surveyed_keys;
    if (skips_passes) samples = samples_per_root_of_count * static_cast<std::size_t>(std::sqrt(count));
    // A work-item takes several segments only where that still leaves enough work-items to fill the device.
    const std::size_t resident_items = std::max<std::size_t>(info.compute_units, 1) * work_items_per_unit;
    segments_each = std::clamp<std::size_t>(request.segments.value_or(0) / resident_items, 1, most_segments_each);
    // A group counts its keys in 32 bits of local memory, so there must be enough groups that no count overflows.
    looping_groups = std::max(info.compute_units * row.groups_per_unit, count / request.most_narrow_keys + 1);
}

void SortPlan::lay_out() {
    const std::size_t count = request.count;
    const std::size_t most_long_segments = std::min(request.segments.value_or(1), count / (merge.tile() + 1));
    if (uses_radix) {
        most_tiles = request.segments ? count / radix.tile() + most_long_segments : divide_up(count, radix.tile());
        looping_groups = std::min(looping_groups, most_tiles);
        // Several waves even out the runs' lengths. More groups would only cost time where there is nothing to order.
        ordering_groups = std::min(4 * looping_groups, most_tiles);
    }
    if (most_tiles > std::numeric_limits<std::int32_t>::max()) {
        throw InvalidArgument(fmt::format("{}: {} keys make {} tiles, which is too many; raise the Tuning",
                                          request.action, count, most_tiles));
    }
    const std::size_t histogram_bytes = uses_radix && is_single_pass ? passes * radix_digits * index_bytes : 0;
    const std::size_t table_bytes = radix_digits * index_bytes;

    if (uses_radix) tickets = layout.add(most_radix_passes, sizeof(std::uint32_t));
    if (request.segments) {
        report = layout.add(1, sizeof(Fault));
        census = layout.add(1, census_bytes);
        heads = layout.add(count / 32 + 2, sizeof(std::uint32_t));
        if (!is_single_pass) digit_table = layout.add(most_tiles, table_bytes);  // The scan reads unused tiles too.
        zeroed = layout.whole();
        if (is_single_pass) digit_table = layout.add(most_tiles, table_bytes);
        histograms = layout.add(most_long_segments, histogram_bytes);
        owners = layout.add(most_tiles, long_segment_bytes);
    } else {
        histograms = layout.add(1, histogram_bytes);
        if (skips_passes) {
            survey = layout.add(1, survey_bytes);
            sample_table = layout.add(samples * table_words_per_sample, sizeof(std::uint32_t));
        }
        if (is_single_pass) zeroed = layout.whole();
        digit_table = layout.add(most_tiles, table_bytes);
    }
    ScratchLayout apart = layout;  // only to refuse a total that overflows
    if (by_runs || count > merge.tile()) {
        spare_keys = apart.add(count, request.key->data.size).bytes;
        spare_values = apart.add(count, value_bytes).bytes;
    }
    if (gathers) {
        positions = apart.add(count, value_bytes).bytes;
        gathered = apart.add(count, request.value->data.size).bytes;
    }
}

}  // namespace rondo::algorithm
