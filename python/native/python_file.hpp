#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#include "interpreter.hpp"

namespace rondo::python {

/// An object of `rondo._file_objects`, for threads that lack the GIL. Any thread may copy and drop it.
class PythonFile {
public:
    explicit PythonFile(py::handle file) : file_(shared_object(file)) {}

    std::size_t read(std::span<std::uint8_t> into) const {
        std::size_t count = 0;
        with_gil([&] {
            const py::bytes got = call("read", py::make_tuple(into.size()));
            const auto bytes = static_cast<std::string_view>(got);
            count = std::min(bytes.size(), into.size());
            std::memcpy(into.data(), bytes.data(), count);
        });
        return count;
    }

    std::int64_t seek(std::int64_t offset, int whence) const {
        std::int64_t position = 0;
        with_gil([&] { position = call("seek", py::make_tuple(offset, whence)).cast<std::int64_t>(); });
        return position;
    }

    void write(std::span<const std::uint8_t> bytes) const {
        with_gil([&] {
            call("write", py::make_tuple(py::bytes(reinterpret_cast<const char*>(bytes.data()), bytes.size())));
        });
    }

private:
    py::object call(const char* method, const py::tuple& arguments) const {
        return call_python(py::getattr(file_.get(), method), arguments);
    }

    std::shared_ptr<PyObject> file_;
};

}  // namespace rondo::python
