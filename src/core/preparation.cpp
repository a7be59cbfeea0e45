#include "rondo/preparation.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <future>
#include <utility>
#include <vector>

#include "common/refuse.hpp"
#include "core/background.hpp"
#include "core/process.hpp"

namespace rondo {
namespace {

/// Gives what `work` throws, or else what its queue does. Either way, all that it queued has ended.
std::exception_ptr run_on_new_queue(const Device& device, const Preparation::Work& work) try {
    const Queue queue(device);
    std::exception_ptr error;
    try {
        work(queue);
    } catch (...) {
        error = std::current_exception();
    }
    try {
        queue.finish();
    } catch (...) {
        if (!error) throw;
    }
    return error;
} catch (...) {
    return std::current_exception();
}

}  // namespace

struct Preparation::State {
    Device device;
    std::vector<std::future<std::exception_ptr>> outcomes;
};

Preparation::Preparation(const Device& device) : state_(std::make_unique<State>(State{device, {}})) {}

Preparation::~Preparation() {
    if (detail::process::forked()) return;  // the child has none of the threads
    for (const auto& outcome : state_->outcomes) outcome.wait();
}

void Preparation::add(Work work) {
    detail::process::check_not_forked();
    if (!work) detail::refuse("Preparation::add: the work is empty; give a function that takes a queue");
    std::promise<std::exception_ptr> promise;
    std::future<std::exception_ptr> outcome = promise.get_future();
    state_->outcomes.reserve(state_->outcomes.size() + 1);  // so that work that has started is always waited for
    detail::background::start(
        [&device = state_->device, work = std::move(work), promise = std::move(promise)]() mutable {
            std::exception_ptr error = run_on_new_queue(device, work);
            work = nullptr;
            promise.set_value(std::move(error));
        });
    state_->outcomes.push_back(std::move(outcome));
}

bool Preparation::is_done() const {
    detail::process::check_not_forked();
    return std::ranges::all_of(state_->outcomes, [](const auto& outcome) {
        return outcome.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
}

void Preparation::wait() {
    detail::process::check_not_forked();
    std::exception_ptr earliest;
    for (auto& outcome : std::exchange(state_->outcomes, {})) {
        const std::exception_ptr error = outcome.get();
        if (!earliest) earliest = error;
    }
    if (earliest) std::rethrow_exception(earliest);
}

}  // namespace rondo
