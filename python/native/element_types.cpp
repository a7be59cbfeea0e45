#include "element_types.hpp"

#include <array>
#include <string>
#include <utility>

#include "interpreter.hpp"

namespace rondo::python {

namespace {

using detail::element_type;

constexpr std::array<std::pair<std::string_view, const ElementType*>, 13> elements{{
    {"uint8", &element_type<std::uint8_t>},
    {"float32", &element_type<float>},
    {"float16", &element_type<half>},
    {"float64", &element_type<double>},
    {"int8", &element_type<std::int8_t>},
    {"int16", &element_type<std::int16_t>},
    {"uint16", &element_type<std::uint16_t>},
    {"int32", &element_type<std::int32_t>},
    {"uint32", &element_type<std::uint32_t>},
    {"int64", &element_type<std::int64_t>},
    {"uint64", &element_type<std::uint64_t>},
    {"bytes", &element_type<std::byte>},
    {"region", &element_type<video::Region>},
}};

}  // namespace

const ElementType& element_named(std::string_view name) {
    for (const auto& [known, type] : elements) {
        if (known == name) return *type;
    }
    throw WrongType("there is no type of element named " + std::string(name));
}

std::string_view name_of(ScalarType scalar) {
    for (const auto& [name, type] : elements) {
        if (type->data.scalar == scalar && scalar != ScalarType::structure) return name;
    }
    return "bytes";
}

}  // namespace rondo::python
