#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace rondo::lz4 {

/// Starts tasks in order, on threads that it makes as they are needed. With no thread, the caller runs each task.
class TaskThreads {
public:
    explicit TaskThreads(std::size_t most_threads) : most_threads_(most_threads) {}
    TaskThreads(const TaskThreads&) = delete;
    TaskThreads& operator=(const TaskThreads&) = delete;
    /// Waits for all tasks.
    ~TaskThreads();

    /// What `task` holds is dropped with the future, or when the task has run if that is later.
    std::future<void> start(std::function<void()> task);

private:
    void add_thread();
    void serve();

    std::size_t most_threads_;
    std::mutex mutex_;
    std::condition_variable woken_;
    std::deque<std::packaged_task<void()>> waiting_;
    std::size_t idle_threads_ = 0;
    bool is_ending_ = false;
    std::vector<std::thread> threads_;
};

/// The tasks of one kind that are under way, oldest first.
class Backlog {
public:
    bool is_empty() const { return tasks_.empty(); }
    void add(std::future<void> task) { tasks_.push_back(std::move(task)); }
    /// Waits until no more than `most` are left.
    void shrink_to(std::size_t most) {
        for (; tasks_.size() > most; tasks_.pop_front()) tasks_.front().get();
    }

private:
    std::deque<std::future<void>> tasks_;
};

}  // namespace rondo::lz4
