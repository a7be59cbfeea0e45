#pragma once

#include <string_view>

#include "backends/opencl/api.hpp"

namespace rondo::backend::opencl {

/// The name by which a source asks for the answer of `has_linear_sub_groups`, as 1 or 0.
inline constexpr std::string_view linear_sub_groups_macro = "__RONDO_LINEAR_SUB_GROUPS";

/// Whether the sub-groups of a one-dimensional work-group hold its work-items in their order. OpenCL leaves that to the
/// driver and has no query for it, so this runs `probe` in groups of several sizes. It is false if that fails.
bool has_linear_sub_groups(const cl::Context& context, const cl::Device& device, std::string_view probe);

/// The source of that kernel.
std::string_view sub_group_probe();

}  // namespace rondo::backend::opencl
