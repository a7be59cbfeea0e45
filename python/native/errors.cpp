#include "bindings.hpp"

#if RONDO_HAS_FFMPEG
#include "rondo/ffmpeg/reader.hpp"
#endif

namespace rondo::python {

namespace {

template <class Kind>
bool is_a(const Error& error) {
    return dynamic_cast<const Kind*>(&error) != nullptr;
}

const char* python_name_of(const Error& error) {
    if (is_a<FileError>(error)) return "FileError";
    if (is_a<WrongType>(error)) return "WrongType";
    if (is_a<InvalidArgument>(error)) return "InvalidArgument";
    if (is_a<OutOfMemory>(error)) return "OutOfMemory";
    if (is_a<CompileError>(error)) return "CompileError";
    if (is_a<Unsupported>(error)) return "Unsupported";
    if (is_a<CorruptData>(error)) return "CorruptData";
    if (is_a<DeviceError>(error)) return "DeviceError";
#if RONDO_HAS_FFMPEG
    if (is_a<ffmpeg::Cancelled>(error)) return "Cancelled";
#endif
    return is_a<Closed>(error) ? "Cancelled" : "Error";
}

void set_raised(py::handle exception) {
    PyErr_SetObject(py::type::handle_of(exception).ptr(), exception.ptr());
}

}  // namespace

void translate_errors() {
    py::register_local_exception_translator(
        [](std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
            try {
                if (thrown) std::rethrow_exception(thrown);
            } catch (const PythonError& error) {
                set_raised(error.value.get());
            } catch (const Error& error) {
                const auto* const of_file = dynamic_cast<const FileError*>(&error);
                const py::object make = py::module_::import("rondo._errors").attr("from_native");
                // As bytes, since a message may hold a path of any encoding.
                set_raised(call_python(make, py::make_tuple(python_name_of(error), py::bytes(error.what()),
                                                            of_file ? of_file->code().value() : 0, fork_count() > 0)));
            }
        });
}

}  // namespace rondo::python
