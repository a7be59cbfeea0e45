#include "rondo/signature.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string_view>

#include "language/parser/types.hpp"
#include "rondo/data_type.hpp"

namespace rondo {

std::string to_string(const DataType& type) {
    if (type.scalar == ScalarType::untyped) return "void";
    if (type.scalar == ScalarType::structure) return fmt::format("struct of {} bytes", type.size);
    return spelling(language::Type::number(static_cast<language::Scalar>(type.scalar), type.lanes));
}

std::string to_string(const Signature& signature) {
    std::vector<std::string_view> parameters;
    parameters.reserve(signature.parameters.size());
    for (const Parameter& parameter : signature.parameters) parameters.emplace_back(parameter.declaration);
    return fmt::format("kernel void {}({})", signature.name, fmt::join(parameters, ", "));
}

}  // namespace rondo
