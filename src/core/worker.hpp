#pragma once

#include <memory>

#include "rondo/callback.hpp"

namespace rondo::detail {

/// Runs tasks one at a time, in order, on a thread that exists only while there are some. Tasks outlive the Worker.
class Worker {
public:
    Worker();

    /// `task` must not throw.
    void post(Callback task);
    /// Waits until the tasks posted so far have run and been destroyed. From one of them, returns at once.
    void wait() const;
    bool is_this_thread() const;

private:
    struct Line;
    std::shared_ptr<Line> line_;
};

}  // namespace rondo::detail
