#pragma once

// The parts of `rondo._native`. It is private: the package checks each argument, and has the names and the help.

#include <map>
#include <string>

#include "interpreter.hpp"

namespace rondo::python {

/// Has Rondo's exceptions raised as those of `rondo._errors`.
void translate_errors();

void bind_devices(py::module_& module);
void bind_queues(py::module_& module);
void bind_kernels(py::module_& module);
void bind_streaming(py::module_& module);
void bind_dlpack(py::module_& module);
void bind_algorithms(py::module_& module);
void bind_lz4(py::module_& module);
void bind_formats(py::module_& module);
void bind_chains(py::module_& module);
void bind_regions(py::module_& module);
void bind_motion(py::module_& module);
void bind_file_reader(py::module_& module);
void bind_file_writer(py::module_& module);

using Texts = std::map<std::string, std::string>;

/// A member of a dict of options.
template <class T>
T option(const py::dict& options, const char* name) {
    return options[name].cast<T>();
}

}  // namespace rondo::python
