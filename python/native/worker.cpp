#include "worker.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace rondo::python {

namespace {

void check_same_process(unsigned forks) {
    if (forks != fork_count()) throw DeviceError("this was opened before a fork, which its threads do not survive");
}

}  // namespace

bool Request::wait(Seconds timeout) const {
    check_same_process(forks_);
    const auto has_ended = [this](Seconds time) { return done_.wait_for(time) == std::future_status::ready; };
    if (!wait_until(has_ended, timeout)) return false;
    done_.get();
    return true;
}

struct Worker::Tasks {
    struct Task {
        std::function<void()> work;
        std::promise<void> done;
    };

    /// Ends every task that it has taken, by running it or by refusing it.
    void run_all() {
        const std::stop_callback at_exit(exit_token(), [this] { stop.request_stop(); });
        while (std::optional<Task> task = take()) {
            try {
                if (stop.stop_requested()) throw Closed("it has been closed");
                // What the work holds is gone when its caller goes on.
                std::exchange(task->work, nullptr)();
                task->done.set_value();
            } catch (...) {
                task->done.set_exception(std::current_exception());
            }
        }
    }

    std::optional<Task> take() {
        std::unique_lock lock(mutex);
        if (!changed.wait(lock, stop.get_token(), [this] { return !waiting.empty(); })) return std::nullopt;
        Task task = std::move(waiting.front());
        waiting.pop_front();
        return task;
    }

    std::mutex mutex;
    std::condition_variable_any changed;
    std::deque<Task> waiting;
    std::stop_source stop;
};

Worker::Worker(std::shared_ptr<void> state) : tasks_(std::make_shared<Tasks>()) {
    std::thread([busy = std::make_unique<Busy>(), tasks = tasks_, state = std::move(state)]() mutable {
        tasks->run_all();
        state.reset();
    }).detach();
}

Worker::~Worker() {
    stop();
}

Request Worker::post(std::function<void()> task) const {
    check_same_process(forks_);
    std::promise<void> done;
    Request request(done.get_future());
    {
        const std::lock_guard lock(tasks_->mutex);
        if (tasks_->stop.stop_requested()) throw Closed("it has been closed");
        tasks_->waiting.push_back({std::move(task), std::move(done)});
    }
    tasks_->changed.notify_one();
    return request;
}

void Worker::stop() const {
    if (forks_ == fork_count()) tasks_->stop.request_stop();
}

std::stop_token Worker::stop_token() const {
    return tasks_->stop.get_token();
}

}  // namespace rondo::python
