#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "algorithm/recipe.hpp"
#include "algorithm/sort_plan.hpp"
#include "rondo/algorithm/sort.hpp"

namespace rondo::algorithm {

/// Queues a sort whose arguments have been checked. `values` is empty without any.
void run_sort(const Queue& queue, const SortPlan& plan, const Buffer<std::byte>& keys, const Buffer<std::byte>& values,
              const std::optional<AnyInput>& offsets, Order order);

}  // namespace rondo::algorithm
