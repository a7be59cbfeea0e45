#pragma once

#include <mutex>

#include "rondo/ffmpeg/losses.hpp"

namespace rondo::ffmpeg {

/// A source's Losses so far, for any thread to add to.
class DamageLog {
public:
    /// Who found the damage. A later one here describes it better, and its first cause is the one that is kept.
    enum class Finder : std::uint8_t { message, decoder, container, outline };

    void report(Finder finder, std::string cause) {
        const std::lock_guard lock(mutex_);
        if (!losses_.damage.empty() && finder <= finder_) return;
        losses_.damage = std::move(cause);
        finder_ = finder;
    }

    void add_one(std::size_t Losses::* count) {
        const std::lock_guard lock(mutex_);
        ++(losses_.*count);
    }

    void set_missing_frames(std::size_t count) {
        const std::lock_guard lock(mutex_);
        losses_.missing_frames = count;
    }

    bool has_damage() const {
        const std::lock_guard lock(mutex_);
        return !losses_.damage.empty();
    }

    Losses losses() const {
        const std::lock_guard lock(mutex_);
        return losses_;
    }

private:
    mutable std::mutex mutex_;
    Losses losses_;
    Finder finder_ = Finder::message;
};

}  // namespace rondo::ffmpeg
