// Built-in functions become calls into the prelude, where `name` is `cl_name`, or else into CUDA's own mathematics.

#include "backends/cuda/translate/builtins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "backends/cuda/translate/prelude.hpp"
#include "backends/cuda/translate/spelling.hpp"
#include "language/parser/builtin_names.hpp"

namespace rondo::backend::cuda {

using language::Scalar;
using language::Type;
using language::TypeKind;

namespace {

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

Value prelude_call(std::string_view name, const Type& result, const Values& arguments) {
    return {fmt::format("cl_{}({})", name, joined(arguments)), result};
}

Value conversion_call(Module& module, const language::ConversionName& name, const Values& arguments) {
    const Type& type = name.type;
    if (!name.saturates && name.rounding.empty()) return module.convert(arguments[0], type);
    const std::string_view usual = type.holds_floats() ? "rte" : "rtz";
    return module.lanewise(type, arguments, [&](const Values& lanes) {
        return fmt::format("cl_convert{}<{}, {}>({})", name.saturates ? "_sat" : "", scalar_name(type.scalar),
                           name.rounding.empty() ? usual : name.rounding, lanes[0].text);
    });
}

Value transfer_call(Module& module, const language::TransferName& name, const Type& result, Values arguments) {
    const Type stored = Type::number(arguments.back().type.element->scalar, name.lanes);
    // One half is aligned like a vector of one.
    const std::string_view form = name.aligned || name.lanes == 1 ? "_aligned" : "";
    if (!name.stores) {
        const std::string function = fmt::format("vload{}<{}>", form, module.type_name(stored));
        return module.convert(prelude_call(function, stored, arguments), result);
    }
    arguments[0] = conversion_call(module, {.type = stored, .rounding = name.rounding}, {arguments[0]});
    return prelude_call(fmt::format("vstore{}", form), result, arguments);
}

Value image_call(Module& module, std::string_view name, const Type& result, Values arguments) {
    if (name.starts_with("get_image_")) {
        return prelude_call(name == "get_image_dim" ? fmt::format("{}<{}>", name, result.lanes) : std::string(name),
                            result, arguments);
    }
    const auto shape = static_cast<int>(arguments[0].type.shape);
    const bool writes = name.starts_with("write_");
    Type texel = writes ? arguments.back().type : result;
    if (texel.holds_halves()) texel.scalar = Scalar::float32;
    if (writes) {
        arguments.back() = module.convert(arguments.back(), texel);
        return prelude_call(fmt::format("write_image<image_shape({})>", shape), result, arguments);
    }
    if (arguments.size() == 2) arguments.insert(arguments.begin() + 1, {"0U", {}});
    const std::string function = fmt::format("read_image<{}, image_shape({})>", scalar_name(texel.scalar), shape);
    return module.convert(prelude_call(function, texel, arguments), result);
}

Value atomic_call(std::string_view name, const Type& result, Values arguments) {
    const bool is_local = arguments[0].type.element->qualifiers.space == language::AddressSpace::local;
    arguments[0] = prelude_call(is_local ? "in_local" : "in_global", arguments[0].type, {arguments[0]});
    return prelude_call(fmt::format("atomic{}", name.substr(name.find('_'))), result, arguments);
}

/// The function that computes one lane of `name` on arguments of the type `first`, or all lanes of a few.
std::string implementation_of(std::string_view name, const Type& first) {
    std::string own = fmt::format("cl_{}", name);
    if (prelude_defines(own)) return own;
    // The `half_` functions may be as exact as they like.
    constexpr std::string_view reduced = "half_";
    if (name.starts_with(reduced)) return implementation_of(name.substr(reduced.size()), first);
    return fmt::format("{}{}", name, first.scalar == Scalar::float32 ? "f" : "");
}

Value plain_call(Module& module, std::string_view name, const Type& result, const Values& arguments) {
    const std::string function =
        implementation_of(name == "select" && result.is_vector() ? "select_lane" : name, arguments[0].type);
    if (is_among(name, {"cross", "normalize", "fast_normalize", "shuffle", "shuffle2"})) {
        return {fmt::format("{}({})", function, joined(arguments)), result};
    }
    const bool is_test = name.starts_with("is") || name == "signbit";
    return module.lanewise(result, arguments, [&](const Values& lanes) {
        std::string call = fmt::format("{}({})", function, joined(lanes));
        if (!is_test) return call;
        return fmt::format("{}({} ? {} : 0)", scalar_name(result.scalar), call, result.is_vector() ? -1 : 1);
    });
}

/// Computes in `float` what the prelude has no `half` form of.
Value call_on_floats(Module& module, std::string_view name, const Type& result, Values arguments) {
    const auto widened = [](const Type& type) {
        return type.holds_halves() ? Type::number(Scalar::float32, type.lanes) : type;
    };
    for (Value& argument : arguments) argument = module.convert(argument, widened(argument.type));
    return module.convert(plain_call(module, name, widened(result), arguments), result);
}

}  // namespace

bool builtin_needs_work_item(std::string_view name) {
    return name.starts_with("get_") && !name.starts_with("get_image_") && name != "get_local_id";
}

bool builtin_synchronizes(std::string_view name) {
    return name == "barrier" || name == "wait_group_events" || name.ends_with("mem_fence");
}

Value call_builtin(Module& module, const language::Expression& call, Values arguments) {
    const std::string_view name = call.text;
    const Type& result = call.type;
    if (name == "printf") return call_printf(module, call, arguments);
    if (builtin_needs_work_item(name)) {
        arguments.insert(arguments.begin(), {"item", {}});
        return prelude_call(name, result, arguments);
    }
    if (const auto conversion = language::read_conversion_name(name))
        return conversion_call(module, *conversion, arguments);
    if (const auto transfer = language::read_transfer_name(name)) {
        return transfer_call(module, *transfer, result, std::move(arguments));
    }
    if (arguments[0].type.is(TypeKind::image)) return image_call(module, name, result, std::move(arguments));
    if (name.starts_with("atom")) return atomic_call(name, result, std::move(arguments));
    if (name == "async_work_group_strided_copy") {
        const bool to_local = arguments[0].type.element->qualifiers.space == language::AddressSpace::local;
        return prelude_call(to_local ? "async_gather" : "async_scatter", result, arguments);
    }

    const bool has_half_form = is_among(name, {"bitselect", "fma", "fract", "isnormal", "mad", "modf", "nextafter",
                                               "select", "shuffle", "shuffle2", "signbit", "sincos"});
    if (arguments[0].type.holds_halves() && !has_half_form)
        return call_on_floats(module, name, result, std::move(arguments));
    return plain_call(module, name, result, arguments);
}

}  // namespace rondo::backend::cuda
