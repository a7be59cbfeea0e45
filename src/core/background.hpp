#pragma once

// The threads that compile. They end as soon as they have no task, and the process waits for them before it exits.

#include "rondo/callback.hpp"

namespace rondo::detail::background {

/// Runs `task`, which must not throw, on a new thread.
///
/// @throws std::system_error if there is no thread to be had.
void start(Callback task);

/// Runs `task`, which must not throw, once a core is free of other such tasks. It is dropped if there is no thread to
/// be had or the process is exiting, so it may only do early what somebody else would do later.
void offer(Callback task);

/// Waits until there is no task. From one of them, returns at once.
void wait();

}  // namespace rondo::detail::background
