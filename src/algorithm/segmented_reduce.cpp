#include "rondo/algorithm/segmented_reduce.hpp"

#include <array>

#include "algorithm/checks.hpp"
#include "algorithm/conversion.hpp"
#include "algorithm/shares.hpp"

namespace rondo::detail {

namespace {

constexpr const char* segmented_reduce_action = "segmented_reduce";

algorithm::SharePlan plan_segmented_reduce(const DeviceInfo& info, const ElementType& out, std::size_t count,
                                           std::size_t segments, const Tuning& tuning) {
    const auto preferred = algorithm::segmented_reduce_tuning(algorithm::class_for(info, tuning), out.data.size);
    return {segmented_reduce_action, info, tuning, preferred, out.data.size, count, segments};
}

}  // namespace

void segmented_reduce(const Queue& queue, const AnyInput& in, const AnyInput& offsets, const AnyOutput& out,
                      const void* init, const Op& op, const Tuning& tuning) {
    using namespace algorithm;
    const char* const action = segmented_reduce_action;
    const std::size_t segments = segments_of(offsets);
    check_device(action, queue, "the input", in.bytes);
    check_device(action, queue, "the buffer of offsets", offsets.bytes);
    const AnyOutput results = checked_output(action, queue, "the output", out, segments);
    check_apart(action, "the offsets", offsets.bytes, "the output", results.bytes);
    check_tables(action, queue, op, results.bytes);
    const bool is_in_place = check_same_or_apart(action, in, results);
    const SharePlan plan = plan_segmented_reduce(queue.device().info(), *out.type, in.size(), segments, tuning);

    const Op widen{converted(action, "x", *in.type, *out.type)};
    Recipe recipe(action, "segmented_reduce.cl");
    recipe.type("Input", *in.type).type("Value", *out.type).binary("combine", op, *out.type, *out.type);
    recipe.unary("widen", widen, *out.type, *in.type);
    const Buffer<std::byte> target = is_in_place ? queue.scratch(results.bytes.size()) : results.bytes;
    const std::array<Argument, 3> problem{in.bytes, target, value_argument(*out.type, init)};
    plan.run(queue, recipe, offsets, problem, {action, "offsets", "items", offsets.type});
    if (is_in_place) queue.copy(target, results.bytes);
}

std::size_t segmented_reduce_scratch_bytes(const Device& device, const ElementType& out, std::size_t count,
                                           std::size_t segments, const Tuning& tuning) {
    return plan_segmented_reduce(device.info(), out, count, segments, tuning).scratch_bytes();
}

}  // namespace rondo::detail
