#pragma once

#include <algorithm>
#include <mutex>
#include <string>
#include <vector>

namespace rondo::ffmpeg {

/// What a Writer has to tell, each thing once. Any thread may add to it.
class Notes {
public:
    void add(std::string note) {
        const std::lock_guard lock(mutex_);
        if (notes_.size() == most_notes) notes_.emplace_back("there is more, which is not listed");
        if (notes_.size() < most_notes && std::ranges::count(notes_, note) == 0) notes_.push_back(std::move(note));
    }

    std::vector<std::string> all() const {
        const std::lock_guard lock(mutex_);
        return notes_;
    }

private:
    static constexpr std::size_t most_notes = 100;

    mutable std::mutex mutex_;
    std::vector<std::string> notes_;
};

}  // namespace rondo::ffmpeg
