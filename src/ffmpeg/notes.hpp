#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace rondo::ffmpeg {

/// What a Writer has to tell, each thing once.
class Notes {
public:
    void add(std::string note) {
        if (std::ranges::find(notes_, note) == notes_.end()) notes_.push_back(std::move(note));
    }
    const std::vector<std::string>& all() const { return notes_; }

private:
    std::vector<std::string> notes_;
};

}  // namespace rondo::ffmpeg
