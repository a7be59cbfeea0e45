#pragma once

#include <atomic>
#include <chrono>
#include <optional>
#include <stop_token>

#include "ffmpeg/file_errors.hpp"
#include "rondo/ffmpeg/reader.hpp"

namespace rondo::ffmpeg {

using Seconds = std::chrono::duration<double>;

/// Ends the wait for a peer that has been silent too long, or on request. Once it has fired it stays so.
class Watchdog {
public:
    Watchdog(std::optional<Seconds> timeout, std::stop_token stop) : timeout_(timeout), stop_(std::move(stop)) {}

    /// Starts the timeout anew.
    void feed() { fed_ = Clock::now(); }

    bool has_fired() {
        if (timeout_ && Clock::now() - fed_.load() > *timeout_) has_timed_out_ = true;
        return is_spent();
    }
    /// The same without a look at the clock, for a time when nobody waits.
    bool is_spent() const { return has_timed_out_ || stop_.stop_requested(); }

    /// Throws Cancelled or a `Failure` if it has fired.
    template <class Failure = FileError>
    void check(std::string_view action) const {
        if (stop_.stop_requested()) refuse<Cancelled>("{}: it was cancelled", action);
        if (!has_timed_out_) return;
        throw Failure(fmt::format("{}: it timed out after {:g} s of silence", action, timeout_->count()),
                      std::make_error_code(std::errc::timed_out));
    }

private:
    using Clock = std::chrono::steady_clock;

    std::optional<Seconds> timeout_;
    std::stop_token stop_;
    std::atomic<Clock::time_point> fed_ = Clock::now();
    std::atomic<bool> has_timed_out_ = false;
};

}  // namespace rondo::ffmpeg
