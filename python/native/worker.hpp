#pragma once

#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <stop_token>

#include "interpreter.hpp"

namespace rondo::python {

/// A task that a Worker has been given.
class Request {
public:
    explicit Request(std::shared_future<void> done) : done_(std::move(done)) {}

    /// Waits as `wait_until` does, and throws what the task has thrown. After a signal, it may be called again.
    bool wait(Seconds timeout = Seconds::max()) const;

private:
    std::shared_future<void> done_;
    unsigned forks_ = fork_count();
};

/// Runs tasks in order on a thread of its own, so that Python's thread stays free for signals. A task may outlive the
/// call that waits for it, so it owns what it uses. Dropping a Worker stops it, and does not wait.
class Worker {
public:
    /// `state` is for the tasks, and is dropped on the Worker's thread.
    explicit Worker(std::shared_ptr<void> state = nullptr);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker();

    /// @throws Closed once it is stopped.
    Request post(std::function<void()> task) const;

    template <class Task>
    auto call(Task task) const {
        const auto result = std::make_shared<std::optional<std::invoke_result_t<Task&>>>();
        post([result, task = std::move(task)]() mutable { result->emplace(task()); }).wait();
        return std::move(**result);
    }

    /// Drops the tasks that have not begun.
    void stop() const;
    std::stop_token stop_token() const;

private:
    struct Tasks;
    std::shared_ptr<Tasks> tasks_;
    unsigned forks_ = fork_count();
};

/// For a call that waits within the library, where no signal reaches it.
template <class Task>
auto interruptibly(Task task) {
    return Worker().call(std::move(task));
}

}  // namespace rondo::python
