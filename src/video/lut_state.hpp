#pragma once

#include <filesystem>
#include <mutex>
#include <vector>

#include "rondo/buffer.hpp"
#include "video/cube_file.hpp"

namespace rondo::detail {

class LutState {
public:
    LutState(video::Cube contents, std::filesystem::path source) : cube(std::move(contents)), path(std::move(source)) {}

    /// The first call for a device waits for the upload, though for no queue's work.
    Buffer<const float> entries_on(const Device& device);

    const video::Cube cube;
    const std::filesystem::path path;  ///< Empty unless it is from a file.

private:
    std::mutex mutex_;
    std::vector<Buffer<const float>> uploaded_;
};

}  // namespace rondo::detail
