#include "algorithm/conversion.hpp"

#include <fmt/format.h>

#include "algorithm/preamble.hpp"
#include "rondo/error.hpp"

namespace rondo::algorithm {

std::string converted(const char* action, std::string_view name, const ElementType& from, const ElementType& to) {
    if (is_same_type(from, to)) return std::string(name);
    if (from.data.scalar == ScalarType::structure || to.data.scalar == ScalarType::structure ||
        from.data.lanes != to.data.lanes) {
        throw InvalidArgument(fmt::format("{}: {} does not convert to {}; use one type for both, or transform it first",
                                          action, type_name(from), type_name(to)));
    }
    return fmt::format("convert_{}({})", type_name(to), name);
}

bool is_floating(const ElementType& type) {
    const ScalarType scalar = type.data.scalar;
    return scalar == ScalarType::float16 || scalar == ScalarType::float32 || scalar == ScalarType::float64;
}

}  // namespace rondo::algorithm
