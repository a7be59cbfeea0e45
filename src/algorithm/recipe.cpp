#include "algorithm/recipe.hpp"

#include <fmt/format.h>

#include <utility>

#include "algorithm/preamble.hpp"
#include "library/cache_key.hpp"
#include "rondo/error.hpp"

namespace rondo::algorithm {

namespace {

class RecipeKey : public library::CacheKey {
public:
    using CacheKey::add;

    void add(const ElementType& type) {
        add(static_cast<std::int64_t>(type.data.size << 16 | type.data.lanes << 8 |
                                      static_cast<unsigned>(type.data.scalar)));
        if (type.data.scalar == ScalarType::structure) {
            add(type.name);
            add(type.definition);
        }
    }

    void add(const Function& function) {
        add(function.name);
        add(function.op->code());
        add(std::ssize(definitions_of(*function.op)));
        for (const std::string& text : definitions_of(*function.op)) add(text);
        add(*function.result);
        add(std::ssize(function.inputs));
        for (const NamedType& input : function.inputs) {
            add(input.name);
            add(*input.type);
        }
        add(std::ssize(parameters_of(*function.op)));
        for (const detail::OpParameter& parameter : parameters_of(*function.op)) {
            add(parameter.name);
            add(*parameter.type);
            add(parameter.table ? 1 : 0);
        }
    }
};

}  // namespace

Recipe& Recipe::type(std::string_view name, const ElementType& type) {
    types_.push_back({name, &type});
    return *this;
}

Recipe& Recipe::define_constant(std::string_view name, std::int64_t value) {
    for (Constant& constant : constants_) {
        if (constant.name == name) {
            constant.value = value;
            return *this;
        }
    }
    constants_.emplace_back(name, value);
    return *this;
}

Recipe& Recipe::macro(std::string_view name, std::string_view text) {
    macros_.push_back({name, text});
    return *this;
}

Recipe& Recipe::function(Function function) {
    functions_.push_back(std::move(function));
    return *this;
}

Recipe& Recipe::unary(std::string_view name, const Op& op, const ElementType& result, const ElementType& input) {
    return function({name, &op, &result, {{"x", &input}}});
}

Recipe& Recipe::binary(std::string_view name, const Op& op, const ElementType& result, const ElementType& input) {
    return function({name, &op, &result, {{"a", &input}, {"b", &input}}});
}

Program Recipe::build(const Device& device) const {
    RecipeKey key;
    key.add(file_);
    key.add(std::ssize(types_));
    for (const NamedType& named : types_) {
        key.add(named.name);
        key.add(*named.type);
    }
    key.add(std::ssize(constants_));
    for (const Constant& constant : constants_) {
        key.add(constant.name);
        key.add(constant.value);
    }
    key.add(std::ssize(macros_));
    for (const Macro& macro : macros_) {
        key.add(macro.name);
        key.add(macro.text);
    }
    for (const Function& function : functions_) key.add(function);
    return Program::cached(device, key.text(), [&] { return compile(device); });
}

Program Recipe::compile(const Device& device) const {
    const Preamble preamble(action_, {types_.data(), types_.size()}, {functions_.data(), functions_.size()});
    preamble.check_support(device.info());

    std::string source = preamble.source();

    for (const Macro& macro : macros_) source += fmt::format("#define {} {}\n", macro.name, macro.text);
    try {
        const Program program = library::build_file(device, fmt::format("algorithm/{}", file_),
                                                    {constants_.data(), constants_.size()}, source, preamble.options());
        library::wait_for_kernels(program);  // so that an algorithm fails before it has queued anything
        return program;
    } catch (const CompileError&) {
        preamble.blame(device);
        throw;
    }
}

void Recipe::launch_list(const Queue& queue, const Kernel& kernel, const Range& range, ArgumentList& arguments) const {
    for (const Function& function : functions_) {
        for (const detail::OpParameter& parameter : parameters_of(*function.op)) arguments.push_back(parameter.value);
    }
    queue.launch(kernel, range, std::span<const Argument>(arguments.data(), arguments.size()));
}

}  // namespace rondo::algorithm
