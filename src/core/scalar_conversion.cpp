#include "core/scalar_conversion.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "rondo/half.hpp"

namespace rondo::detail {
namespace {

/// Holds every value of every scalar type.
using AnyScalar = long double;
static_assert(std::numeric_limits<AnyScalar>::digits >= 64);

/// Calls `visit` with a value of the host type of `type`.
template <class Visit>
auto with_scalar_type(ScalarType type, Visit visit) {
    switch (type) {
        case ScalarType::int8:
            return visit(std::int8_t{});
        case ScalarType::uint8:
            return visit(std::uint8_t{});
        case ScalarType::int16:
            return visit(std::int16_t{});
        case ScalarType::uint16:
            return visit(std::uint16_t{});
        case ScalarType::int32:
            return visit(std::int32_t{});
        case ScalarType::uint32:
            return visit(std::uint32_t{});
        case ScalarType::int64:
            return visit(std::int64_t{});
        case ScalarType::uint64:
            return visit(std::uint64_t{});
        case ScalarType::float16:
            return visit(half{});
        case ScalarType::float32:
            return visit(float{});
        default:
            return visit(double{});
    }
}

AnyScalar load_scalar(ScalarType type, const void* from) {
    return with_scalar_type(type, [&](auto value) {
        std::memcpy(&value, from, sizeof(value));
        return static_cast<AnyScalar>(value);
    });
}

}  // namespace

bool convert_scalar(ScalarType from_type, const void* from, ScalarType to_type, void* to) {
    const AnyScalar value = load_scalar(from_type, from);
    return with_scalar_type(to_type, [&]<class To>(To result) {
        if constexpr (std::is_integral_v<To>) {
            if (!(value >= std::numeric_limits<To>::min() && value <= std::numeric_limits<To>::max())) return false;
            result = static_cast<To>(value);
        } else {
            result = static_cast<To>(static_cast<double>(value));
        }
        std::memcpy(to, &result, sizeof(result));
        const auto kept = static_cast<AnyScalar>(result);
        const bool may_round = from_type == ScalarType::float64 && to_type == ScalarType::float32;
        return kept == value || std::isnan(value) || (may_round && std::isfinite(kept));
    });
}

std::string scalar_text(ScalarType type, const void* value) {
    const AnyScalar loaded = load_scalar(type, value);
    return type < ScalarType::float16 ? fmt::format("{:.0f}", loaded) : fmt::format("{}", static_cast<double>(loaded));
}

}  // namespace rondo::detail
