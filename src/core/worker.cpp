#include "core/worker.hpp"

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

namespace rondo::detail {
namespace {

/// How long an idle thread waits for another task: longer than the gap between two frames of a video.
constexpr std::chrono::milliseconds worker_linger{200};

thread_local const void* line_of_this_thread = nullptr;

}  // namespace

struct Worker::Line {
    std::mutex mutex;
    std::condition_variable task_posted;
    std::condition_variable task_ended;
    std::deque<Callback> tasks;
    std::uint64_t posted = 0;
    std::uint64_t ended = 0;
    bool has_thread = false;

    void run() {
        line_of_this_thread = this;
        std::unique_lock lock(mutex);
        while (task_posted.wait_for(lock, worker_linger, [this] { return !tasks.empty(); })) {
            {
                const Callback task = std::move(tasks.front());
                tasks.pop_front();
                lock.unlock();
                task();
            }
            lock.lock();
            ++ended;
            task_ended.notify_all();
        }
        has_thread = false;
    }
};

Worker::Worker() : line_(std::make_shared<Line>()) {}

void Worker::post(Callback task) {
    const std::shared_ptr<Line> line = line_;  // the task may destroy this Worker
    const std::lock_guard lock(line->mutex);
    if (!line->has_thread) {
        std::thread([line] { line->run(); }).detach();
        line->has_thread = true;
    }
    line->tasks.push_back(std::move(task));
    ++line->posted;
    line->task_posted.notify_one();
}

void Worker::wait() const {
    if (is_this_thread()) return;
    std::unique_lock lock(line_->mutex);
    line_->task_ended.wait(lock, [this, posted = line_->posted] { return line_->ended >= posted; });
}

bool Worker::is_this_thread() const {
    return line_of_this_thread == line_.get();
}

}  // namespace rondo::detail
