#include "algorithm/tables.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace rondo::algorithm {

namespace {

using TableColumn = std::array<TableRow, 6>;

// Scan and select keep their tile in local memory. There a run that is an odd multiple of 16 bytes meets no bank
// conflicts.
constexpr TableColumn nvidia_rows{{
    {256, 128, 32, 4},  // sum
    {512, 64, 16, 32},  // reduce
    {256, 144, 80, 0},  // scan
    {256, 176, 80, 0},  // select
    {256, 16, 16, 0},   // transform
    {512, 64, 32, 4},   // histogram
}};

// A run fits the second-level cache, for the kernels that read it twice.
constexpr TableColumn cpu_rows{{
    {1, 1 << 17, 1 << 16, 16},  // sum
    {1, 1 << 17, 1 << 16, 16},  // reduce
    {1, 1 << 17, 1 << 16, 0},   // scan
    {1, 1 << 17, 1 << 16, 0},   // select
    {1, 1 << 17, 1 << 16, 0},   // transform
    {1, 1 << 17, 1 << 16, 4},   // histogram
}};

constexpr TableColumn other_rows{{
    {128, 64, 16, 16},  // sum
    {128, 64, 16, 16},  // reduce
    {128, 48, 16, 0},   // scan
    {128, 48, 16, 0},   // select
    {128, 32, 16, 0},   // transform
    {128, 64, 16, 4},   // histogram
}};

}  // namespace

Shape TableRow::shape(std::size_t element_size) const {
    return {group_size, std::clamp<std::size_t>(run_bytes / element_size, 1, most_items)};
}

const TableRow& table_row(Table table, const DeviceInfo& info, const Tuning& tuning) {
    const DeviceClass device = class_for(info, tuning);
    const auto index = static_cast<std::size_t>(table);
    if (device == DeviceClass::cpu) return cpu_rows.at(index);
    return (device == DeviceClass::nvidia ? nvidia_rows : other_rows).at(index);
}

std::size_t pack_size(std::size_t items, std::size_t element_size) {
    return std::has_single_bit(element_size) && element_size < 16 ? std::gcd(items, 16 / element_size) : 1;
}

}  // namespace rondo::algorithm
