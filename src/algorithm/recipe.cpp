#include "algorithm/recipe.hpp"

#include <fmt/format.h>

#include <utility>

#include "algorithm/preamble.hpp"
#include "embedded_files.hpp"
#include "rondo/error.hpp"

namespace rondo::algorithm {

namespace {

constexpr std::string_view algorithm_folder = "kernels/algorithm/";

/// A cache key, built without formatting or allocation. Texts carry their length, so no two recipes share a key.
class RecipeKey {
public:
    RecipeKey() { append("rondo.algorithm"); }

    void add(std::int64_t number) { append({reinterpret_cast<const char*>(&number), sizeof(number)}); }

    void add(std::string_view text) {
        add(std::ssize(text));
        append(text);
    }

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
        add(function.op->definitions());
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

    std::string_view text() const { return {bytes_.data(), bytes_.size()}; }

private:
    void append(std::string_view text) { bytes_.append(text.data(), text.data() + text.size()); }

    fmt::basic_memory_buffer<char, 1024> bytes_;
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
    constants_.push_back({name, value});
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
    for (const Constant& constant : constants_) source += fmt::format("#define {} {}\n", constant.name, constant.value);
    for (const Macro& macro : macros_) source += fmt::format("#define {} {}\n", macro.name, macro.text);
    source += fmt::format("#include \"{}\"\n", file_);

    BuildOptions options = preamble.options();
    // Oclgrind cannot run what its own optimiser makes of returned structs and of 16-byte unions.
    if (device.info().name.starts_with("Oclgrind")) options.flags += " -cl-opt-disable";
    for (const auto& [path, text] : embedded_files()) {
        if (path.starts_with(algorithm_folder)) options.headers.emplace(path.substr(algorithm_folder.size()), text);
    }
    try {
        return {device, source, options};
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
