#pragma once

// Living beside the interpreter: its lock (the GIL), its signals, its objects on other threads, and its exit.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <chrono>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

#include "rondo/error.hpp"
#include "rondo/event.hpp"
#include "rondo/host_view.hpp"

namespace rondo::python {

namespace py = pybind11;
using Seconds = std::chrono::duration<double>;

/// Python's `TypeError`, and an InvalidArgument too.
struct WrongType : Error {
    using Error::Error;
};

/// The object was closed, or the interpreter is exiting.
struct Closed : Error {
    using Error::Error;
};

/// A Python exception on its way through threads that lack the GIL.
struct PythonError : std::exception {
    explicit PythonError(std::shared_ptr<PyObject> raised) : value(std::move(raised)) {}
    const char* what() const noexcept override { return "a Python callback failed"; }

    std::shared_ptr<PyObject> value;
};

/// Marks a thread that may be in a driver or in FFmpeg. The process does not exit under it.
class Busy {
public:
    Busy();
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;
    ~Busy();
};

/// Releases the GIL for its lifetime. A daemon thread that comes back too late sleeps until the process ends.
class Unlocked {
public:
    Unlocked();
    Unlocked(const Unlocked&) = delete;
    Unlocked& operator=(const Unlocked&) = delete;
    ~Unlocked();

private:
    std::optional<Busy> busy_;
    PyThreadState* thread_;
};

using WithoutGil = py::call_guard<Unlocked>;

/// Runs `work` with the GIL, on a thread that lacks it. A Python exception becomes a PythonError.
void with_gil(const std::function<void()>& work);
/// `function(*arguments)`, for a thread that Python may end in the middle of it.
py::object call_python(py::handle function, const py::tuple& arguments);

/// An owner that any thread may drop without waiting: `release` runs soon after, on a thread that has the GIL.
std::shared_ptr<void> python_owner(void* object, void (*release)(void*));
std::shared_ptr<PyObject> shared_object(py::handle object);
/// Runs the releases that are due. It needs the GIL.
void release_dropped_owners();

/// The memory of a contiguous object with the buffer protocol, which the view keeps alive.
HostView<const std::byte> readable_bytes(py::handle object);
HostView<std::byte> writable_bytes(py::handle object);

/// Calls `has_ended(time)` without the GIL until it is true, and raises what a signal's handler raises in between.
/// Each call may wait for `time`. False if `timeout` has passed first.
bool wait_until(const std::function<bool(Seconds)>& has_ended, Seconds timeout = Seconds::max());
bool wait_for_event(const Event& event, Seconds timeout = Seconds::max());

/// Is stopped when the interpreter has gone.
std::stop_token exit_token();
/// Rises in each child of a `fork`, where the threads and locks of older objects are lost.
unsigned fork_count();

/// Sets up the handlers for exit and fork.
void join_interpreter();

}  // namespace rondo::python
