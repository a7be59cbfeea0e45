#include "algorithm/checks.hpp"

#include <fmt/format.h>

#include "rondo/error.hpp"

namespace rondo::algorithm {

void check_room(const char* action, const char* role, const AnyOutput& output, std::size_t needed) {
    if (output.size() >= needed) return;
    throw InvalidArgument(fmt::format("{}: {} has {} elements, but needs {}; allocate a larger buffer", action, role,
                                      output.size(), needed));
}

void check_same_size(const char* action, const char* input_role, const AnyInput& input, const char* other_role,
                     const AnyInput& other) {
    if (input.size() == other.size()) return;
    throw InvalidArgument(fmt::format("{}: there are {} elements in {}, but {} in {}; slice them to the same size",
                                      action, input.size(), input_role, other.size(), other_role));
}

void check_apart(const char* action, const char* first_role, const Buffer<const std::byte>& first,
                 const char* second_role, const Buffer<const std::byte>& second) {
    if (!first.overlaps(second)) return;
    throw InvalidArgument(fmt::format("{}: {} ({} bytes) and {} ({} bytes) overlap; give each its own memory", action,
                                      first_role, first.size(), second_role, second.size()));
}

bool check_same_or_apart(const char* action, const AnyInput& input, const AnyOutput& output) {
    if (!input.bytes.overlaps(output.bytes)) return false;
    if (input.type->data.size == output.type->data.size && input.bytes.slice(0, 1) == output.bytes.slice(0, 1)) {
        return true;
    }
    throw InvalidArgument(fmt::format(
        "{}: the output ({} elements of {} bytes) overlaps an input ({} of {} bytes) without being the same elements; "
        "give the input itself, or a separate buffer",
        action, output.size(), output.type->data.size, input.size(), input.type->data.size));
}

void check_tables(const char* action, const Queue& queue, const Op& op, const Buffer<const std::byte>& output) {
    for (const detail::OpParameter& parameter : parameters_of(op)) {
        if (!parameter.table) continue;
        check_device(action, queue, "a buffer of the operator", *parameter.table);
        check_apart(action, "a buffer of the operator", *parameter.table, "the output", output);
    }
}

AnyOutput checked_output(const char* action, const Queue& queue, const char* role, const AnyOutput& output,
                         std::size_t count) {
    check_device(action, queue, role, output.bytes);
    check_room(action, role, output, count);
    return {output.bytes.slice(0, count * output.type->data.size), *output.type};
}

}  // namespace rondo::algorithm
