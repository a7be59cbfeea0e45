#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <utility>

#include "conversion.hpp"
#include "rondo/video/denoiser.hpp"
#include "settings.hpp"

namespace rondo::gstreamer {

/// A value that is replaced whole, so that a reader keeps the one that it took.
template <class T>
class Latest {
public:
    std::shared_ptr<const T> get() const {
        const std::scoped_lock lock(mutex_);
        return value_;
    }

    void set(std::shared_ptr<const T> value) {
        const std::scoped_lock lock(mutex_);
        value_ = std::move(value);
    }

    /// Replaces it by a copy that `change` has had.
    template <class Change>
    void update(const Change& change) {
        const std::scoped_lock one_at_a_time(update_mutex_);
        auto copy = std::make_shared<T>(*get());
        change(*copy);
        set(std::move(copy));
    }

private:
    mutable std::mutex mutex_;
    std::mutex update_mutex_;
    std::shared_ptr<const T> value_;
};

/// That of a stream whose rate is variable, or not known yet.
inline constexpr GstClockTime assumed_frame_time = GST_SECOND / 25;

/// What the streaming thread shares with the application, and with those who send queries.
struct SharedState {
    SharedState() { settings.set(std::make_shared<const Settings>()); }

    GstClockTime latency() const { return settings.get()->denoises ? video::denoise_window.after * frame_time : 0; }

    Latest<Settings> settings;
    Latest<Conversion> conversion;  ///< Null until there are caps.
    std::atomic<GstClockTime> frame_time = assumed_frame_time;
};

}  // namespace rondo::gstreamer
