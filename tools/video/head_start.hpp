#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "video/commands.hpp"

namespace rondo::tool {

/// Compiles a command's kernels while its inputs open.
///
/// The frames' format is not known until one is decoded, so it takes the most usual one. Most kernels depend only on
/// the depth, or on nothing; those that another format needs are compiled at the first frame.
class HeadStart {
public:
    using Work = std::function<void(const Queue& queue, const video::FrameFormat& format)>;

    HeadStart(const Device& device, const std::vector<std::string>& inputs, const Reading& reading);

    /// Starts `work`, unless a wrong guess would cost more than a right one saves. Its errors are dropped: they are the
    /// guess's, or the real frames meet them too.
    void add(Work work);

private:
    video::FrameFormat format_;
    std::optional<Preparation> preparation_;
};

}  // namespace rondo::tool
