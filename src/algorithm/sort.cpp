#include "rondo/algorithm/sort.hpp"

#include "algorithm/checks.hpp"
#include "algorithm/fault_report.hpp"
#include "algorithm/integer_types.hpp"
#include "algorithm/sort_job.hpp"
#include "rondo/algorithm/scan.hpp"

namespace rondo::detail {

void sort(const char* action, const Queue& queue, const AnyOutput& keys, const std::optional<AnyOutput>& values,
          const std::optional<AnyInput>& offsets, Order order, const Tuning& tuning) {
    using namespace algorithm;
    SortRequest request{action, keys.type, nullptr, keys.size(), std::nullopt, tuning};
    const Buffer<std::byte> value_bytes = values ? values->bytes : Buffer<std::byte>();
    check_device(action, queue, "the buffer of keys", keys.bytes);
    if (values) {
        check_device(action, queue, "the buffer of values", value_bytes);
        check_same_size(action, "the keys", keys, "the values", *values);
        check_apart(action, "the keys", keys.bytes, "the values", value_bytes);
        request.value = values->type;
    }
    if (offsets) {
        check_device(action, queue, "the buffer of offsets", offsets->bytes);
        check_apart(action, "the offsets", offsets->bytes, "the keys", keys.bytes);
        check_apart(action, "the offsets", offsets->bytes, "the values", value_bytes);
        request.segments = segments_of(*offsets);
    }
    run_sort(queue, SortPlan(queue.device().info(), request), keys.bytes, value_bytes, offsets, order);
}

std::size_t sort_scratch_bytes(const Device& device, const ElementType& key, const ElementType* value,
                               std::size_t count, std::optional<std::size_t> segments, const Tuning& tuning) {
    using namespace algorithm;
    const SortPlan plan(device.info(), {"sort_scratch_bytes", &key, value, count, segments, tuning});
    if (plan.is_single_pass || plan.most_tiles == 0) return plan.scratch_bytes();
    const ElementType& index = unsigned_type(plan.index_bytes);
    const std::size_t counts = plan.digit_table.bytes / plan.index_bytes;
    return plan.scratch_bytes() + scan_scratch_bytes(device, counts, index, index, count_scan_tuning);
}

}  // namespace rondo::detail
