#pragma once

// The timeline that RONDO_TRACE asks for. While it is off, each place that could add to it tests one flag.

#include <chrono>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace rondo::trace {

using Clock = std::chrono::steady_clock;

/// What a slice of the timeline says.
struct Label {
    std::string_view category;
    std::string name;
    /// Shown unless there are none; for a "transfer", with their rate.
    std::size_t bytes = 0;
    std::vector<std::pair<const char*, std::string>> details;
};

/// Starts the timeline if RONDO_TRACE names a file, once.
///
/// @throws InvalidArgument if the file cannot be written.
void start_from_environment();
bool is_on();

// These do nothing while it is off.
/// A new track, beside those of the host's threads.
std::int64_t add_track(std::string_view name);
void add_slice(std::int64_t track, const Label& label, Clock::time_point start, Clock::time_point end);
void flush();

/// Shows its lifetime on the calling thread's track.
class HostSlice {
public:
    /// `describe` is called only while the timeline is on.
    template <std::invocable Describe>
    explicit HostSlice(const Describe& describe) {
        if (is_on()) open_ = {describe(), Clock::now()};
    }
    HostSlice(const char* category, const char* name) : HostSlice([=] { return Label{category, name}; }) {}
    HostSlice(const HostSlice&) = delete;
    HostSlice& operator=(const HostSlice&) = delete;
    ~HostSlice() {
        if (open_) close();
    }

private:
    void close() noexcept;

    std::optional<std::pair<Label, Clock::time_point>> open_;
};

}  // namespace rondo::trace
