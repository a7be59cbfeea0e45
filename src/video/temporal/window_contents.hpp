#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "rondo/video/frame_window.hpp"

namespace rondo::video {

struct FrameWindow::Contents {
    Queue queue;
    WindowShape shape;
    FrameLayout layout;
    Buffer<const std::uint8_t> frames;
    WindowIndex index;
    std::vector<std::int64_t> timestamps;  ///< From `index.earliest` to `index.latest`.
    std::uint64_t number = 0;
    bool starts_history = false;
    bool format_changed = false;

    /// The ring's count of attempted pushes, which also tells one ring from another, and its value at the time.
    std::shared_ptr<const std::uint64_t> turn;
    std::uint64_t own_turn = 0;
};

}  // namespace rondo::video
