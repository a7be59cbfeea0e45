#include "rondo/algorithm/transform.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "algorithm/checks.hpp"
#include "algorithm/conversion.hpp"
#include "algorithm/preamble.hpp"
#include "algorithm/tables.hpp"
#include "algorithm/tile_totals.hpp"
#include "rondo/error.hpp"

namespace rondo::algorithm {

namespace {

using NamedInput = std::pair<std::string, AnyInput>;

enum class Indexing : std::uint8_t { hidden, as_input };

void run_transform(const char* action, const Queue& queue, const AnyOutput& out, const Op& op,
                   std::span<const NamedInput> inputs, Indexing indexing, const Tuning& tuning) {
    check_tables(action, queue, op, out.bytes);
    Recipe recipe(action, "transform.cl");
    Function apply{"apply", &op, out.type, {}};
    Recipe::ArgumentList arguments;
    boost::container::small_vector<std::string, 4> type_names(inputs.size());
    std::string each_input;
    std::size_t element_size = out.type->data.size;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const auto& [name, input] = inputs[i];
        check_device(action, queue, "an input", input.bytes);
        check_same_size(action, "the first buffer", inputs.front().second, "another", input);
        check_same_or_apart(action, input, out);
        type_names[i] = name + "_type";
        each_input += "M(" + name + ") ";
        recipe.type(type_names[i], *input.type);
        apply.inputs.push_back({name, input.type});
        arguments.emplace_back(input.bytes);
        element_size = std::max(element_size, input.type->data.size);
    }
    if (indexing == Indexing::as_input) apply.inputs.push_back({"x", &element_type<std::uint64_t>});

    const DeviceInfo& info = queue.device().info();
    Shape shape = fit_shape(action, info, tuning, table_row(Table::transform, info, tuning).shape(element_size), {});
    recipe.type("Output", *out.type).function(std::move(apply)).macro("EACH_INPUT(M)", each_input);
    recipe.define("BY_INDEX", indexing == Indexing::as_input).define("PACK", pack_size(shape.items, element_size));
    const Program program = build_for_shape(queue.device(), recipe, tuning, shape);
    if (out.empty()) return;

    arguments.emplace_back(out.bytes);
    arguments.emplace_back(std::uint64_t{out.size()});
    const Range range = shape.range(count_tiles(action, out.size(), shape));
    recipe.launch_list(queue, program.kernel("transform_tiles"), range, arguments);
}

}  // namespace

}  // namespace rondo::algorithm

namespace rondo::detail {

std::string TransformCall::next_name() {
    std::string name(1, inputs_ == 1 ? 'x' : static_cast<char>('a' + named_++));
    for (const OpParameter& parameter : parameters_of(op_)) {
        if (parameter.name != name) continue;
        throw InvalidArgument(fmt::format(
            "transform: the parameter \"{}\" of the operator \"{}\" has the name of one of its inputs; give it another",
            name, op_.code()));
    }
    return name;
}

void TransformCall::run(const Queue& queue, const AnyOutput& out) const {
    const std::size_t count = buffers_.empty() ? out.size() : buffers_.front().second.size();
    algorithm::run_transform("transform", queue,
                             algorithm::checked_output("transform", queue, "the output", out, count), op_, buffers_,
                             algorithm::Indexing::hidden, tuning_);
}

void tabulate(const char* action, const Queue& queue, const AnyOutput& out, const Op& op, const Tuning& tuning) {
    algorithm::check_device(action, queue, "the output", out.bytes);
    algorithm::run_transform(action, queue, out, op, {}, algorithm::Indexing::as_input, tuning);
}

Op iota_op(const ElementType& type) {
    if (!algorithm::is_floating(type)) return Op{"first + x * stride"};
    return Op{fmt::format("fma(({})x, stride, first)", algorithm::type_name(type))};
}

}  // namespace rondo::detail
