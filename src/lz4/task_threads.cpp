#include "lz4/task_threads.hpp"

#include <system_error>
#include <utility>

namespace rondo::lz4 {

TaskThreads::~TaskThreads() {
    {
        const std::lock_guard lock(mutex_);
        is_ending_ = true;
    }
    woken_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

std::future<void> TaskThreads::start(std::function<void()> task) {
    std::packaged_task<void()> packaged(std::move(task));
    std::future<void> done = packaged.get_future();
    std::unique_lock lock(mutex_);
    if (idle_threads_ <= waiting_.size() && threads_.size() < most_threads_) add_thread();
    if (threads_.empty()) {
        packaged();
        return done;
    }
    waiting_.push_back(std::move(packaged));
    lock.unlock();
    woken_.notify_one();
    return done;
}

void TaskThreads::add_thread() {
    try {
        threads_.emplace_back([this] { serve(); });
    } catch (const std::system_error&) {
        most_threads_ = threads_.size();  // Fewer threads are only slower.
    }
}

void TaskThreads::serve() {
    std::unique_lock lock(mutex_);
    while (true) {
        ++idle_threads_;
        woken_.wait(lock, [&] { return is_ending_ || !waiting_.empty(); });
        --idle_threads_;
        if (waiting_.empty()) return;
        std::packaged_task<void()> task = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        task();
        task = {};
        lock.lock();
    }
}

}  // namespace rondo::lz4
