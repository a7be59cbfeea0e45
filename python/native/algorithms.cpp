// The algorithms, through the calls that take an element's type as a value. None of them waits.

#include "bindings.hpp"
#include "operators.hpp"
#include "pooled_queue.hpp"
#include "rondo/algorithm.hpp"

namespace rondo::python {

namespace {

using detail::AnyInput;
using detail::AnyOutput;

Operator with_number(const Operator& given, const std::string& name, const Scalar& scalar) {
    return {with_scalar(scalar, [&](const auto& value) { return given.op.with(name, value); }), given.tables};
}

Operator with_table(Operator given, const std::string& name, const Span& table) {
    given.op = with_element(*table.type,
                            [&]<class T>(std::type_identity<T>) { return given.op.with(name, table.bytes.as<T>()); });
    given.tables.push_back(table);
    return given;
}

const Op* op_if_given(const Operator* given, const Queue& queue) {
    return given != nullptr ? &given->on(queue) : nullptr;
}

std::optional<AnyInput> input_if_given(const Span* span, const Queue& queue) {
    return span != nullptr ? std::optional(span->input(queue)) : std::nullopt;
}

/// A value of the type of `out`, with the alignment of any.
class InitialValue {
public:
    InitialValue(const std::string& bytes, const Span& out) {
        if (bytes.size() != out.type->data.size) throw InvalidArgument("the initial value is not one element");
        std::memcpy(words_.data(), bytes.data(), bytes.size());
    }
    const void* data() const { return words_.data(); }

private:
    std::array<std::uint64_t, 4> words_{};
};

template <class Kind, std::size_t count>
const std::pair<const char*, Kind>& row_named(const std::array<std::pair<const char*, Kind>, count>& rows,
                                              std::string_view name) {
    const auto found = std::ranges::find_if(rows, [&](const auto& row) { return row.first == name; });
    if (found == rows.end()) throw InvalidArgument("there is no algorithm named " + std::string(name));
    return *found;
}

void run_reduction(const PooledQueue& queue, std::string_view name, const Span& first, const Span* second,
                   const Span& out) {
    using enum detail::ReductionKind;
    static constexpr std::array<std::pair<const char*, detail::ReductionKind>, 6> kinds{{{"sum", sum},
                                                                                         {"minimum", minimum},
                                                                                         {"maximum", maximum},
                                                                                         {"argmin", argmin},
                                                                                         {"argmax", argmax},
                                                                                         {"dot", dot}}};
    const auto& [action, kind] = row_named(kinds, name);
    const std::optional<AnyInput> other = input_if_given(second, queue);
    const detail::Reduction reduction{action, kind, first.input(queue), other ? &*other : nullptr};
    // An index and a value of any type take as much room as these.
    const AnyOutput result =
        kind == argmin || kind == argmax ? AnyOutput(out.write_on<Indexed<std::uint64_t>>(queue)) : out.output(queue);
    detail::reduce_into(queue, reduction, result, {});
}

void run_custom_reduction(const PooledQueue& queue, const Span& in, const Span& out, const std::string& initial,
                          const Operator& combine, const Operator* transform) {
    const InitialValue value(initial, out);
    detail::reduce_into(queue,
                        {"reduce", detail::ReductionKind::custom, in.input(queue), nullptr, value.data(),
                         &combine.on(queue), op_if_given(transform, queue)},
                        out.output(queue), {});
}

/// Inclusive without an initial value.
void run_scan(const PooledQueue& queue, const Span& in, const Span& out, const std::string& initial,
              const Operator& combine) {
    const auto value = initial.empty() ? std::nullopt : std::optional(InitialValue(initial, out));
    detail::scan(queue, in.input(queue), out.output(queue), value ? value->data() : nullptr, combine.on(queue), {});
}

void run_selection(const PooledQueue& queue, std::string_view name, const Span& in, const Span& out, const Span& count,
                   const Operator* op, const Span* flags) {
    using Kind = detail::SelectionKind;
    static constexpr std::array<std::pair<const char*, Kind>, 4> kinds{{{"select_if", Kind::test},
                                                                        {"partition", Kind::partition},
                                                                        {"select_flagged", Kind::flags},
                                                                        {"unique", Kind::difference}}};
    const auto& [action, kind] = row_named(kinds, name);
    const std::optional<AnyInput> marks = input_if_given(flags, queue);
    detail::select_into(
        queue, {action, kind, in.input(queue), out.output(queue), op_if_given(op, queue), marks ? &*marks : nullptr},
        count.write_on<std::uint64_t>(queue), {});
}

void run_sort(const PooledQueue& queue, const Span& keys, const Span* values, const Span* offsets, bool descends) {
    detail::sort("sort", queue, keys.output(queue),
                 values != nullptr ? std::optional(values->output(queue)) : std::nullopt,
                 input_if_given(offsets, queue), descends ? Order::descending : Order::ascending, {});
}

void run_transform(const PooledQueue& queue, const Span& out, const Operator& op, const py::list& inputs) {
    detail::TransformCall call(op.op, inputs.size());
    std::vector<Span> arrays;
    for (const py::handle input : inputs) {
        if (py::isinstance<Span>(input)) {
            const Span& array = arrays.emplace_back(input.cast<Span>());
            with_element(*array.type, [&]<class T>(std::type_identity<T>) { call.add(array.bytes.as<T>()); });
        } else {
            with_scalar(input.cast<Scalar>(), [&](const auto& value) { call.add(value); });
        }
    }
    const Unlocked unlocked;
    op.on(queue);
    for (const Span& array : arrays) array.read_on(queue);
    call.run(queue, out.output(queue));
}

/// The type of `lower` is that of the bounds.
Operator even_bins(const Scalar& lower, const Scalar& upper, std::size_t bins) {
    const auto between = [&]<class T>(T low, T high) {
        std::memcpy(&low, lower.second.data(), std::min(lower.second.size(), sizeof(T)));
        std::memcpy(&high, upper.second.data(), std::min(upper.second.size(), sizeof(T)));
        return Operator{detail::even_bins(low, high, bins)};
    };
    if (lower.first == "float32") return between(0.0F, 0.0F);
    if (lower.first == "float64") return between(0.0, 0.0);
    return lower.first == "uint64" ? between(std::uint64_t{}, std::uint64_t{})
                                   : between(std::int64_t{}, std::int64_t{});
}

void run_tabulate(const PooledQueue& queue, const Span& out, const Operator& op) {
    detail::tabulate("tabulate", queue, out.output(queue), op.on(queue), {});
}

void run_histogram(const PooledQueue& queue, const Span& in, const Span& bins, const Operator& bin_of) {
    detail::histogram(queue, in.input(queue), bins.output(queue), bin_of.on(queue), {});
}

void run_segmented_reduce(const PooledQueue& queue, const Span& in, const Span& offsets, const Span& out,
                          const std::string& initial, const Operator& combine) {
    detail::segmented_reduce(queue, in.input(queue), offsets.input(queue), out.output(queue),
                             InitialValue(initial, out).data(), combine.on(queue), {});
}

void run_spmv(const PooledQueue& queue, const Span& offsets, const Span& columns, const Span& values, const Span& x,
              const Span& y, double alpha, double beta) {
    const AnyInput vector = x.input(queue);
    const AnyOutput result = y.output(queue);
    detail::spmv(queue, {result.size(), vector.size(), offsets.input(queue), columns.input(queue), values.input(queue)},
                 vector, result, alpha, beta, {});
}

}  // namespace

void bind_algorithms(py::module_& module) {
    py::class_<Operator>(module, "Operator")
        .def(py::init([](const std::string& code, const std::string& definitions) {
            return Operator{definitions.empty() ? Op(code) : Op(code).with_definitions(definitions)};
        }))
        .def("with_number", with_number)
        .def("with_table", with_table)
        .def_static("even_bins", even_bins);

    module.def("reduce", run_reduction, WithoutGil());
    module.def("reduce_by", run_custom_reduction, WithoutGil());
    module.def("scan", run_scan, WithoutGil());
    module.def("select", run_selection, WithoutGil());
    module.def("sort", run_sort, WithoutGil());
    module.def("transform", run_transform);
    module.def("tabulate", run_tabulate, WithoutGil());
    module.def("histogram", run_histogram, WithoutGil());
    module.def("segmented_reduce", run_segmented_reduce, WithoutGil());
    module.def("spmv", run_spmv, WithoutGil());
}

}  // namespace rondo::python
