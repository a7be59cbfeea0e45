#include "values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>
#include <stdexcept>

#include "rondo/element.hpp"

namespace rondo::piglit {
namespace {

/// Calls `function` with a value of the host type for `scalar`.
template <class Function>
auto with_host_type(ScalarType scalar, Function function) {
    switch (scalar) {
        case ScalarType::int8:
            return function(std::int8_t{});
        case ScalarType::uint8:
            return function(std::uint8_t{});
        case ScalarType::int16:
            return function(std::int16_t{});
        case ScalarType::uint16:
            return function(std::uint16_t{});
        case ScalarType::int32:
            return function(std::int32_t{});
        case ScalarType::uint32:
            return function(std::uint32_t{});
        case ScalarType::int64:
            return function(std::int64_t{});
        case ScalarType::uint64:
            return function(std::uint64_t{});
        case ScalarType::float16:
            return function(half{});
        case ScalarType::float32:
            return function(float{});
        default:
            return function(double{});
    }
}

template <class T>
T parse_number(const std::string& text) {
    char* end = nullptr;
    T value{};
    if constexpr (std::is_integral_v<T>) {
        value = static_cast<T>(std::strtoull(text.c_str(), &end, 0));
    } else {
        value = static_cast<T>(std::strtod(text.c_str(), &end));
    }
    if (*end != '\0') throw std::runtime_error(fmt::format("'{}' is not a number", text));
    return value;
}

/// The distance from `value` to the next one further from zero.
template <class T>
double ulp_of(double value) {
    constexpr bool is_half = std::same_as<T, half>;
    constexpr int digits = is_half ? 11 : std::numeric_limits<T>::digits;
    constexpr int min_exponent = is_half ? -13 : std::numeric_limits<T>::min_exponent;
    return std::ldexp(1.0, std::max(std::ilogb(value), min_exponent - 1) + 1 - digits);
}

template <class T>
bool is_close(T expected, T found, Tolerance tolerance) {
    if constexpr (std::is_integral_v<T>) {
        const std::uint64_t distance = static_cast<std::uint64_t>(std::max(expected, found)) -
                                       static_cast<std::uint64_t>(std::min(expected, found));
        return distance <= static_cast<std::uint64_t>(tolerance.amount);
    } else {
        constexpr double any_value = 1 << 24;  // piglit's mark for a result that the standard does not bound.
        if (tolerance.in_ulps && tolerance.amount >= any_value) return true;
        const double want = expected;
        const double got = found;
        if (std::isnan(want)) return std::isnan(got);
        if (std::isinf(want)) return want == got;
        return std::abs(got - want) <= tolerance.amount * (tolerance.in_ulps ? ulp_of<T>(want) : 1.0);
    }
}

template <class T>
T lane_at(const Bytes& bytes, std::size_t offset) {
    T value{};
    std::memcpy(&value, bytes.data() + offset, sizeof(T));
    return value;
}

}  // namespace

DataType parse_type(std::string_view name) {
    const std::map<std::string_view, DataType> scalars = {
        {"char", data_type_of<std::int8_t>},   {"uchar", data_type_of<std::uint8_t>},
        {"short", data_type_of<std::int16_t>}, {"ushort", data_type_of<std::uint16_t>},
        {"int", data_type_of<std::int32_t>},   {"uint", data_type_of<std::uint32_t>},
        {"long", data_type_of<std::int64_t>},  {"ulong", data_type_of<std::uint64_t>},
        {"half", data_type_of<half>},          {"float", data_type_of<float>},
        {"double", data_type_of<double>}};
    const std::size_t digits = name.find_first_of("123456789");
    const auto scalar = scalars.find(name.substr(0, digits));
    if (scalar == scalars.end()) throw std::runtime_error(fmt::format("'{}' is not a type", name));
    DataType type = scalar->second;
    if (digits != std::string_view::npos) type.lanes = parse_number<unsigned>(std::string(name.substr(digits)));
    type.size *= type.lanes == 3 ? 4 : type.lanes;
    type.alignment = type.size;
    return type;
}

Bytes encode(const DataType& type, std::size_t count, std::span<const std::string> numbers) {
    Bytes bytes(count * type.size);
    with_host_type(type.scalar, [&]<class T>(T) {
        for (std::size_t i = 0; i < count * type.lanes; ++i) {
            const T value = parse_number<T>(numbers[i % numbers.size()]);
            std::memcpy(bytes.data() + i / type.lanes * type.size + i % type.lanes * sizeof(T), &value, sizeof(T));
        }
    });
    return bytes;
}

std::string first_mismatch(const DataType& type, const Bytes& expected, const Bytes& found, Tolerance tolerance) {
    if (found.size() < expected.size()) return fmt::format("{} bytes, not {}", found.size(), expected.size());
    return with_host_type(type.scalar, [&]<class T>(T) {
        for (std::size_t i = 0; i < expected.size() / type.size * type.lanes; ++i) {
            const std::size_t offset = i / type.lanes * type.size + i % type.lanes * sizeof(T);
            const T want = lane_at<T>(expected, offset);
            const T got = lane_at<T>(found, offset);
            if (!is_close(want, got, tolerance)) return fmt::format("value {} is {}, not {}", i, +got, +want);
        }
        return std::string();
    });
}

}  // namespace rondo::piglit
