#include <boost/container/small_vector.hpp>

#include "bindings.hpp"
#include "pooled_queue.hpp"
#include "rondo/program.hpp"
#include "worker.hpp"

namespace rondo::python {

namespace {

/// `source` is a path if `options` says so.
Program build_program(const Device& device, const std::string& source, const py::dict& options) {
    BuildOptions build{.defines = option<Texts>(options, "defines"),
                       .headers = option<Texts>(options, "headers"),
                       .flags = option<std::string>(options, "flags")};
    for (const py::handle path : options["include_paths"]) build.include_paths.emplace_back(path.cast<std::string>());
    return interruptibly([=, is_path = option<bool>(options, "is_path")] {
        return is_path ? Program::from_file(device, source, build) : Program(device, source, build);
    });
}

py::list kernel_names(const Program& program) {
    py::list names;
    for (const Signature& signature : program.signatures()) names.append(signature.name);
    return names;
}

py::list parameter_list(const Kernel& kernel) {
    py::list all;
    for (const Parameter& one : kernel.signature().parameters) {
        all.append(
            py::make_tuple(one.name, one.kind == ParameterKind::value, name_of(one.type.scalar), one.type.lanes));
    }
    return all;
}

std::size_t side_of(const char* name, PyObject* number) {
    const Py_ssize_t side = PyIndex_Check(number) != 0 ? PyNumber_AsSsize_t(number, PyExc_OverflowError) : -1;
    if (side >= 0) return static_cast<std::size_t>(side);
    PyErr_Clear();
    const std::string message = std::string("Queue.launch: ") + name + " has " + std::string(py::repr(number)) +
                                "; it must be one to three whole numbers, from 0 to 2**63 - 1";
    if (PyIndex_Check(number) == 0) throw WrongType(message);
    throw InvalidArgument(message);
}

Extent extent_of(const char* name, py::handle given) {
    if (!PyTuple_Check(given.ptr()) && !PyList_Check(given.ptr())) return {side_of(name, given.ptr())};
    const py::tuple sides(py::reinterpret_borrow<py::object>(given));
    const auto side = [&](Py_ssize_t i) { return side_of(name, PyTuple_GET_ITEM(sides.ptr(), i)); };
    if (sides.size() == 1) return {side(0)};
    if (sides.size() == 2) return {side(0), side(1)};
    if (sides.size() == 3) return {side(0), side(1), side(2)};
    throw InvalidArgument(std::string("Queue.launch: ") + name + " has " + std::to_string(sides.size()) +
                          " dimensions, but must have one to three");
}

Range range_of(py::handle size, py::handle group, py::handle offset) {
    Range range(extent_of("size", size));
    if (!group.is_none()) range = range.in_groups_of(extent_of("group", group));
    if (offset.is_none()) return range;
    const Extent first = extent_of("offset", offset);
    return range.starting_at(first[0], first.dimensions() > 1 ? first[1] : 0, first.dimensions() > 2 ? first[2] : 0);
}

Argument argument_of(const Span& span) {
    if (span.type->data.scalar == ScalarType::untyped) {
        return span.is_read_only ? Argument(Buffer<const std::byte>(span.bytes)) : Argument(span.bytes);
    }
    return with_element(*span.type, [&]<class T>(std::type_identity<T>) {
        return span.is_read_only ? Argument(span.bytes.as<const T>()) : Argument(span.bytes.as<T>());
    });
}

/// Nothing for any object but a float, an int of 64 bits and None.
std::optional<Argument> plain_argument(PyObject* value) {
    if (PyFloat_CheckExact(value)) return Argument(PyFloat_AS_DOUBLE(value));
    if (value == Py_None) return Argument(nullptr);
    if (!PyLong_CheckExact(value)) return std::nullopt;
    int overflow = 0;
    const std::int64_t number = PyLong_AsLongLongAndOverflow(value, &overflow);
    if (overflow == 0) return Argument(number);
    return std::nullopt;
}

/// Arrays and plain numbers are taken here, for speed. `convert(index, value)` makes a plain number or an Argument of
/// anything else.
void launch_kernel(const PooledQueue& queue, const Kernel& kernel, py::handle size, py::handle group, py::handle offset,
                   const py::tuple& values, py::handle array_type, py::handle convert) {
    static PyObject* const span_name = PyUnicode_InternFromString("_span");
    constexpr std::size_t usual_count = 12;
    const Range range = range_of(size, group, offset);
    const std::vector<Parameter>& parameters = kernel.signature().parameters;
    boost::container::small_vector<Argument, usual_count> arguments;
    boost::container::small_vector<std::pair<std::shared_ptr<Storage>, Access>, usual_count> uses;
    for (const py::handle value : values) {
        const std::size_t index = arguments.size();
        if (PyObject_TypeCheck(value.ptr(), reinterpret_cast<PyTypeObject*>(array_type.ptr()))) {
            const py::object held = py::getattr(value, span_name);
            const auto& span = held.cast<const Span&>();
            arguments.push_back(argument_of(span));
            const bool writes = index < parameters.size() && parameters[index].writable;
            uses.emplace_back(span.storage, writes ? Access::write : Access::read);
        } else if (std::optional<Argument> plain = plain_argument(value.ptr())) {
            arguments.push_back(std::move(*plain));
        } else {
            const py::object converted = call_python(convert, py::make_tuple(index, value));
            plain = plain_argument(converted.ptr());
            arguments.push_back(plain ? *plain : converted.cast<Argument>());
        }
    }
    const Unlocked unlocked;
    for (const auto& [storage, access] : uses) storage->use(queue, access);
    queue.launch(kernel, range, std::span<const Argument>(arguments.data(), arguments.size()));
}

}  // namespace

void bind_kernels(py::module_& module) {
    py::class_<Argument>(module, "Argument")
        .def_static("local", [](std::size_t bytes) { return Argument(Local<std::byte>(bytes)); })
        .def_static("unsigned", [](std::uint64_t number) { return Argument(number); })
        .def_static("value",
                    [](std::string_view bytes) { return Argument::from_bytes(std::as_bytes(std::span(bytes))); });

    py::class_<Kernel>(module, "Kernel")
        .def("signature", [](const Kernel& kernel) { return to_string(kernel.signature()); })
        .def("parameters", parameter_list)
        .def("max_group_size", &Kernel::max_group_size);

    py::class_<Program>(module, "Program")
        .def_static("build", build_program)
        .def("kernel", &Program::kernel, WithoutGil())
        .def("kernel_names", kernel_names);

    module.def("launch", launch_kernel);
}

}  // namespace rondo::python
