#include "interpreter.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace rondo::python {

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

struct Release {
    void* object;
    void (*release)(void*);
};

struct Process {
    std::mutex mutex;
    std::vector<Release> releases;
    std::atomic<bool> has_releases = false;
    std::atomic<bool> is_exiting = false;
    std::atomic<int> busy_threads = 0;
    std::atomic<int> threads_in_callbacks = 0;
    std::stop_source exit;
    unsigned forks = 0;
};

/// Never destroyed. A forked child gets a new one.
Process* process = new Process;

/// During its exit, Python ends a thread that asks for the GIL by unwinding it, which aborts in a destructor. So such a
/// thread stays here. `call` throws nothing itself.
template <class Call>
void or_sleep_for_good(const Call& call) {
    struct Sleeper {
        ~Sleeper() {
            while (is_unwound) pause();
        }
        bool is_unwound = true;
    } sleeper;
    call();
    sleeper.is_unwound = false;
}

void release_later(Release release) {
    const std::lock_guard lock(process->mutex);
    process->releases.push_back(release);
    if (process->has_releases.exchange(true) || process->is_exiting) return;
    // If Python has no room for the call, Rondo's next one does the work.
    Py_AddPendingCall([](void*) { return release_dropped_owners(), 0; }, nullptr);
}

template <class Byte>
HostView<Byte> bytes_of(py::handle object, int flags) {
    auto buffer = std::make_unique<Py_buffer>();
    if (PyObject_GetBuffer(object.ptr(), buffer.get(), flags) != 0) throw py::error_already_set();
    const Py_buffer* const held = buffer.release();
    const auto owner = python_owner(const_cast<Py_buffer*>(held), [](void* done) {
        PyBuffer_Release(static_cast<Py_buffer*>(done));
        delete static_cast<Py_buffer*>(done);
    });
    return HostView<Byte>::wrap(static_cast<Byte*>(held->buf), static_cast<std::size_t>(held->len), owner);
}

void sleep_while(const std::function<bool()>& condition, Clock::duration limit) {
    for (const auto start = Clock::now(); condition() && Clock::now() - start < limit;) {
        std::this_thread::sleep_for(1ms);
    }
}

/// While the interpreter is still whole.
void refuse_callbacks() {
    const Unlocked unlocked;
    {
        const std::lock_guard lock(process->mutex);
        process->is_exiting = true;
    }
    sleep_while([] { return process->threads_in_callbacks > 0; }, 200ms);
}

/// After it has gone, and before the drivers do. A thread in a callback never returns, and holds up one that is busy.
void end_threads() {
    process->exit.request_stop();
    sleep_while([] { return process->busy_threads > process->threads_in_callbacks; }, 30s);
}

}  // namespace

Busy::Busy() {
    ++process->busy_threads;
}

Busy::~Busy() {
    --process->busy_threads;
}

Unlocked::Unlocked() : busy_(std::in_place), thread_(PyEval_SaveThread()) {}

Unlocked::~Unlocked() {
    busy_.reset();
    or_sleep_for_good([this] { PyEval_RestoreThread(thread_); });
    release_dropped_owners();
}

void with_gil(const std::function<void()>& work) {
    struct Callback {
        Callback() { ++process->threads_in_callbacks; }
        ~Callback() { --process->threads_in_callbacks; }
    } const callback;
    if (process->is_exiting) throw Closed("Python is exiting");

    struct Locked {
        Locked() {
            or_sleep_for_good([this] { state = PyGILState_Ensure(); });
        }
        ~Locked() {
            or_sleep_for_good([this] { PyGILState_Release(state); });
        }
        PyGILState_STATE state{};
    } const locked;
    try {
        work();
    } catch (const py::error_already_set& error) {
        if (error.trace()) PyException_SetTraceback(error.value().ptr(), error.trace().ptr());
        throw PythonError(shared_object(error.value()));
    }
}

py::object call_python(py::handle function, const py::tuple& arguments) {
    PyObject* result = nullptr;
    or_sleep_for_good([&] { result = PyObject_CallObject(function.ptr(), arguments.ptr()); });
    if (result == nullptr) throw py::error_already_set();
    return py::reinterpret_steal<py::object>(result);
}

std::shared_ptr<void> python_owner(void* object, void (*release)(void*)) {
    return {object, [release](void* dropped) { release_later({dropped, release}); }};
}

std::shared_ptr<PyObject> shared_object(py::handle object) {
    return std::static_pointer_cast<PyObject>(
        python_owner(object.inc_ref().ptr(), [](void* done) { Py_DECREF(static_cast<PyObject*>(done)); }));
}

void release_dropped_owners() {
    while (process->has_releases) {
        std::vector<Release> due;
        {
            const std::lock_guard lock(process->mutex);
            due.swap(process->releases);
            process->has_releases = false;
        }
        for (const Release& one : due) or_sleep_for_good([&] { one.release(one.object); });
    }
}

HostView<const std::byte> readable_bytes(py::handle object) {
    return bytes_of<const std::byte>(object, PyBUF_SIMPLE);
}

HostView<std::byte> writable_bytes(py::handle object) {
    return bytes_of<std::byte>(object, PyBUF_WRITABLE);
}

bool wait_until(const std::function<bool(Seconds)>& has_ended, Seconds timeout) {
    constexpr Seconds between_signals = 20ms;
    const auto start = Clock::now();
    const auto time_left = [&] { return timeout - Seconds(Clock::now() - start); };
    do {
        {
            const Unlocked unlocked;
            if (has_ended(std::clamp(time_left(), Seconds(0), between_signals))) return true;
        }
        if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    } while (time_left().count() > 0);
    return false;
}

bool wait_for_event(const Event& event, Seconds timeout) {
    // A sleep takes longer than most short work does.
    const auto end_of_spinning = Clock::now() + std::min<Seconds>(timeout, 100us);
    return wait_until(
        [&](Seconds time) {
            while (Clock::now() < end_of_spinning) {
                if (event.ready()) return true;
                std::this_thread::yield();
            }
            return event.wait_for(time);
        },
        timeout);
}

std::stop_token exit_token() {
    return process->exit.get_token();
}

unsigned fork_count() {
    return process->forks;
}

void join_interpreter() {
    pthread_atfork(nullptr, nullptr, [] { process = new Process{.forks = process->forks + 1}; });
    py::module_::import("atexit").attr("register")(py::cpp_function(refuse_callbacks));
    if (Py_AtExit(end_threads) != 0) throw Error("import rondo: Python has no room for another exit handler");
}

}  // namespace rondo::python
