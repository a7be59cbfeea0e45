#pragma once

#include <functional>
#include <memory>

#include "rondo/queue.hpp"

namespace rondo {

/// Makes first calls ahead of time, on other threads, so that the real ones find their kernels compiled.
///
///     Preparation ahead(device);
///     ahead.add([=](const Queue& queue) { sort(queue, Buffer<float>(queue.device(), count)); });
///     ...            // open files, load models
///     ahead.wait();
///
/// The work really runs, since some drivers finish compiling a kernel only at its first launch. So give it memory and
/// stateful objects of its own, with the real call's types, formats, options and sizes. A real call need not wait for
/// the Preparation: it waits for the kernels that it needs, and none is compiled twice. One thread uses it at a time.
class RONDO_API Preparation {
public:
    using Work = std::function<void(const Queue& queue)>;

    explicit Preparation(const Device& device);
    /// Waits, so work may refer to whatever outlives the Preparation. It drops the errors that `wait` has not thrown.
    ~Preparation();

    Preparation(const Preparation&) = delete;
    Preparation& operator=(const Preparation&) = delete;

    /// Starts `work` on a thread and a queue of its own, beside all other work.
    ///
    /// @throws InvalidArgument if `work` is empty.
    void add(Work work);

    /// Whether `wait` would return at once.
    bool is_done() const;
    /// Waits for all work so far, and for its queues. Then it throws the error of the earliest added work that failed,
    /// and drops the others.
    void wait();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace rondo
