#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <thread>

#include "rondo/queue.hpp"

namespace rondo::test {

/// Stands in for a kernel that runs until `open`, so that a test need not guess at times. It opens by itself after a
/// while, so a call that wrongly waits for the queue fails a check instead of hanging.
class Gate {
public:
    explicit Gate(const Queue& queue);
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;
    ~Gate() { open(); }

    void open();
    /// Opens it from another thread, soon, for a test whose next call must wait.
    void open_soon();

private:
    std::promise<std::chrono::milliseconds> delay_;
    bool is_told_ = false;
    std::jthread opener_;
};

/// Whether `condition` comes to hold within some seconds.
bool eventually(const std::function<bool()>& condition);

}  // namespace rondo::test
