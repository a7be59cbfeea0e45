#include "rondo/algorithm/spmv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "algorithm/checks.hpp"
#include "algorithm/integer_types.hpp"
#include "algorithm/shares.hpp"

namespace rondo::detail {

namespace {

constexpr const char* spmv_action = "spmv";

algorithm::SharePlan plan_spmv(const DeviceInfo& info, const ElementType& value, std::size_t rows, std::size_t entries,
                               const Tuning& tuning) {
    const auto preferred = algorithm::spmv_tuning(algorithm::class_for(info, tuning), info.backend, value.data.size);
    return {spmv_action, info, tuning, preferred, value.data.size, entries, rows};
}

void check_matrix(const Queue& queue, const AnyMatrix& matrix, const AnyInput& x) {
    using namespace algorithm;
    check_device(spmv_action, queue, "row_offsets", matrix.row_offsets.bytes);
    check_device(spmv_action, queue, "column_indices", matrix.column_indices.bytes);
    check_device(spmv_action, queue, "values", matrix.values.bytes);
    check_device(spmv_action, queue, "x", x.bytes);
    check_same_size(spmv_action, "values", matrix.values, "column_indices", matrix.column_indices);
    if (segments_of(matrix.row_offsets) != matrix.rows) {
        throw InvalidArgument(fmt::format("{}: the matrix has {} rows and {} row_offsets; give one more than rows",
                                          spmv_action, matrix.rows, matrix.row_offsets.size()));
    }
    if (x.size() < matrix.columns) {
        throw InvalidArgument(fmt::format("{}: x has {} elements, but the matrix {} columns; pass one for each",
                                          spmv_action, x.size(), matrix.columns));
    }
}

/// The columns that an index of this type can name.
std::size_t reachable_columns(const ElementType& index, std::size_t columns) {
    const std::uint64_t largest = algorithm::largest_value(index);
    return columns <= largest ? columns : largest + 1;
}

}  // namespace

void spmv(const Queue& queue, const AnyMatrix& matrix, const AnyInput& x, const AnyOutput& y, double alpha, double beta,
          const Tuning& tuning) {
    using namespace algorithm;
    check_matrix(queue, matrix, x);
    const AnyOutput results = checked_output(spmv_action, queue, "y", y, matrix.rows);
    check_apart(spmv_action, "row_offsets", matrix.row_offsets.bytes, "y", results.bytes);
    check_apart(spmv_action, "column_indices", matrix.column_indices.bytes, "y", results.bytes);
    check_apart(spmv_action, "values", matrix.values.bytes, "y", results.bytes);
    AnyInput vector(x.bytes.slice(0, matrix.columns * x.type->data.size), *x.type);
    const bool is_in_place = check_same_or_apart(spmv_action, vector, results);
    const SharePlan plan = plan_spmv(queue.device().info(), *y.type, matrix.rows, matrix.values.size(), tuning);

    const ElementType& index = *matrix.column_indices.type;
    const std::size_t columns = reachable_columns(index, matrix.columns);
    const bool is_narrow = index.data.size <= 4 && columns <= std::numeric_limits<std::uint32_t>::max();
    Recipe recipe(spmv_action, "spmv.cl");
    recipe.type("Value", *y.type).type("Column", index).type("UnsignedColumn", unsigned_type(is_narrow ? 4 : 8));
    if (is_in_place) {
        const Buffer<std::byte> copy = queue.scratch(vector.bytes.size());
        queue.copy(vector.bytes, copy);
        vector.bytes = copy;
    }
    if (matrix.columns == 0) vector.bytes = matrix.values.bytes;  // A wrong index reads the first element.
    const std::array<Argument, 7> problem{
        matrix.column_indices.bytes, matrix.values.bytes, vector.bytes, results.bytes, columns, alpha, beta};
    plan.run(queue, recipe, matrix.row_offsets, problem,
             {spmv_action, "row_offsets", "entries", matrix.row_offsets.type, &index});
}

std::size_t spmv_scratch_bytes(const Device& device, const ElementType& value, std::size_t rows, std::size_t entries,
                               const Tuning& tuning) {
    return plan_spmv(device.info(), value, rows, entries, tuning).scratch_bytes();
}

}  // namespace rondo::detail
